"""Reading order and CPU time on PDFs, beside pdftotext's own two modes.

usage: python -m scripts.bench.pdf FILE.pdf...

TeX draws its text in reading order, which `pdftotext -raw` keeps. The score is the share of that
text's pairs of neighbouring words, in Latin letters or figures, that are also neighbours in a
tool's text of the same page. Only the first pages of each file are read.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable

from fetchlib.formats.pdf import pages

PAGES = 8


def pdftotext(path: str, *mode: str) -> str:
    command = ["pdftotext", "-q", "-l", str(PAGES), *mode, path, "-"]
    return subprocess.run(command, capture_output=True).stdout.decode(errors="replace")


def ours(path: str) -> list[str]:
    outputs = (pdftotext(path, "-bbox", *mode).split("\n") for mode in ((), ("-nodiag",)))
    return [page.text for page in pages.read(*outputs)[1]]


def pairs(text: str) -> Counter[tuple[str, str]]:
    """Hyphens are left out, since each tool has its own way with them."""
    text = re.sub(r"-\n\s*|[-\u2212]", "", unicodedata.normalize("NFKC", text).lower())
    words = re.findall("[a-z]{2,}|[0-9]+", text)
    return Counter(zip(words, words[1:]))


TOOLS: dict[str, Callable[[str], list[str]]] = {
    "pdftotext": lambda path: pdftotext(path).split("\f"),
    "pdftotext -layout": lambda path: pdftotext(path, "-layout").split("\f"),
    "web_fetch": ours,
}


def main(paths: list[str]) -> None:
    truths = {path: list(map(pairs, pdftotext(path, "-raw").split("\f")[:-1])) for path in paths}
    total = sum(sum(page.values()) for truth in truths.values() for page in truth)
    print(f"{len(paths)} files, {sum(map(len, truths.values()))} pages")
    for name, tool in TOOLS.items():
        started = sum(os.times()[:4])
        texts = {path: tool(path) for path in paths}
        spent = sum(os.times()[:4]) - started
        found = sum(
            sum((truth & pairs(text)).values())
            for path in paths
            for truth, text in zip(truths[path], texts[path])
        )
        print(f"{name:18} {found / max(total, 1):.3f} of pairs, {spent:.1f} s of CPU")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
