"""The author and date that a page shows beside its title, for pages whose metadata has none.

A date there may as well be a deadline, so it needs evidence: a label that says "published", an
author's name before it, or a line to itself.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterator

from fetchlib.base.dates import MONTHS, day_of, iso_date
from fetchlib.extract.relations import Relations

# Such as "Written by Mara Quill |" and "홍길동 기자".
_BY_NAME = r"(?:(?:Written|Posted) by|[Bb]y):? ((?:[A-Z][\w.’'-]+ ?){2,3})(?:$|[,|·•]|on )"
_REPORTER = r"([가-힣]{2,4}) 기자(?!\w)"
_LONGEST_LINE = 120  # characters
_LONGEST_LABEL = 40  # characters
_BEFORE = 3  # blocks above the title
_AFTER = 8  # blocks below it
_DAY = 86_400  # seconds
# Such as "Mon, 2026-03-14", "2026년 3월 14일" and "14th March 2026".
_DATE = (
    r"(?i)(?:\b(?:mon|tue|wed|thu|fri|sat|sun)\w*,? )?"
    r"(?:[12]\d{3}[-./년年] ?\d\d?[-./월月] ?\d\d?[일日]?"
    rf"|(?:\d\d?\w* )?\b(?:{'|'.join(MONTHS)})\w*\.?,? (?:\d\d?\w*,? )?\d{{4}})"
)
_SEPARATOR = r"[|•·⋅・●]| [-–—/] "
# Words before a date which say that it is the day of publication, and those which deny it.
_PUBLISHED = (
    r"(?i)published|publi(?:sh|cation) date|publi(?:é|cad)|pubblicat|posted|written|asked"
    r"|started by|veröffentlicht|опубликов"
    r"|작성|등록일|게시일|공고일|입력|발행|[发發][布佈表]|発表|公開|投稿|掲載"
)
_OTHER_DATE = (
    r"(?i)updat|modif|edited|revis|deadline|expir|until|valid|effective|clos(?:e|ing)|\bdue\b"
    r"|(?<!publish )(?<!publication )\bdate\b|수정|마감|기[간한]|까지|更新|期[限間间]"
)
# What may stand before a date in a byline: "By the desk", "Mara Quill on" or "홍길동 기자".
_AUTHOR = r"(?:[Bb]y\W.+|(?:[A-Z][\w.’'-]* ){2,3}(?:on )?|.+ 기자\W*)"
# What may follow a date that has its line to itself: the time of day, of reading, or the author.
_AFTER_A_DATELINE = r"(?i)\W*(?:$|(?:\(.\) ?|at |T)?\d\d?:\d\d(?!.*[~–-] ?\d\d?:\d\d$)|\d+ min|by )"
_END_OF_RANGE = r" ?(?:[-–—~]|to) ?\w* ?\d{1,4}\b(?! min|:)"  # such as " to May 20"
_BYLINE_NAMES = frozenset("author byline published publish posted pubdate postdate".split())
_EVENT_NAMES = frozenset("event deadline due expires expiry valid closing registered".split())


def _near_title(relations: Relations) -> list[int]:
    title, count = relations.title, len(relations.layout.blocks)
    return [*range(max(title - _BEFORE, 0), title), *range(title + 1, count)[:_AFTER]]


def author(relations: Relations) -> str:
    for index in _near_title(relations):
        text = relations.layout.blocks[index].text
        if len(text) >= _LONGEST_LINE:
            continue
        # Each pattern is compiled only for a line that could match it.
        if "by" in text[:10].lower() and (match := re.match(_BY_NAME, text)):
            return match[1].strip()
        if "기자" in text and (match := re.match(_REPORTER, text)):
            return match[1]
    return ""


def _lines(relations: Relations, index: int) -> Iterator[str]:
    """Yield the block's text, or each cell's, with any label from the line or cell before it."""
    layout = relations.layout
    block, above = layout.blocks[index], layout.blocks[index - 1]
    for row in block.rows[:_AFTER]:
        cells = ["".join(run.text for run in cell.runs) for cell in row[:_AFTER]]
        yield from (f"{label}: {cell}" for label, cell in zip(cells, cells[1:]))
    if block.rows:
        return
    is_label = layout.follows_label(index) or (layout.is_second_of_pair(index) and not above.level)
    is_label |= bool(above.level) and index - 1 != relations.title and above.text.count(" ") < 3
    if index and is_label and len(above.text) < _LONGEST_LABEL:
        yield block.text if relations.link_shares[index - 1] else f"{above.text} {block.text}"
    else:
        yield block.text


def _is_dateline(before: str, after: str, names: set[str]) -> bool:
    """Judges by the words on either side of a date, and the names of the elements around it."""
    label, rest = re.split(_SEPARATOR, before)[-1], re.split(_SEPARATOR, after)[0]
    is_sentence = (before + after).count(" ") > 3 and after.endswith(".") and after[-3:] != ".m."
    if is_sentence or re.search(_OTHER_DATE, label):
        return False
    if re.search(_PUBLISHED, label):
        return True
    is_range = re.match(_END_OF_RANGE, after) or re.search(_DATE, before)
    if is_range or not _EVENT_NAMES.isdisjoint(names) or label.rstrip().endswith((":", "：")):
        return False
    if not _BYLINE_NAMES.isdisjoint(names):
        return True
    is_alone = not label.strip() and not re.search(_OTHER_DATE, before)
    is_signed = re.fullmatch(_AUTHOR, label.lstrip())
    return bool((is_alone or is_signed) and re.match(_AFTER_A_DATELINE, rest))


def published(relations: Relations) -> str:
    layout = relations.layout
    for index in _near_title(relations):
        block, leaf = layout.blocks[index], layout.leaves[index]
        stamp = next((element for element in block.inline if element.tag == "time"), None)
        if not (stamp or block.rows or "0" in layout.words[index]):
            continue
        names = leaf.names | layout.inline_names[index] | (leaf.parent.names & _EVENT_NAMES)
        names |= {"event" for name in layout.metadata.types if name.endswith("event")}
        for line in _lines(relations, index):
            match = re.search(_DATE, line[:_LONGEST_LINE])
            written = match[0] if match else " ".join(stamp.text().split()) if stamp else ""
            if not written or written not in line or len(line) >= _LONGEST_LINE:
                continue
            date = iso_date(written) or iso_date(stamp.get("datetime") if stamp else "")
            before, _, after = line.partition(written)
            if "" < date <= day_of(time.time() + _DAY) and _is_dateline(before, after, names):
                return date
    return ""
