"""The targets of a PDF's links, which its text does not show.

A link is a box on the page with a URL. The words in the box become its label: `[here](URL)`.
"""

from __future__ import annotations

import html
import re
from collections import defaultdict

from fetchlib.base.sanitize import one_line
from fetchlib.formats.pdf import poppler
from fetchlib.formats.pdf.drawings import LinkBox
from fetchlib.formats.pdf.words import Box, Word, letters_between
from fetchlib.markup.render.targets import Targets

_WEB_ADDRESS = r"(?i)(?:https?://|ftp://|mailto:)(.*)"
_MOST_ON_A_PAGE = 1000
_MOST_WORDS = 5000  # of a page, among which a link's own are sought


def _words_in(box: Box, words: list[Word]) -> str:
    inside = []
    for word in words:
        if box.top < word.top + word.height / 2 < box.bottom:
            places = letters_between(word, box.left, box.right)
            inside.append(word.text[places.start : places.stop])
    return " ".join(inside)


def _add(labels: dict[str, str], url: str, words: str) -> None:
    """Of a link that comes in pieces, as on two lines, the longest piece is enough."""
    if len(labels) < _MOST_ON_A_PAGE:
        labels[url] = max(labels.get(url, ""), one_line(re.sub(r"[\[\]]", "", words)), key=len)


def labelled(links: list[LinkBox], words: list[Word]) -> dict[str, str]:
    """Return the words of each URL on a page."""
    labels: dict[str, str] = {}
    for link in links[:_MOST_ON_A_PAGE]:
        _add(labels, link.url.strip(), _words_in(link.box, words[:_MOST_WORDS]))
    return labels


def from_poppler(data: bytes, deadline: float) -> dict[int, dict[str, str]]:
    """Like `labelled`, for each page by its number, of a file that only poppler can read."""
    pages: dict[int, dict[str, str]] = defaultdict(dict)
    for row in poppler.lines("pdfinfo -url -", data, deadline):
        if link := re.match(r" *(\d{1,9}) +Annotation +(.*)", row):
            _add(pages[int(link[1])], link[2], "")
    if not pages:
        return pages
    labels: dict[str, str] = {}
    command = f"pdftohtml -xml -i -stdout -f {min(pages)} -l {max(pages)} - -"
    for row in poppler.lines(command, data, deadline):
        if page := re.match(r'<page number="(\d{1,9})', row):
            labels = pages[int(page[1])]
        for url, inner in re.findall(r'<a href="([^"]*)">(.{0,999}?)</a>', row):
            _add(labels, html.unescape(url), html.unescape(re.sub(r"<[^<>]*>", "", inner)))
    return pages


def _is_unprinted(url: str, printed: str) -> bool:
    """Whether it is a link to the web whose address the page does not spell out."""
    address = re.match(_WEB_ADDRESS, url)
    return address is not None and address[1].rstrip("/") not in printed


def with_links(text: str, labels: dict[str, str]) -> str:
    """Put a link in place if its words occur once and no cell would shift, else below the text."""
    printed = "".join(text.split()) if labels else ""
    labels = {url: words for url, words in labels.items() if _is_unprinted(url, printed)}
    uses, rest = " ".join(labels.values()), []
    for url, words in labels.items():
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
