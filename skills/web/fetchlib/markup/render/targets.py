"""Turn a page's references into addresses that are safe to print as Markdown link targets."""

from __future__ import annotations

import re
from urllib.parse import urljoin

from fetchlib.base.sanitize import is_clean

_LONGEST = 2000
# Characters that the base may add to all of a page's links. Beyond that they stay relative, or a
# long base would be copied for each of many short links.
_MOST_ADDED = 4_000_000
_SCHEMES = ("http://", "https://", "mailto:", "ftp://")
_SYNTAX = re.compile(r"[\s()<>`\\]")
_C0_AND_SPACE = "".join(map(chr, range(33)))


def _percent(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode(errors="replace"))


def _encoded(url: str) -> str:
    if not is_clean(url):
        url = "".join(letter if is_clean(letter) else _percent(letter) for letter in url)
    return _SYNTAX.sub(lambda match: _percent(match[0]), url)


class Targets:
    def __init__(self, base: str) -> None:
        if len(base) > _LONGEST:
            base = base.partition("#")[0].partition("?")[0]
        origin = re.match(r"https?://[^/?#]{1,300}(?![^/?#])", base)
        self._origin = origin[0] if origin else ""
        self._base = base if len(base) <= _LONGEST else None
        self._room = _MOST_ADDED

    def resolve(self, reference: str) -> str:
        """The address, or "" for one that is of no use outside the page."""
        if not reference.isprintable():
            reference = re.sub(r"[\t\n\r]", "", reference)
        reference = reference.strip(_C0_AND_SPACE)
        if not reference or reference[0] == "#" or len(reference) > _LONGEST:
            return ""
        if reference.startswith(_SCHEMES):
            return _encoded(reference)
        if "/cdn-cgi/l/email-protection" in reference:
            return ""
        url = self._absolute(reference)
        if url is None:
            return "" if ":" in reference.partition("/")[0] else _encoded(reference)
        url = _encoded(url)
        self._room -= len(url) - len(reference)
        return url if url.lower().startswith(_SCHEMES) else ""

    def _absolute(self, reference: str) -> str | None:
        if self._room < 0:
            return None
        if self._origin and reference[0] == "/" and reference[1:2] != "/" and "/." not in reference:
            return self._origin + reference  # the usual link, without the cost of urljoin
        try:
            return None if self._base is None else urljoin(self._base, reference)
        except ValueError:
            return ""
