"""Reading order, table rows and CPU time on PDFs, beside pdftotext's own two modes.

usage: python -m scripts.bench.pdf [--misses] FILE.pdf...

Rows: where FILE-str.xml gives a file's tables, as in the ICDAR 2013 table competition, a row is
kept whole if one line of a tool's text holds its cells in order. Cells that wrap or span rows are
not asked for. --misses prints the rows that `pdftotext -layout` keeps and web_fetch does not.

Order, for the other files: TeX draws its text in reading order, which `pdftotext -raw` keeps. The
score is the share of that text's pairs of neighbouring words, in Latin letters or figures, that are
also neighbours in a tool's text of the same page. Only the first pages of each file are scored.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from fetchlib.base.records import Download, Request
from fetchlib.errors import Failure
from fetchlib.formats import pdf

SCORED_PAGES = 8
LAYOUT = "pdftotext -layout"
OURS = "web_fetch"


class TableRow(NamedTuple):
    path: str
    page: int  # from 0
    cells: list[str]


def pdftotext(path: str, *mode: str) -> list[str]:
    done = subprocess.run(["pdftotext", "-q", *mode, path, "-"], capture_output=True)
    return done.stdout.decode(errors="replace").split("\f")[:-1]


def ours(path: str) -> list[str]:
    try:
        source = pdf.read(
            Download(Path(path).read_bytes(), "", ""), Request(time.monotonic() + 300)
        )
    except Failure:
        return []
    text = re.sub(r"\]\([^ )]*\)", "", source.text)  # the targets of links
    return re.split(r"(?m)^\[page \d+\]$", text)[1:]


TOOLS: dict[str, Callable[[str], list[str]]] = {
    "pdftotext": pdftotext,
    LAYOUT: lambda path: pdftotext(path, "-layout"),
    OURS: ours,
}


def pairs(text: str) -> Counter[tuple[str, str]]:
    """Hyphens are left out, since each tool has its own way with them."""
    text = re.sub(r"-\n\s*|[-\u2212]", "", unicodedata.normalize("NFKC", text).lower())
    words = re.findall("[a-z]{2,}|[0-9]+", text)
    return Counter(zip(words, words[1:]))


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))


def labels_of(path: str) -> Path:
    return Path(path.removesuffix(".pdf") + "-str.xml")


def table_rows(path: str) -> Iterator[TableRow]:
    for region in ElementTree.parse(labels_of(path)).iter("region"):
        rows = defaultdict(list)
        for cell in sorted(region.iter("cell"), key=lambda cell: int(cell.attrib["start-col"])):
            row, text = cell.attrib["start-row"], cell.findtext("content", "").strip()
            if letters(text) and "\n" not in text and cell.get("end-row", row) == row:
                rows[row].append(letters(text))
        page = int(region.attrib["page"]) - 1
        yield from (TableRow(path, page, cells) for cells in rows.values() if len(cells) > 1)


def is_whole(row: TableRow, texts: dict[str, list[str]]) -> bool:
    page = "".join(texts[row.path][row.page : row.page + 1])
    return any(re.search(".*".join(row.cells), letters(line)) for line in page.split("\n"))


def main(paths: list[str], shows_misses: bool) -> None:
    rows = [row for path in paths if labels_of(path).exists() for row in table_rows(path)]
    orders = {
        path: list(map(pairs, pdftotext(path, "-raw", "-l", str(SCORED_PAGES))))
        for path in paths
        if not labels_of(path).exists()
    }
    total = sum(sum(page.values()) for pages in orders.values() for page in pages)
    print(f"{len(paths)} files, {total:,} pairs, {len(rows):,} rows")
    texts = {}
    for name, tool in TOOLS.items():
        started = sum(os.times()[:4])
        texts[name] = {path: tool(path) for path in paths}
        spent = sum(os.times()[:4]) - started
        found = sum(
            sum((truth & pairs(text)).values())
            for path in orders
            for truth, text in zip(orders[path], texts[name][path])
        )
        whole = sum(is_whole(row, texts[name]) for row in rows)
        order = found / max(total, 1)
        print(f"{name:18} {order:.3f} of pairs, {whole:,} rows kept whole, {spent:.1f} s of CPU")
    if shows_misses:
        for row in rows:
            if is_whole(row, texts[LAYOUT]) and not is_whole(row, texts[OURS]):
                print(f"{Path(row.path).name} page {row.page + 1}: {' | '.join(row.cells)}")


if __name__ == "__main__":
    files = [argument for argument in sys.argv[1:] if argument != "--misses"]
    if not files:
        sys.exit(__doc__)
    main(files, "--misses" in sys.argv)
