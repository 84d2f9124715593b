"""Numbered titles in boxes, which notices use in place of headings.

    | Ⅱ | 신청 자격 |      becomes      # Ⅱ 신청 자격

A box is a table with one row of text, or a frame or text box with one line. The file does not say
which title stands under which, so each new style of number (Ⅱ, 2, 가) opens a level below the last.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from fetchlib.base.typed import NamedTuple
from fetchlib.formats import rich_text
from fetchlib.formats.package import Conversion
from fetchlib.formats.rich_text import Kind, Paragraph

_NUMBER = r"""(?x)
    (?: (?P<appendix> [\[<(【]?                             # 붙임 1, [별첨], Annex 2
                      (?: 붙\ ?임 | 별\ ?[첨지표] | 참\ ?고 | 부\ ?록 | 서\ ?식 | Annex | Appendix )
                      \ ?\d{0,2} [\]>)】]? )
      | (?P<chapter>  제\ ?\d{1,2}\ ?[장편부] )             # 제2장
      | (?P<division> 제\ ?\d{1,2}\ ?절 )
      | (?P<roman>    [Ⅰ-Ⅻ] | [IVX]{1,4} (?=[.\t]) )       # without a dot or a cell, I is a word
      | (?P<dotted>   \d{1,2} [.-] \d{1,2} (?=\.?\t|\.\ ) ) # 2-1
      | (?P<digits>   \d{1,2} (?=[.)\t]) )
      | (?P<circled>  [①-⑳❶-❿➀-➓] | \[\d{1,2}\] )
      | (?P<letter>   [가나다라마바사아자차카타파하A-H] (?=[.)\t]) )
    ) [.)]? \s
"""
_AMOUNT = r"\W?[\d,.]+ ?\w{1,3}"  # 500원, 12 kg
_LONGEST_TITLE = 60  # characters
_MOST_CELLS = 2


def in_cells(cells: Iterable[str]) -> Paragraph | None:
    """Return the title that the cells of one row make, if they make one."""
    texts = [text.replace("**", "").removeprefix("- ") for text in cells if text]
    texts = [text for text in texts if text not in (rich_text.JOINED_LEFT, rich_text.JOINED_UP)]
    line = "\t".join(texts)
    if len(texts) > _MOST_CELLS or len(line) > _LONGEST_TITLE or "\n" in line:
        return None
    number = re.match(_NUMBER, line)
    if not number or line.endswith((".", ",")):
        return None
    name = line[number.end() :]
    if not any(map(str.isalpha, name)) or re.fullmatch(_AMOUNT, name):
        return None
    return Paragraph(" ".join(line.split()), Kind.BOXED_TITLE, style=number.lastgroup or "")


def of_table(conversion: Conversion, rows: list[list[str]], is_nested: bool) -> Paragraph:
    """Return the table, or the title that its only row of text makes. A nested one is no title.

    Other rows may hold only a decoration, and a merged cell repeats its text in them.
    """
    filled = {tuple(row) for row in rows if any(map(str.isalnum, "".join(row)))}
    title = in_cells(filled.pop()) if len(filled) == 1 and not is_nested else None
    return title or Paragraph(rich_text.table(conversion, rows, is_nested))


def in_frame(paragraphs: Iterable[Paragraph], is_nested: bool) -> list[Paragraph]:
    """Return what a frame or text box holds, as a title if it is one."""
    held = list(paragraphs)
    filled = [each for each in held if each.text]
    is_line = len(filled) == 1 and filled[0].kind in (Kind.PROSE, Kind.ITEM)
    title = in_cells([filled[0].text.strip()]) if is_line and not is_nested else None
    return [title] if title else held


class _Open(NamedTuple):
    """A section that has begun."""

    level: int  # as it is printed
    style: str  # of a boxed title's number
    stated: int  # the level of a heading, as the file gives it


def with_levels(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """Write headings and boxed titles as one outline. Without boxes, headings keep their levels."""
    around: list[_Open] = []
    for each in paragraphs:
        if each.kind not in (Kind.HEADING, Kind.BOXED_TITLE):
            yield each
            continue
        for depth, outer in enumerate(around):
            is_peer = outer.style == each.style if each.style else outer.stated >= each.level
            if is_peer or (outer.style and each.style == "appendix"):
                del around[depth:]
                break
        level = max(around[-1].level + 1 if around else 1, each.level)
        around.append(_Open(level, each.style, each.level))
        yield Paragraph(rich_text.heading(level, each.text))
