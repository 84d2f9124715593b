"""Cut HTML into tags and text in linear time.

html.parser alone takes over half of the time that a page may cost, and its results vary between
patch releases. scripts/bench/tokenizer.py compares the two.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

# Every branch ends in something optional, so no input makes the engine go back and try again.
_TOKEN = re.compile(
    r"""([^<]*)                                 # the text before it
    (?: < (?: (/?) ([a-zA-Z][^\s/>]*)           # a tag's slash and name
              ([^>=]* (?: =\s* (?:"[^"]*"|'[^']*'|[^\s>]*) [^>=]* ){0,500} [^>]*) >?  # attributes
            | (!--)                             # the start of a comment
            | [!?/][^>]*>?                      # <!doctype html> and the like
            | () )                              # a lone "<", which is text
      | \Z )""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_COMMENT_END = re.compile(r"--!?>")
_REFERENCE = re.compile(r"&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]{1,31});?")
_COMMON_REFERENCES = {
    "&lt;": "<",
    "&gt;": ">",
    "&quot;": '"',
    "&nbsp;": "\xa0",
    "&#39;": "'",
    "&#x27;": "'",
}
_TYPOGRAPHY = dict(
    zip(
        "&lsquo; &rsquo; &ldquo; &rdquo; &ndash; &mdash; &hellip; &copy; &raquo;".split(),
        "‘’“”–—…©»",
    )
)
_MAX_ATTRIBUTES = 500
_MAX_VALUE = 20_000  # characters
_TAG_ENDINGS = ("", "/", " /", " ")

# What these hold is not markup. That of <svg> and <select> is, but icons and options make up much
# of a page, so it is parsed only when it is wanted.
OPAQUE = frozenset(
    {"script", "style", "title", "textarea", "xmp", "iframe", "noembed", "svg", "select"}
)


@lru_cache(maxsize=500)
def _character(reference: str) -> str:
    """The table of all names is slow to load, so the usual references do without it."""
    if reference in _TYPOGRAPHY:
        return _TYPOGRAPHY[reference]
    digits = reference.strip("&#;")
    if digits.isdecimal() and len(digits) <= 5 and chr(int(digits)).isprintable():
        return chr(int(digits))
    import html

    return html.unescape(reference) if len(reference) < 40 else "\ufffd"


def unescape(text: str) -> str:
    for reference, character in _COMMON_REFERENCES.items():
        text = text.replace(reference, character)
    if text.count("&") == text.count("&amp;"):
        return text.replace("&amp;", "&")
    return _REFERENCE.sub(lambda match: _character(match[0]), text)


def unescape_attribute(value: str) -> str:
    """As in browsers, `?a=1&copy=2` keeps its `&copy`."""
    if value.count("&") == value.count("&amp;"):
        return value.replace("&amp;", "&")
    return _REFERENCE.sub(
        lambda match: _character(match[0]) if match[0][-1] == ";" else match[0], value
    )


@lru_cache(maxsize=2000)
def _name_before_value(piece: str) -> str:
    match = re.fullmatch(r"""\s*([^\s/=']{1,99})=""", piece)
    return match[1].lower() if match else ""


def attributes(source: str) -> dict[str, str]:
    """Parse the inside of a start tag. The first of a name wins.

    Values stay escaped, since few are ever read.
    """
    pieces = source.split('"') if len(source) < _MAX_VALUE else []
    if len(pieces) % 2 and pieces[-1] in _TAG_ENDINGS:
        # Most tags are all name="value", which needs no scan.
        plain = dict(zip(map(_name_before_value, pieces[-3::-2]), pieces[-2::-2]))
        if "" not in plain:
            return plain
    found: dict[str, str] = {}
    for match in islice(_ATTRIBUTE.finditer(source), _MAX_ATTRIBUTES):
        name, value = match[1].lower(), match[2] or match[3] or match[4] or ""
        found.setdefault(name, value if name == "srcdoc" else value[:_MAX_VALUE])
    return found


@cache
def _end_tag(tag: str) -> re.Pattern[str]:
    # IGNORECASE would search more slowly.
    letters = "".join(f"[{letter}{letter.upper()}]" for letter in tag)
    return re.compile(rf"</{letters}(?![^\s/>])[^>]*>?")


def _opaque_end(html: str, tag: str, start: int, never_closed: set[str]) -> tuple[int, int]:
    """Where the content of an opaque element stops, and where markup goes on."""
    end = None if tag in never_closed else _end_tag(tag).search(html, start)
    if end:
        return end.span()
    if tag in ("script", "style"):
        return len(html), len(html)
    never_closed.add(tag)
    return start, start


def _comment_end(html: str, start: int) -> int:
    end = _COMMENT_END.search(html, start - len("--"))  # <!--> is a whole comment
    return end.end() if end else len(html)


def tokenize(html: str) -> Iterator[tuple[str, str, str | None]]:
    """Yield each tag with the text before it: (text, tag, attribute text).

    An end tag has None for its attribute text. Text that no tag follows comes with the tag "".
    """
    position = 0
    never_closed: set[str] = set()
    while position < len(html):
        matches, position = _TOKEN.finditer(html, position), len(html)
        for match in matches:
            text, slash, tag, inside, comment, lone_bracket = match.groups()
            if "&" in text:
                text = unescape(text)
            if slash:
                yield text, tag.lower(), None
            elif tag:
                tag = tag.lower()
                yield text, tag, inside
                if tag in OPAQUE:
                    start = stop = position = match.end()
                    if not inside.endswith("/"):
                        stop, position = _opaque_end(html, tag, start, never_closed)
                    yield html[start:stop], tag, None
                    break
            else:
                yield text if lone_bracket is None else text + "<", "", None
                if comment:
                    position = _comment_end(html, match.end())
                    break
