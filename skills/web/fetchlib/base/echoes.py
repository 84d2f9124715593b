r"""Mask a server's copies of the secrets that we sent it, however they are spelt.

A reply may repeat the token `ab/cd1234` as `\u0061b\/cd1234` in JSON, as `ab%2Fcd1234` in a link,
as `ab/<wbr>cd&#49;234` in HTML, in another case, or inside base64. So the text is decoded, the
decoded text is searched, and each find is traced back to its place in the original.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from html import unescape
from urllib.parse import unquote

from fetchlib.base.mapped import Mapped
from fetchlib.base.sanitize import TERMINAL_CODE, UNSEEN
from fetchlib.base.typed import NamedTuple

_ESCAPE = r"""
      \\ud[89ab][0-9a-f]{2} \\ud[c-f][0-9a-f]{2}                 # \ud83d\udd11
    | \\u[0-9a-f]{4} | \\u\{[0-9a-f]{1,5}\} | \\x[0-9a-f]{2}     # \u0061 \u{61} \x61
    | \\[\W_]                                                    # \/ \_
    | %[0-7][0-9a-f] | %[c-f][0-9a-f] (?:%[89ab][0-9a-f]){1,3}   # %61 %EA%B0%92
    | &\#\d{1,7};? | &\#x[0-9a-f]{1,6};? | &\w{1,30};            # &#97; &#x61; &sol;
"""
_MAY_START_ONE = r"(?=[^ -$'-\[\]-~]|.\x08)"  # passes over plain ASCII quickly
_ESCAPE_OR_UNSEEN = f"{_MAY_START_ONE}(?:(?xi:{_ESCAPE})|{TERMINAL_CODE}|{UNSEEN})"
_TAG = "<[^<>]{1,200}>"
_MOST_LAYERS = 3  # of escapes, as of HTML in JSON in a URL
_NEVER_IN_A_WORD = 16  # characters from which a value is no part of a longer word by chance


@cache
def _decoded(escape: str) -> str:
    """Return what it stands for, which for a tag, a terminal code or an unseen mark is nothing."""
    if "\x08" in escape or escape[0] not in "\\%&":
        return ""
    if escape[0] == "%":
        return unquote(escape)
    if escape[0] == "&":
        return unescape(escape)
    halves = "".join(chr(int(digits, 16)) for digits in re.findall("(?i)[0-9a-f]+", escape))
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace") or escape[1]


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter that would become two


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


def _places(lower_text: str, spelling: _Spelling) -> Iterator[range]:
    wanted = _lower(spelling.lead + spelling.value)
    start = lower_text.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        following = lower_text[end : end + 1]
        if spelling.may_run_on or not (following.isascii() and following.isalnum()):
            yield range(start + len(spelling.lead), end)
        start = lower_text.find(wanted, end)


def _copies(original: str, spellings: set[_Spelling], patterns: list[str]) -> Iterator[range]:
    """Search the text as it is, and again after the matches of each pattern are decoded."""
    text = original
    for done in range(len(patterns) + 1):
        if done:
            earlier, text = text, re.sub(patterns[done - 1], lambda match: _decoded(match[0]), text)
            if text == earlier:
                return
        lower_text = _lower(text)
        if places := [place for spelling in spellings for place in _places(lower_text, spelling)]:
            traced = Mapped(original)  # this is slow, so it waits until there is a find
            for pattern in patterns[:done]:
                traced = traced.replaced(pattern, _decoded)
            yield from (range(*traced.origin(place.start, place.stop)) for place in places)


def _with_masks(text: str, copies: Iterable[range], mask: str) -> str:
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
    layers = [_ESCAPE_OR_UNSEEN] * _MOST_LAYERS
    for patterns in (layers, [_TAG, *layers]):  # a copy may be inside a tag, or be split by tags
        text = _with_masks(text, _copies(text, spellings, patterns), mask)
    return text
