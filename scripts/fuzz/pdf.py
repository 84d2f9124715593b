"""A PDF's objects and drawing, if the input starts as a PDF does. Otherwise its layout, where each
five bytes are a word's place, size and text, or end a page."""

from __future__ import annotations

import html
import re
import time
from contextlib import suppress

from fetchlib.formats.pdf import drawings, objects, pages
from fetchlib.formats.pdf.words import Box
from fetchlib.text.structure import PAGE_MARK
from scripts import ROOT

_WORDS = (
    *"a pump- ler 10- 20 # [page 3] 1.2 Title and - ( ) . \u2212 \xad \x1c \u200b \ufb01".split(),
    *("שלום", "ال", "\ufc5e", "ファイル" * 6, "the-harbour-workshop-keeps", "é" * 12, " ", ""),
)
_NEW_PAGE = 255


def seeds() -> list[bytes]:
    columns = [(x, y, 90, 10, 25) for x in (0, 50, 100) for y in range(0, 60, 6)]
    line = [(10 * index, 0, 18, 10, index) for index in range(len(_WORDS))]
    layouts = [bytes(value % 256 for word in page for value in word) for page in (columns, line)]
    return layouts + [path.read_bytes() for path in ROOT.glob("tests/cases/pdf-*/body")]


def feed(data: bytes) -> None:
    if data.startswith(b"%PDF-"):
        with suppress(*objects.UNUSUAL):
            list(drawings.of_pages(objects.File(data, time.monotonic() + 1)))
        return
    output = []
    drawing = drawings.Drawing(is_unknown=True)
    for x, y, width, height, choice in zip(*[iter(data)] * 5):
        box = (
            f'xMin="{2 * x}.0" yMin="{2 * y}.0" xMax="{2 * x + width}.0" yMax="{2 * y + height}.0"'
        )
        if choice % 7 == 0:
            drawing.lines.append(Box(2 * x, 2 * y + height / 2, 2 * x + width, 2 * y + height / 2))
        text = html.escape(_WORDS[choice % len(_WORDS)])
        output.append("</page>" if choice == _NEW_PAGE else f"<word {box}>{text}</word>")
    output.append("</page>")
    reader = pages.Reader()
    for page in pages.split(row.encode() for row in output):
        reader.add(page, drawing, re.sub("<word[^>]*>ler", "", page))
    text = pages.joined([page.with_slanted() for page in reader.pages()])
    assert len(re.findall(PAGE_MARK, text)) == output.count("</page>")
    text = text.replace("~~", "")
    # A word that is drawn again on its own line may be dropped.
    heights = re.findall(r'yMin="(\S+)"[^>]*>the-harbour', "".join(output))
    assert len(set(heights)) <= text.count("workshop") + text.count("pohskrow") <= len(heights)
