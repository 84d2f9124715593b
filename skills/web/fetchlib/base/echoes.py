r"""Mask a server's copies of the secrets that we sent it, however they are spelt.

A reply may repeat the token `ab/cd1234` as `\u0061b\/cd1234` in JSON, as `ab%2Fcd1234` in a link,
as `ab/<wbr>cd&#49;234` in HTML, in another case, or inside base64. So the text is decoded, the
decoded text is searched, and each find is traced back to its place in the original.
"""

from __future__ import annotations

import re
from base64 import b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from fetchlib.base.sanitize import TERMINAL_CODE, UNSEEN, clean

# Each may be escaped twice, as in JSON within JSON, or a URL within a URL.
_AFTER_BACKSLASH = r"""
    \\{1,4} (?: (?P<code> ud[89ab][0-9a-f]{2} \\{1,4} ud[c-f][0-9a-f]{2}  # \ud83d\udd11
                        | u[0-9a-f]{4} | u\{[0-9a-f]{1,5}\}               # \u0061, \u{61}
                        | x[0-9a-f]{2} )                                  # \x61
              | (?P<mark> [\W_] ) )                                       # \/, \_
"""
_PERCENT = r"""(?P<percent>
      %(?:25)? [0-7][0-9a-f]                                 # %61, %2561
    | %(?:25)? [c-f][0-9a-f] (?:%(?:25)?[89ab][0-9a-f]){1,3} # %EA%B0%92
)"""
_ENTITY = r"""
    (?:&|\\u0026) (?:amp;)?
    (?P<entity> \#\d{1,7};? | \#x[0-9a-f]{1,6};? | \w{1,30}; )  # &#97;, &#x61;, &sol;
"""
_TERMINAL_CODE_IN_JSON = r"\\u001b \[ [0-9;?]{0,40} [a-z]"  # \u001b[31m
_ESCAPE = "(?xi)" + "|".join(
    [_ENTITY, TERMINAL_CODE, _TERMINAL_CODE_IN_JSON, _AFTER_BACKSLASH, _PERCENT, UNSEEN]
)
_TAG = "<[^<>]{1,200}>"
_NEVER_IN_A_WORD = 16  # characters from which a value is no part of a longer word by chance


def _decoded(escape: re.Match[str]) -> str:
    """What a reader would see in its place."""
    if escape["code"]:
        halves = (chr(int(digits, 16)) for digits in re.findall("[0-9a-fA-F]+", escape["code"]))
        meant = "".join(halves).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    elif escape["percent"]:
        meant = unquote(unquote(escape["percent"]))
    elif escape["entity"]:
        meant = unescape("&" + escape["entity"])
    else:
        meant = escape["mark"] or ""
    return clean(meant)


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter that would become two


class _Decoding:
    """A text in lower case with the matches of a pattern decoded, and the way back."""

    def __init__(self, original: str, pattern: str) -> None:
        # For each escape: where it starts and ends in the decoded text, and ends in the original.
        self._starts = [-1]
        self._ends = [0]
        self._original_ends = [0]
        pieces = []
        for escape in re.finditer(pattern, original) if pattern else ():
            before, meant = original[self._original_ends[-1] : escape.start()], _decoded(escape)
            pieces += [before, meant]
            self._starts.append(self._ends[-1] + len(before))
            self._ends.append(self._starts[-1] + len(meant))
            self._original_ends.append(escape.end())
        self.text = _lower("".join(pieces) + original[self._original_ends[-1] :])

    def _after(self, escape: int, offset: int) -> int:
        return self._original_ends[escape] + max(offset - self._ends[escape], 0)

    def original_range(self, start: int, end: int) -> range:
        last_before = bisect_right(self._ends, start) - 1
        last_within = bisect_left(self._starts, end) - 1
        return range(self._after(last_before, start), self._after(last_within, end))


class _Spelling(NamedTuple):
    lead: str  # must stand before it, and stays
    value: str
    may_run_on: bool  # a letter or digit may follow it


def _in_base64(data: bytes) -> Iterator[str]:
    """Within longer data it has three spellings, whose edges depend on what stands around it."""
    yield b64encode(data).decode()
    for shift in range(3):
        first, last = -(-shift * 4 // 3), (shift + len(data)) * 4 // 3
        yield b64encode(bytes(shift) + data).decode()[first:last]


def _spellings(lead: str, value: str) -> Iterator[_Spelling]:
    for plain in (value, unquote(value)):
        for spelt in (plain, plain.replace(" ", "+")):
            yield _Spelling(lead, spelt, not lead and len(spelt) >= _NEVER_IN_A_WORD)
        if not lead:
            data = plain.encode(errors="replace")
            yield _Spelling("", data.hex(), True)
            for spelt in _in_base64(data):
                yield _Spelling("", spelt, True)
                yield _Spelling("", spelt.replace("+", "-").replace("/", "_"), True)


def _copies(decoding: _Decoding, spelling: _Spelling) -> Iterator[range]:
    wanted = _lower(spelling.lead + spelling.value)
    start = decoding.text.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        following = decoding.text[end : end + 1]
        if spelling.may_run_on or not (following.isascii() and following.isalnum()):
            yield decoding.original_range(start + len(spelling.lead), end)
        start = decoding.text.find(wanted, end)


def _with_masks(text: str, copies: list[range], mask: str) -> str:
    """Tags within a copy stay, since they may open or close something."""
    pieces, position = [], 0
    for copy in sorted(copies, key=lambda copy: copy.start):
        if copy.start >= position:
            pieces += [text[position : copy.start], mask]
        pieces += re.findall(_TAG, text[max(copy.start, position) : copy.stop])
        position = max(copy.stop, position)
    return "".join(pieces) + text[position:]


def without_copies(text: str, secrets: Iterable[tuple[str, str]], mask: str) -> str:
    """Each secret is a lead that must stand before it, which may be empty, and a value."""
    spellings = {spelling for secret in secrets for spelling in _spellings(*secret)}

    def copies_in(original: str, pattern: str) -> list[range]:
        decoding = _Decoding(original, pattern)
        return [copy for spelling in spellings for copy in _copies(decoding, spelling)]

    text = _with_masks(text, copies_in(text, ""), mask)
    text = _with_masks(text, copies_in(text, _ESCAPE), mask)
    # A copy may be split by tags. Tracing each tag is slow, so they are first just removed.
    if "<" in text and copies_in(re.sub(_TAG, "", text), _ESCAPE):
        text = _with_masks(text, copies_in(text, f"{_ESCAPE}|{_TAG}"), mask)
    return text
