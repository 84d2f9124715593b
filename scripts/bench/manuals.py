"""Count the signatures, code blocks, notices and footnotes of real manuals that come out whole.

usage: python -m scripts.bench.manuals ROOT... [--pages N] [--seed N] [--misses]

Each ROOT is / or a folder into which `dpkg -x` unpacked the Debian packages named below. lxml
finds the parts by each generator's own markup. A part is whole if its letters are in the output
in one run, as often as the page has them. "navigation" counts the menus that came out too.
"""

from __future__ import annotations

import argparse
import random
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from lxml import html as lxml_html

from fetchlib.errors import Failure
from fetchlib.extract import extract

LARGEST_PAGE = 1_000_000
NAVIGATION = "navigation"
SHORTEST_MENU = 20  # letters; fewer turn up in the text by chance
MARKUP = r"(?m)```+[\w+#-]+$|(?<!#)!\[[^\]]*\](?:\(\S*\))?"  # a code block's language, and images


def named(*classes: str, tag: str = "*") -> str:
    tests = (f"contains(concat(' ', @class, ' '), ' {name} ')" for name in classes)
    return f"//{tag}[{' or '.join(tests)}]"


class Manual(NamedTuple):
    generator: str
    package: str
    pages: str  # a pattern under usr/share/doc
    parts: dict[str, str]  # an XPath for each kind of part


SPHINX = {
    "signatures": named("sig", tag="dt"),
    "code blocks": "//pre",
    "notices": named("admonition", "versionadded", "versionchanged", "deprecated", "sidebar"),
    "footnotes": named("footnote", tag="aside") + "|" + named("footnote", tag="dl") + "/dd",
    NAVIGATION: named("related", "sphinxsidebar", "nav", tag="div"),
}
DOCBOOK = {
    "signatures": named("func_signature", "cmdsynopsis", "term"),
    "code blocks": "//pre",
    "notices": named("note", "tip", "warning", "caution", "important", tag="div"),
    "footnotes": named("footnote", tag="div"),
    NAVIGATION: named("navheader", "navfooter"),
}
DOXYGEN = {
    "signatures": named("memname", "params", "tparams", tag="table"),
    "code blocks": named("fragment"),
    "notices": named("note", "warning", "attention", "deprecated", tag="dl"),
    NAVIGATION: named("navpath") + "|//*[@id='titlearea']",
}
JAVADOC = {
    "signatures": named("member-signature", "type-signature"),
    "code blocks": "//pre",
    "notices": named("deprecation-block", "preview-block", "notes"),
    NAVIGATION: "//nav//ul",
}
RUSTDOC = {
    "signatures": named("code-header"),
    "code blocks": "//pre",
    "notices": named("stab", tag="div"),
    "footnotes": named("footnotes") + "//li",
    NAVIGATION: named("sidebar-elems") + "//ul",
}
TEXINFO = {
    "signatures": "//dt",
    "code blocks": "//pre",
    "notices": "//blockquote",
    "footnotes": named("footnote", tag="div") + "/p",
    NAVIGATION: named("header", tag="div"),
}
MKDOCS = {
    "code blocks": "//pre",
    "notices": named("admonition"),
    "footnotes": named("footnote", tag="div") + "//li",
    NAVIGATION: named("navbar-nav", "bs-sidebar"),
}
MANUALS = (
    Manual("Sphinx", "python3.11-doc", "python3.11/html/[a-z]*/*.html", SPHINX),
    Manual("Sphinx", "python-django-doc", "python-django-doc/html/[a-z]*/**/*.html", SPHINX),
    Manual("DocBook", "postgresql-doc-15", "postgresql-doc-15/html/*.html", DOCBOOK),
    Manual("Doxygen", "libeigen3-doc", "libeigen3-dev/html/[cgT]*.html", DOXYGEN),
    Manual("Javadoc", "openjdk-17-doc", "openjdk-17-*/api/java.base/java/*/[A-Z]*.html", JAVADOC),
    Manual("rustdoc", "rust-doc", "rust-doc/html/std/**/*.*.html", RUSTDOC),
    Manual("Texinfo", "r-doc-html", "r-doc-html/manual/*.html", TEXINFO),
    Manual("MkDocs", "mkdocs-doc", "mkdocs/html/*/*.html", MKDOCS),
)
# Permalinks, line numbers and what shows only under the pointer are no part of the text.
NOT_TEXT = named("headerlink", "ttc", "lineno", "notable-traits", "tooltip") + "|//script|//style"


def letters(text: str) -> str:
    """Without digits, since Markdown numbers the items of a list."""
    return re.sub(r"[\W\d_]+", "", re.sub(MARKUP, "", text))


def printed_letters(html: str, url: str) -> str:
    try:
        markdown = extract(html, url, links=False).text
    except Failure:
        return ""
    return letters(markdown)


def parts_of(html: str, manual: Manual) -> dict[str, Counter[str]]:
    root: Any = lxml_html.fromstring(html.encode(), parser=lxml_html.HTMLParser(encoding="utf-8"))
    for element in root.xpath(NOT_TEXT):
        element.drop_tree()
    return {
        kind: Counter(filter(None, (letters(part.text_content()) for part in root.xpath(path))))
        for kind, path in manual.parts.items()
    }


def measure(manual: Manual, paths: list[Path], show_misses: bool) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for path in paths:
        html = path.read_text(encoding="utf-8", errors="replace")
        printed = printed_letters(html, f"https://site.example/{path.name}")
        for kind, parts in parts_of(html, manual).items():
            for part, copies in parts.items():
                if kind == NAVIGATION and len(part) < SHORTEST_MENU:
                    continue
                whole = min(printed.count(part), copies)
                counts[kind, "all"] += copies
                counts[kind, "whole"] += whole
                if show_misses and (whole if kind == NAVIGATION else whole < copies):
                    print(f"  {kind} in {path}: {part[:80]}")
    return counts


def summary(counts: Counter[tuple[str, str]]) -> str:
    kinds = sorted({kind for kind, _ in counts})
    whole = sum(counts[kind, "whole"] for kind in kinds if kind != NAVIGATION)
    every = sum(counts[kind, "all"] for kind in kinds if kind != NAVIGATION)
    each = ", ".join(f"{kind} {counts[kind, 'whole']}/{counts[kind, 'all']}" for kind in kinds)
    return f"{whole / max(every, 1):.2%} whole  |  {each}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("roots", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=40, metavar="N", help="from each manual")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--misses", action="store_true", help="list each fault")
    options = parser.parse_args()
    total: Counter[tuple[str, str]] = Counter()
    for manual in MANUALS:
        found = (p for root in options.roots for p in root.glob(f"usr/share/doc/{manual.pages}"))
        paths = sorted({path.resolve() for path in found if path.stat().st_size < LARGEST_PAGE})
        if not paths:
            raise SystemExit(f"no page of {manual.package}; install it, or unpack it in a ROOT")
        chosen = random.Random(options.seed).sample(paths, min(options.pages, len(paths)))
        counts = measure(manual, chosen, options.misses)
        print(f"{manual.generator} ({manual.package}, {len(chosen)} pages): {summary(counts)}")
        total += counts
    print(f"all: {summary(total)}")


if __name__ == "__main__":
    main()
