"""The author and date that a page shows beside its title, for pages whose metadata has none."""

from __future__ import annotations

import re

from fetchlib.base.dates import iso_date
from fetchlib.extract.relations import Relations
from fetchlib.markup.blocks.block import Block

_BY_NAME = r"(?:(?:Written|Posted) by|[Bb]y):? ((?:[A-Z][\w.’'-]+ ?){2,3})(?:$|[,|·•]|on )"
_REPORTER = r"([가-힣]{2,4}) 기자(?!\w)"
_LATER_DATE = ("updat", "modif", "edit")
_LONGEST_LINE = 120
_BEFORE, _AFTER = 3, 8  # blocks around the title


def _lines(relations: Relations) -> list[Block]:
    blocks, title = relations.layout.blocks, relations.title
    near = blocks[max(title - _BEFORE, 0) : title] + blocks[title + 1 : title + 1 + _AFTER]
    return [block for block in near if len(block.text) < _LONGEST_LINE]


def author(relations: Relations) -> str:
    for block in _lines(relations):
        # Each pattern is compiled only for a line that could match it.
        if "by" in block.text[:10].lower() and (match := re.match(_BY_NAME, block.text)):
            return match[1].strip()
        if "기자" in block.text and (match := re.match(_REPORTER, block.text)):
            return match[1]
    return ""


def _is_sentence(text: str) -> bool:
    return text.count(" ") > 3 and text.endswith(".") and not text.endswith(".m.")


def published(relations: Relations) -> str:
    for block in _lines(relations):
        if _is_sentence(block.text) or any(word in block.text.lower() for word in _LATER_DATE):
            continue
        stated = [element.get("datetime") for element in block.inline if element.tag == "time"]
        date = next(filter(None, map(iso_date, [*stated, block.text])), "")
        if date:
            return date
    return ""
