"""Version numbers: where a text has one, and their order."""

from __future__ import annotations

import re

from fetchlib.base.typed import NamedTuple

_EARLY = "dev|snapshot|nightly|canary|next|alpha|a|beta|b|milestone|m|preview|pre|candidate|rc|c"
_VERSION = rf"""(?xi) (?<![\d.])
    (?! \d\d?\.\d\d?\.(?:19|20)\d\d\b )                                 # 24.12.2020 is a date
    (?P<numbers> \d{{1,9}} (?:\.\d{{1,9}}){{1,5}}
      | (?: (?<=\bv) | (?<=version\ ) | (?<=release\ ) | (?<=changes\ with\ ) )
        \d{{1,9}} (?![-/\ ]\d+[-/.]\d)                                  # v8, but not V8 10.7
    ) (?! \d | \.[x*\d] )
    (?: [-.~_]? (?P<stage> {_EARLY} ) [-._]? (?P<count> \d{{1,14}} (?:\.\d{{1,9}})* )  # 2.0rc1
      | [-.~_ ]? (?=[a-z]{{2}}) (?P<word> {_EARLY} ) (?![a-z]) (?:\ (?P<late> \d\d? )\b(?![-/.]\d))?
      | (?P<patch> [a-z]\b | (?:\.?post|p|-) \d{{1,3}}\b(?![-/]\d) )    # 1.1.1k, 9.3p2, 1.2-3
    )?
"""
_STAGES = {"d": 0, "s": 0, "n": 0, "a": 1, "b": 2, "m": 2, "p": 3, "c": 4, "r": 4}  # by initial
_FINAL = 5
_PLACES = 6  # numbers that are compared, so that 2.0 equals 2.0.0


class Version(NamedTuple):
    """Versions compare in the order of release: 2.0.0-beta.2, 2.0.0rc1, 2.0.0, 2.0.0.post1."""

    numbers: tuple[int, ...]
    stage: int = _FINAL
    step: tuple[int, ...] = ()  # within the stage


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)))


def versions_in(text: str) -> list[re.Match[str]]:
    return list(re.finditer(_VERSION, text))


def version_of(match: re.Match[str]) -> Version:
    numbers = (*_numbers(match["numbers"]), *[0] * _PLACES)[:_PLACES]
    stage = (match["stage"] or match["word"] or "").lower()
    if stage:
        rank = 0 if stage == "canary" else _STAGES[stage[0]]
        return Version(numbers, rank, _numbers(match["count"] or match["late"] or ""))
    patch = match["patch"] or ""
    return Version(numbers, _FINAL, (ord(patch.lower()),) if patch.isalpha() else _numbers(patch))


def last_of(text: str) -> Version:
    """Return a version after all that start with these numbers: all of 5.1.x for "5.1"."""
    return Version((*_numbers(text), 10**10))
