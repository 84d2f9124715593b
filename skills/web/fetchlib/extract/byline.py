"""The author and date that a page shows beside its title, for pages whose metadata has none."""

from __future__ import annotations

import re

from fetchlib.extract.relations import Kinship
from fetchlib.markup.blocks import Block
from fetchlib.base.dates import iso_date

_NAME = r"(?:(?:Written|Posted) by|[Bb]y):? ((?:[A-Z][\w.’'-]+ ?){2,3})(?:$|[,|·•]|on )|([가-힣]{2,4}) 기자(?!\w)"
_LATER_DATE = r"(?i)updat|modif|edit"
_LONGEST_LINE = 120


def _lines(kin: Kinship) -> list[Block]:
    blocks = kin.layout.blocks
    near = blocks[max(kin.title - 3, 0) : kin.title] + blocks[kin.title + 1 : kin.title + 9]
    return [block for block in near if len(block.text) < _LONGEST_LINE]


def author(kin: Kinship) -> str:
    match = next(filter(None, (re.match(_NAME, block.text) for block in _lines(kin))), None)
    return (match[1] or match[2]).strip() if match else ""


def published(kin: Kinship) -> str:
    for block in _lines(kin):
        is_sentence = (
            block.text.count(" ") > 3
            and block.text.endswith(".")
            and not block.text.endswith(".m.")
        )
        if not is_sentence and not re.search(_LATER_DATE, block.text):
            stated = [element.get("datetime") for element in block.inline if element.tag == "time"]
            date = next(filter(None, map(iso_date, [*stated, block.text])), "")
            if date:
                return date
    return ""
