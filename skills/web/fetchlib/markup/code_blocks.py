"""Read a code listing as its author typed it, from whatever a highlighter made of it."""

from __future__ import annotations

import re
from collections.abc import Callable

from fetchlib.base.sanitize import clean
from fetchlib.markup.tree import BLOCK_TAGS, Element

_GUTTER = re.compile(
    r"(?:^|[\s_-])(?:gutters?|linenos?|linenodiv|line-?num(?:ber)?s?(?:-rows|-wrapper)?|lnt?|ln-numbers|blob-num|gl)(?:\s|$)",
    re.IGNORECASE,
)
_DEEPEST_GUTTER = 8
_CHROME = re.compile(r"(?:^|[\s_-])(?:copy|clipboard|toolbar)", re.IGNORECASE)
_LINE = re.compile(r"(?:^|\s)(?:code-?|token-|ec-|cm-)?line(?:\s|$)")
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+(?!sourceCode))([\w+#.-]{1,20})"
)
_NO_LANGUAGE = frozenset(
    {"none", "default", "plain", "plaintext", "text", "auto", "undefined", "nohighlight", "wrapper"}
)
# Highlighters that build a listing without <pre>.
LISTING_CLASSES = (
    "syntaxhighlighter",
    "js-file-line-container",
    "cm-content",
    "CodeMirror-code",
    "w3-code",
)


def is_listing(element: Element) -> bool:
    """A <code> of several lines that stands alone is a listing too."""
    if element.tag != "code":
        return True
    parent = element.parent
    if "pre" in element.attrs.get("style", "") and "block" in element.attrs["style"]:
        return True
    if parent is None or parent.tag not in BLOCK_TAGS or len(parent.children) > 7:
        return False
    if any(isinstance(sibling, str) and sibling.strip() for sibling in parent.children):
        return False
    lines = (
        child.strip(" ") if isinstance(child, str) else "\n" * (child.tag in ("br", "div"))
        for child in element.children
    )
    return sum(line.count("\n") for line in lines) > (parent.tag == "p")


def is_gutter(element: Element) -> bool:
    if not _GUTTER.search(element.attrs.get("class", "")):
        return False
    # The same class names also go on a listing that has line numbers.
    level = element.children
    for _ in range(_DEEPEST_GUTTER):
        if any(isinstance(node, str) and node.strip("0123456789.:| \t\n\xa0") for node in level):
            return False
        level = [child for node in level if not isinstance(node, str) for child in node.children]
    return not level


def _is_bare_line_number(element: Element) -> bool:
    """Where class names say nothing: a number that cannot be selected, or that stands beside the box of its line."""
    if (
        len(element.children) != 1
        or not isinstance(element.children[0], str)
        or not element.children[0].strip().isdecimal()
    ):
        return False
    if re.search(r"select(?:-|: ?)none", element.get("class") + element.get("style")):
        return True
    pair = element.parent.children[:3] if element.parent else []
    return (
        len(pair) == 2
        and pair[0] is element
        and element.tag == "span"
        and getattr(pair[1], "tag", "") == "div"
    )


def counts_lines(text: str) -> bool:
    numbers = text.split()
    if not numbers or not all(number.isdecimal() and len(number) < 7 for number in numbers):
        return False
    return [int(number) for number in numbers] == list(
        range(int(numbers[0]), int(numbers[0]) + len(numbers))
    )


def read(listing: Element, hides: Callable[[Element], bool]) -> str:
    parts = ["\n"]
    pending: list[Element | str | int] = list(listing.children[::-1])
    line_ended = False  # by an element's edge; a newline right after it is the same line break
    keeps_spaces = listing.tag in ("pre", "code", "xmp")
    while pending:
        node = pending.pop()
        if isinstance(node, int):  # the end of a line element that began with this many parts
            line_ended = line_ended or len(parts) == node or not parts[-1].endswith("\n")
        elif isinstance(node, str):
            if not keeps_spaces and "\n" in node:
                node = node.strip(" \t\n") if node.strip() else ""
            if node:
                parts.append("\n" + node if line_ended and node[0] != "\n" else node)
                line_ended = False
        elif node.tag == "br":
            parts.append("\n")
            line_ended = False
        elif not (
            node.tag == "button"
            or hides(node)
            or is_gutter(node)
            or _is_bare_line_number(node)
            or _is_chrome(node)
        ):
            if _is_line(node):
                if line_ended or not parts[-1].endswith("\n"):
                    parts.append("\n")
                line_ended = False
                if not _holds_lines(node):
                    pending.append(len(parts))
            pending += node.children[::-1]
    return re.sub(r"\A(?:[ \t]*\n)+", "", clean("".join(parts)).replace("\xa0", " ").rstrip())


def _is_chrome(element: Element) -> bool:
    return (
        element.tag != "code"
        and bool(_CHROME.search(element.attrs.get("class", "")))
        and not element.find("code", "pre")
    )


def _is_line(element: Element) -> bool:
    if element.tag in ("div", "p", "li", "tr"):
        return True
    return "data-line" in element.attrs or _LINE.search(element.attrs.get("class", "")) is not None


def _holds_lines(element: Element) -> bool:
    return (
        element.tag == "div"
        and not element.children
        and not _LINE.search(element.attrs.get("class", ""))
    )


def language(listing: Element) -> str:
    places = [listing.find("code"), listing]
    for _ in range(6):
        places.append(places[-1].parent if places[-1] else None)
    for place in filter(None, places):
        match = _LANGUAGE.search(place.attrs.get("class", ""))
        name = (
            place.attrs.get("data-language")
            or place.attrs.get("data-lang")
            or (match[1] if match else "")
        )
        name = (name or (place.attrs.get("lang", "") if place is listing else "")).lower()
        if place.parent and re.fullmatch(r"[\w+#.-]{1,20}", name) and name != "en":
            return "" if name in _NO_LANGUAGE else name
    return ""
