"""Count the blocks of real manuals that the default output loses.

usage: python -m scripts.bench.manuals DEBS [--held-out] [--pages N] [--seed N] [--misses]
                                            [--skill DIR]

DEBS has a folder for each package of manual_sites.py, made by `dpkg -x PACKAGE.deb DEBS/PACKAGE`.
lxml cuts each page's content into blocks, which are aligned with our output in order, so a line
that the page has twice must be printed twice. Only letters are compared. The columns are:

    unread     blocks that even --full lacks, such as hidden text
    lost       blocks that --full has and the default output lacks
    silent     pages that lose a block, and have neither a mark nor a note
    by URL     pages whose text changes with the address that they are read at
    stray      letters printed beyond those of the content's blocks, for each 100 of those
"""

from __future__ import annotations

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from lxml import html as lxml_html

from scripts.bench.manual_sites import DEVELOPMENT, HELD_OUT, Manual, named
from scripts.corpus import without_marks

LARGEST_PAGE = 300_000  # bytes
PLAIN_URL = "https://site.example/page"
HINTING_URL = "https://docs.site.example/reference/page"
ALIGNMENTS_KEPT = 12
BLOCK_TAGS = frozenset(
    "address article aside blockquote caption dd details div dl dt figcaption figure footer h1 h2 "
    "h3 h4 h5 h6 header li nav ol p pre section summary table td th tr ul".split()
)
NOT_TEXT = named("headerlink", "lineno", "tooltip") + "|//script|//style|//button|//nav"
CODE_LANGUAGE = r"(?m)```+[\w+#-]+$"
COLUMNS = ("pages", "blocks", "unread", "lost", "losing", "silent", "by URL")


def letters(text: str) -> str:
    """Leave out digits too, since Markdown numbers the items of a list."""
    return re.sub(r"[\W\d_]+", "", text)


def _pieces(root: Any) -> Iterator[str]:
    """Yield the element's text, with a NUL wherever a block starts or ends."""
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in BLOCK_TAGS:
            yield "\0"
        if event == "start":
            yield element.text or ""
        elif element is not root:
            yield element.tail or ""


def blocks_of(html: str, manual: Manual) -> list[str]:
    parser = lxml_html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root: Any = lxml_html.fromstring(html.encode(), parser=parser)
    for element in root.xpath("|".join(filter(None, [NOT_TEXT, manual.furniture]))):
        element.drop_tree()
    boxes = root.xpath(manual.content)
    outermost = [box for box in boxes if not set(boxes).intersection(box.iterancestors())]
    text = "\0".join("".join(_pieces(box)) for box in outermost)
    return [" ".join(block.split()) for block in text.split("\0") if letters(block)]


def missing(blocks: list[str], printed: str) -> tuple[int, ...]:
    """Return the indexes of the fewest blocks without which the rest are in `printed` in order.

    A lost block may match a later copy of itself, which would make all between look lost. So
    several alignments go on side by side, each as its misses and the offset that it has reached.
    """
    alignments: list[tuple[tuple[int, ...], int]] = [((), 0)]
    for index, block in enumerate(map(letters, blocks)):
        longer = [((*misses, index), offset) for misses, offset in alignments]
        for misses, offset in alignments:
            start = printed.find(block, offset)
            if start < 0:
                continue
            longer.append((misses, start + len(block)))
        alignments = []
        for misses, offset in sorted(longer, key=lambda one: (len(one[0]), one[1])):
            if not alignments or offset < alignments[-1][1]:
                alignments.append((misses, offset))
        del alignments[ALIGNMENTS_KEPT:]
    return alignments[0][0]


def read(html: str, url: str, full: bool = False) -> tuple[str, bool]:
    """Return the letters that are printed, and whether the output says that something is not."""
    from fetchlib.errors import Failure
    from fetchlib.extract import extract

    try:
        document = extract(html, url, full=full, links=False)
    except Failure:
        return "", True
    text = without_marks(document.text)
    says_so = "[left out: " in document.text or bool(document.omitted)
    return letters(re.sub(CODE_LANGUAGE, "", text)), says_so


def measure(path: Path, manual: Manual, show_misses: bool) -> Counter[str]:
    html = path.read_text(encoding="utf-8", errors="replace")
    blocks = blocks_of(html, manual)
    unread = set(missing(blocks, read(html, PLAIN_URL, full=True)[0]))
    blocks = [block for index, block in enumerate(blocks) if index not in unread]
    printed, says_so = read(html, PLAIN_URL)
    lost = [blocks[index] for index in missing(blocks, printed)]
    if show_misses and lost:
        print(f"  {path}: {len(lost)}", *(block[:60] for block in lost[:5]), sep=" | ")
    size = len(letters("".join(blocks)))
    counts = Counter(pages=1, blocks=len(blocks), unread=len(unread), lost=len(lost), size=size)
    counts["losing"] = bool(lost)
    counts["silent"] = bool(lost) and not says_so
    counts["by URL"] = read(html, HINTING_URL)[0] != printed
    counts["stray"] = len(printed) - size + len(letters("".join(lost)))
    return counts


def pages_of(manual: Manual, debs: Path, count: int, seed: int) -> list[Path]:
    found = {path.resolve() for path in (debs / manual.package).glob(manual.pages)}
    paths = sorted(path for path in found if path.is_file() and path.stat().st_size < LARGEST_PAGE)
    if not paths:
        raise SystemExit(f"no page of {manual.package}; unpack it in {debs / manual.package}")
    return random.Random(seed).sample(paths, min(count, len(paths)))


def row(name: str, counts: Counter[str]) -> str:
    cells = "".join(f"{counts[column]:8,}" for column in COLUMNS)
    return f"{name:42}{cells}{100 * counts['stray'] / max(counts['size'], 1):8.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("debs", type=Path)
    parser.add_argument("--held-out", action="store_true", help="score the other manuals")
    parser.add_argument("--pages", type=int, default=17, metavar="N", help="from each manual")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--misses", action="store_true", help="show the first lost blocks")
    parser.add_argument("--skill", metavar="DIR", help="the skills/web of another version")
    options = parser.parse_args()
    if options.skill:
        sys.path.insert(0, options.skill)
    print(" " * 42 + "".join(f"{column:>8}" for column in (*COLUMNS, "stray")))
    total: Counter[str] = Counter()
    for manual in HELD_OUT if options.held_out else DEVELOPMENT:
        counts: Counter[str] = Counter()
        for path in pages_of(manual, options.debs, options.pages, options.seed):
            counts.update(measure(path, manual, options.misses))
        print(row(f"{manual.generator} ({manual.package})", counts), flush=True)
        total.update(counts)
    print(row("all", total))


if __name__ == "__main__":
    main()
