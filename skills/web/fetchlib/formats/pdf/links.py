"""The targets of a PDF's links, which its text does not show."""

from __future__ import annotations

import html
import re
import time
from collections import defaultdict
from collections.abc import Iterable

from fetchlib.base.sanitize import one_line
from fetchlib.formats.pdf import poppler
from fetchlib.markup.render.targets import Targets

_LISTED = r"(?i) *(\d{1,9}) +Annotation +((?:https?://|ftp://|mailto:)(.*))"
_MOST_ON_A_PAGE = 1000
_SHARE_FOR_WORDS = 0.3  # of the time that is left


def _unprinted(texts: list[str], output: Iterable[str]) -> dict[int, dict[str, str]]:
    """From `pdfinfo -url`: each page's URLs, as yet without their words."""
    printed = dict(enumerate(("".join(text.split()) for text in texts), 1))
    pages: dict[int, dict[str, str]] = defaultdict(dict)
    for link in filter(None, (re.match(_LISTED, row) for row in output)):
        number, url, address = int(link[1]), link[2], link[3].rstrip("/")
        if address not in printed.get(number, address) and len(pages[number]) < _MOST_ON_A_PAGE:
            pages[number][url] = ""
    return pages


def _add_words(pages: dict[int, dict[str, str]], output: Iterable[str]) -> None:
    """From `pdftohtml -xml`. Of a link that comes in pieces, the longest is enough."""
    links: dict[str, str] = {}
    for row in output:
        if page := re.match(r'<page number="(\d{1,9})', row):
            links = pages[int(page[1])]
        for target, inner in re.findall(r'<a href="([^"]*)">(.{0,999}?)</a>', row):
            url, words = html.unescape(target), html.unescape(re.sub(r"<[^<>]*>|[\[\]]", "", inner))
            if url in links:
                links[url] = max(links[url], one_line(words), key=len)


def with_links(text: str, links: dict[str, str]) -> str:
    """In place if the words stand only once and no cell would shift; else below the text."""
    uses, rest = " ".join(links.values()), []
    for url, words in links.items():
        target = Targets("").resolve(url)
        before, _, after = text.partition(words or "\0")
        is_single = words and text.count(words) == uses.count(words) == 1
        is_whole = not (before[-1:].isalnum() or after[:1].isalnum())
        if not target:
            continue
        if is_single and is_whole and "  " not in after.partition("\n")[0]:
            text = f"{before}[{words}]({target}){after}"
        else:
            rest.append(f"[{words or 'link'}]({target})")
    return f"{text}\n\nLinks: {', '.join(rest)}" if rest else text


def added(texts: list[str], data: bytes, deadline: float) -> list[str]:
    pages = _unprinted(texts, poppler.optional("pdfinfo -url -", data, deadline))
    if pages:
        command = f"pdftohtml -xml -i -stdout -f {min(pages)} -l {max(pages)} - -"
        end = time.monotonic() + (deadline - time.monotonic()) * _SHARE_FOR_WORDS
        _add_words(pages, poppler.optional(command, data, end))
    return [with_links(text, pages[number]) for number, text in enumerate(texts, 1)]
