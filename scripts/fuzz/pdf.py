"""The layout of a PDF: each five bytes are a word's place, size and text, or end a page."""

from __future__ import annotations

import html
import re

from fetchlib.formats.pdf import pages
from fetchlib.text.structure import PAGE_MARK

_WORDS = (
    *"a pump- ler 10- 20 # [page 3] 1.2 Title and - ( ) . \u2212 \xad \x1c \u200b \ufb01".split(),
    *("שלום", "ال", "\ufc5e", "ファイル" * 6, "the-harbour-workshop-keeps", "é" * 12, " ", ""),
)
_NEW_PAGE = 255


def seeds() -> list[bytes]:
    columns = [(x, y, 90, 10, 25) for x in (0, 50, 100) for y in range(0, 60, 6)]
    line = [(10 * index, 0, 18, 10, index) for index in range(len(_WORDS))]
    return [bytes(value % 256 for word in page for value in word) for page in (columns, line)]


def feed(data: bytes) -> None:
    output = []
    for x, y, width, height, choice in zip(*[iter(data)] * 5):
        box = (
            f'xMin="{2 * x}.0" yMin="{2 * y}.0" xMax="{2 * x + width}.0" yMax="{2 * y + height}.0"'
        )
        text = html.escape(_WORDS[choice % len(_WORDS)])
        output.append("</page>" if choice == _NEW_PAGE else f"<word {box}>{text}</word>")
    output.append("</page>")
    _, printed = pages.read(output, [row for row in output if "ler" not in row])
    text = pages.joined([page.with_slanted() for page in printed])
    assert len(re.findall(PAGE_MARK, text)) == output.count("</page>")
    assert text.count("workshop") + text.count("pohskrow") == "".join(output).count("workshop")
