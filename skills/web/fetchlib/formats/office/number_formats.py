"""A spreadsheet's number as its format shows it. Dates are always in ISO form.

A format has up to three *clauses* for numbers, parted by `;`: for positive ones, negative ones and
zero, unless a condition such as `[>99]` says otherwise. A clause is a run of tokens: places for
digits, letters of a date, and literal text. So `0.0" kg";(0)` shows 12.54 as `12.5 kg`,
and -5 as `(5)`.
"""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from math import isfinite
from operator import eq, ge, gt, le, lt, ne

from fetchlib.base.typed import NamedTuple

_DATE = "yyyy-mm-dd"
_TIME = "h:mm:ss"
# Those that a file names by number only. The ranges are dates in East Asian and Thai forms.
BUILT_IN = {
    **dict.fromkeys([14, 15, 16, *range(27, 37), *range(50, 59), 71, 72, 73, 74, 81], _DATE),
    **dict.fromkeys([19, 21, 33, 35, 45, 76, 78], _TIME),
    **dict.fromkeys([18, 20, 32, 34, 75], "h:mm"),
    **dict.fromkeys([1, 3, 5, 6, 37, 38, 41, 42], "0"),
    **dict.fromkeys([2, 4, 7, 8, 39, 40, 43, 44], "0.00"),
} | {9: "0%", 10: "0.00%", 17: "mmm-yy", 22: f"{_DATE} h:mm", 46: "[h]:mm:ss", 47: "mm:ss.0"}
_TOKEN = r"""(?x)
    "[^"]*" | \[ [^\[\]]* \]            # "kg", or a colour, condition or currency: [Red]
  | [\\_*] .                            # an escaped sign, or one that only pads
  | (?i:general|am/pm|a/p) | [eE][+-] | .
"""
_CONDITION = r"\[(<>|[<>]=?|=) *(-?\d*\.?\d+(?:[eE][+-]?\d+)?) *\]"  # [>=100]
_TESTS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
_LONGEST_CODE = 255  # as in Excel
_GENERAL_IN_ASIA = "G/"
_DIGITS = ("0", "#", "?")
_DAY = 24 * 60 * 60  # seconds
_FALSE_LEAP_DAY = 60  # the 1900 system counts a 29 February 1900
_LONGEST_DURATION = 3660  # days; no sheet means a date so early
_EXACT = Context(prec=999, rounding=ROUND_HALF_UP)


class _Clause(NamedTuple):
    tokens: list[str]
    letters: str  # its signs, without literal text
    condition: re.Match[str] | None


@lru_cache(maxsize=1024)
def _clauses(code: str) -> list[_Clause]:
    parts: list[list[str]] = [[]]
    for token in re.findall(_TOKEN, code[:_LONGEST_CODE]):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    sign = r"(?i).|\[(?:h+|m+|s+)\]|e[+-]"
    letters = ["".join(t for t in part if re.fullmatch(sign, t)).lower() for part in parts]
    conditions = [re.search(_CONDITION, "".join(part)) for part in parts]
    return list(map(_Clause, parts, letters, conditions))


def _clock(seconds: float, letters: str) -> str:
    places = 3 if "s.0" in letters else 0
    minutes, rest = divmod(round(seconds, places), 60)
    clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}"
    if "s" not in letters:
        return clock
    return f"{clock}:{rest:06.3f}" if places else f"{clock}:{rest:02.0f}"


def _moment(days: float, letters: str, is_1904: bool) -> str:
    has_time = "h" in letters or "s" in letters or "[" in letters
    if has_time and "y" not in letters and "d" not in letters:
        is_duration = "[" in letters or days < 0
        seconds = abs(days) * _DAY if is_duration else round(days * _DAY, 3) % _DAY
        clock = _clock(seconds, letters + ("s" if "[" in letters else ""))
        return f"-{clock}" if days < 0 else clock
    is_short = "y" not in letters and days < _LONGEST_DURATION
    if is_short and has_time and days >= 0:
        whole, seconds = divmod(round(days * _DAY), _DAY)
        return f"{whole} d {_clock(seconds, letters)}"
    if is_short or (days < 1 and not is_1904):
        raise ValueError("a count, or before the first day")
    start = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
    if not is_1904 and days < _FALSE_LEAP_DAY:
        start += timedelta(1)
    count, rest = divmod(round(days * _DAY, 3 if "s.0" in letters else 0), _DAY)
    date = (start + timedelta(count)).date().isoformat()
    if has_time:
        return f"{date} {_clock(rest, letters)}"
    if "d" in letters or "y" not in letters:
        return date
    return date[:7] if "m" in letters else date[:4]


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, then a locale
        return token[2:-1].partition("-")[0]
    if len(token) > 1:
        return {'"': token[1:-1], "\\": token[1]}.get(token[0], "")
    return "" if token in ",@" else token


def _filled(pattern: list[str], digits: str) -> str:
    """A pattern such as 000-0000 takes the digits from the right."""
    parts = []
    for token in reversed(pattern):
        if token in _DIGITS:
            parts.append(digits[-1:] or ("0" if token == "0" else ""))
            digits = digits[:-1]
        elif _literal(token) != ",":
            parts.append(_literal(token))
    return digits + "".join(reversed(parts))


def _rounded(general: str, pattern: list[str], power: int) -> str:
    point = pattern.index(".") if "." in pattern else len(pattern)
    decimals = [token for token in pattern[point:] if token in _DIGITS]
    value = Decimal(general).scaleb(power, _EXACT)
    value = value.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT)
    whole, _, fraction = f"{value:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return _filled(pattern[:point], whole) + (f".{fraction}" if fraction else "")


def _figure(general: str, clause: _Clause) -> str:
    tokens, letters = clause.tokens, clause.letters
    places = [i for i, token in enumerate(tokens) if token in _DIGITS or token.lower() == "general"]
    words = "".join(map(_literal, tokens)).replace("?", "").strip()
    if not places or (general == "0" and words.endswith("-")):  # an accountant's zero is a dash
        return words if words and "@" not in tokens else general
    first, last = places[0], places[-1]
    if tokens[first - 1 : first] == ["."]:
        first -= 1
    before, after = ("".join(map(_literal, part)) for part in (tokens[:first], tokens[last + 1 :]))
    after = after.removeprefix(".")
    is_fraction_or_power = re.search(r"e[+-]|[0#?]/", letters)
    if tokens[last] not in _DIGITS or is_fraction_or_power:
        figure = f"{float(general) * 100:.15g}" if "%" in letters else general
        return before + figure + after.lstrip("/123456789")
    scale = 3 * sum(map(len, re.findall(r"[0#?](,+)(?![0#?,])", letters)))
    if scale and not any(map(str.isalpha, after)):  # shown in thousands, with no unit to say so
        return before + general + after
    power = 2 * ("%" in letters) - scale
    return before + _rounded(general, tokens[first : last + 1], power) + after


def _clause_for(value: float, clauses: list[_Clause]) -> _Clause | None:
    for place, clause in enumerate(clauses[:3]):
        if clause.condition:
            holds = _TESTS[clause.condition[1]](value, float(clause.condition[2]))
        elif place == len(clauses[:3]) - 1:
            holds = True
        else:
            holds = value < 0 if place else value > 0 or (value == 0 and len(clauses) == 2)
        if holds:
            return clause
    return None


def shown(stored: str, code: str, is_1904: bool = False) -> str:
    """Format a stored number, but leave out separators of thousands, which many read as a point."""
    try:
        value = float(stored)
    except ValueError:
        return stored
    general = f"{value:.15g}"
    if code in ("", "General") or code.startswith(_GENERAL_IN_ASIA) or not isfinite(value):
        return general
    clause = _clause_for(value, _clauses(code))
    if clause is None:
        return general
    letters = clause.letters
    if re.search("[ydhsm]", letters) and not re.search("[0#?]", letters.partition("s.0")[0]):
        try:
            return _moment(value, letters, is_1904)
        except (OverflowError, ValueError):
            return general
    text = _figure(f"{abs(value):.15g}", clause).strip()
    is_for_negatives = value < 0 and clause is not _clause_for(-value, _clauses(code))
    has_sign = is_for_negatives and re.search("[-−(▲△]", text)  # else only a colour has it
    needs_sign = value < 0 and not has_sign and any(map(str.isdigit, text))
    return f"-{text}" if needs_sign else text
