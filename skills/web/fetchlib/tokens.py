"""Cut HTML into tags and text in linear time.

html.parser alone takes over half of the time that a page may cost, and its results vary between patch releases.
scripts/check_tokenizer.py compares the two.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

# Every branch ends in something optional, so no input makes the engine go back and try again.
_TOKEN = re.compile(
    r"""([^<]*)(?:<(?:(/?)([a-zA-Z][^\s/>]*)([^>=]*(?:=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)[^>=]*){0,500}[^>]*)>?"""
    r"""|(!--)|[!?/][^>]*>?|())|\Z)"""
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_COMMENT_END = re.compile(r"--!?>")
_REFERENCE = re.compile(r"&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]{1,31});?")
_COMMON_REFERENCES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": "\xa0", "&#39;": "'"}
_MAX_ATTRIBUTE_TEXT = 100_000

# What these hold is not markup. An SVG picture is, but nothing in it is prose and icons make up much of a page.
OPAQUE = frozenset({"script", "style", "title", "textarea", "xmp", "iframe", "noembed", "svg"})
TEXT, START, END = range(3)


def _character(match: re.Match[str]) -> str:
    reference = match[0]
    if reference in _COMMON_REFERENCES:
        return _COMMON_REFERENCES[reference]
    import html

    return html.unescape(reference) if len(reference) < 40 else "\ufffd"


def unescape(text: str) -> str:
    return _REFERENCE.sub(_character, text) if "&" in text else text


def unescape_attribute(value: str) -> str:
    """As in browsers, `?a=1&copy=2` keeps its `&copy`."""
    if "&" not in value:
        return value
    return _REFERENCE.sub(lambda match: _character(match) if match[0][-1] == ";" else match[0], value)


def attributes(source: str) -> dict[str, str]:
    """Parse the inside of a start tag. Values stay escaped, since few are ever read. The first of a name wins."""
    found = _ATTRIBUTE.findall(source, 0, _MAX_ATTRIBUTE_TEXT)
    return {name.lower(): double or single or bare for name, double, single, bare in reversed(found)}


def tokenize(html: str) -> Iterator[tuple[int, str, str]]:
    """Yield (TEXT, text, ""), (START, tag, attribute text) and (END, tag, "")."""
    position = 0
    never_closed: set[str] = set()
    while position < len(html):
        for match in _TOKEN.finditer(html, position):
            text, slash, tag, inside, comment, lone_bracket = match.groups()
            if text:
                yield TEXT, unescape(text) if "&" in text else text, ""
            if tag:
                tag = tag.lower()
                if slash:
                    yield END, tag, ""
                    continue
                yield START, tag, inside
                if tag in OPAQUE:
                    position = match.end()
                    if not inside.endswith("/") and tag not in never_closed:
                        end = re.compile(rf"</{tag}(?![^\s/>])[^>]*>?", re.IGNORECASE).search(html, position)
                        if end or tag in ("script", "style"):
                            yield TEXT, html[position : end.start() if end else None], ""
                            position = end.end() if end else len(html)
                        else:
                            never_closed.add(tag)
                    yield END, tag, ""
                    break
            elif comment:
                end = _COMMENT_END.search(html, match.end() - 2)
                position = end.end() if end else len(html)
                break
            elif lone_bracket is not None:
                yield TEXT, "<", ""
        else:
            return
