"""The figures and dates of a text, each in every way that it can be read.

A *reading* is a plain string. `1.000` has the readings "1.000" and "1000". `3 May 2024` has
"2024/5/3", with 0 for a part that is not given. A figure holds if the page has any of its readings.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from fetchlib.base.typed import NamedTuple
from fetchlib.research.words import LETTER

_MONTH_NAMES = (
    "january jan januar janvier enero|february feb februar février febrero|march mar märz mars "
    "marzo|april apr avril abril|may mai mayo|june jun juni juin junio|july jul juli juillet "
    "julio|august aug août agosto|september sep sept septembre septiembre"
    "|october oct oktober octobre octubre|november nov novembre noviembre"
    "|december dec dezember décembre diciembre"
)
_MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.split("|"), 1)
    for name in names.split()
}
# A month's name, but not the verb in "may 5 users log in".
_MONTH = rf"(?<![^\W\d])(?P<month>(?!may\s\d\d?\b(?!,))(?i:{'|'.join(_MONTHS)}))\b\.?"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_DAY = r"(?P<day>[0-3]?\d)(?![\d%]|[.,:]\d)(?:st|nd|rd|th|er)?"
_NO_DIGIT_BEFORE = r"(?<![\d.,])"
# The fuller forms first. A date is blanked once it is read.
_DATES = (
    # 2024-05-03; 2024년 5월 3일; 03/05/2024, in either order
    rf"{_NO_DIGIT_BEFORE}{_YEAR}(?P<mark>[-/.]) ?(?P<month>[01]?\d)(?P=mark) ?{_DAY}",
    rf"{_NO_DIGIT_BEFORE}(?:{_YEAR} ?[년年] ?)?(?P<month>[01]?\d) ?[월月](?: ?{_DAY} ?[일日])?",
    rf"{_NO_DIGIT_BEFORE}(?P<day>[0-3]?\d)(?P<mark>[-/.])(?P<either>[0-3]?\d)(?P=mark){_YEAR}",
    # May 3, 2024; 3rd of May 2024; May 2024; May 3
    rf"{_MONTH}\s{_DAY},?\s{_YEAR}",
    rf"{_NO_DIGIT_BEFORE}{_DAY}\.?[\s-](?:of |de )?(?!may\b){_MONTH}(?:,?[\s-](?:de )?{_YEAR})?",
    rf"{_MONTH},?\s(?:of |de )?{_YEAR}",
    rf"{_MONTH}\s{_DAY}",
)
# 3. toukokuuta 2024
_FOREIGN_DATE = rf"\b(?P<day>[0-3]?\d)\.?\s(?:de )?[^\W\d]{{3,12}}\s(?:de )?{_YEAR}"

_SCALES = {
    **dict.fromkeys(["k", "K", "thousand", "천", "千"], 10**3),
    **dict.fromkeys(["만", "万", "萬"], 10**4),
    **dict.fromkeys(["M", "million", "백만"], 10**6),
    "천만": 10**7,
    **dict.fromkeys(["억", "億", "亿"], 10**8),
    **dict.fromkeys(["B", "bn", "billion"], 10**9),
    **dict.fromkeys(["trillion", "조"], 10**12),
}
_NUMBER = r"""(?x)
    (?P<digits> (?<![\d.,]) [1-9]\d{0,2} (?:[ '’]\d{3}){1,9} (?!\d) (?:[.,]\d+)?   # 1 000 000,5
              | (?:(?<![\w.])\.)? \d+ (?:[.,:]\d+)* )                              # .5, 1,000, 9:30
    (?P<scale> [kKMB]\b | bn\b | \s(?i:thousand|[mb]illion|trillion)
             | [백천]?만 | [천억조千万萬億亿] )?
"""
_LONGEST_NUMBER = 40  # characters
_SMALL_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_IN_WORDS = {
    **{word: number for number, word in enumerate(_SMALL_WORDS)},
    **{word: 10 * number for number, word in enumerate(_TENS, 2)},
    **dict.fromkeys(["a", "once", "single"], 1),
    "twice": 2,
    "dozen": 12,
}
_MULTIPLES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SPELT_OUT = (
    rf"(?i)\b({'|'.join(_IN_WORDS)})(?:-({'|'.join(_SMALL_WORDS)}))?"
    rf"(?:\s({'|'.join(_MULTIPLES)}))?\b"
)


class Figure(NamedTuple):
    start: int
    end: int
    readings: frozenset[str]  # two figures are the same if they share one


def _date(year: object, month: object, day: object) -> str:
    return "/".join(str(int(str(part or 0))) for part in (year, month, day))


def _date_readings(match: re.Match[str]) -> set[str]:
    parts = match.groupdict()
    year, day = parts.get("year"), parts.get("day")
    if "either" in parts:
        return {_date(year, parts["either"], day), _date(year, day, parts["either"])}
    month = parts["month"]
    return {_date(year, month if month.isdigit() else _MONTHS.get(month.casefold()), day)}


def _dates(text: str) -> tuple[list[Figure], str]:
    """Return the dates in the text, and the text with them blanked."""
    found = []

    def take(match: re.Match[str]) -> str:
        found.append(Figure(*match.span(), frozenset(_date_readings(match))))
        return " " * len(match[0])

    for pattern in _DATES:
        text = re.sub(pattern, take, text)
    return found, text


def _values(digits: str) -> set[str]:
    """`1.000` is a thousand in German, and `3,5` is three and a half."""
    digits = re.sub("[ '’]", "", digits)
    if not digits.isascii():
        digits = re.sub(r"\d", lambda digit: str(int(digit[0])), digits)
    values = set()
    for group, point in (",.", ".,"):
        grouped = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
        if re.fullmatch(rf"(?:{grouped}|\d*)(?:[{point}]\d+)?", digits):
            whole, _, fraction = digits.replace(group, "").partition(point)
            values.add(f"{whole.lstrip('0') or 0}.{fraction}".removesuffix("."))
    return values or {digits.lstrip("0")}


def _readings(match: re.Match[str]) -> set[str]:
    if len(match["digits"]) > _LONGEST_NUMBER:
        return {match["digits"]}
    values, scale = _values(match["digits"]), (match["scale"] or "").strip()
    if scale:
        factor = _SCALES.get(scale) or _SCALES.get(scale.lower(), 1)
        amounts = [Decimal(value) for value in values if re.fullmatch(r"\d+(?:\.\d+)?", value)]
        scaled = {f"{(amount * factor).normalize():f}" for amount in amounts}
        return scaled | _with_unit(values, scale)
    is_price = match.string[max(match.start() - 1, 0) : match.start()] in tuple("$€£")
    zeros = r"\.0+$|(?<=\.\d)0$" if is_price else r"\.00?$"  # but version 3.10 is not 3.1
    return values | {re.sub(zeros, "", value) for value in values}


def _with_unit(values: set[str], unit: str) -> set[str]:
    """Return readings such as "64k", by which `64K` is found in `64 kB`."""
    return {value + unit[:1].lower() for value in values}


def stated_in(claim: str) -> list[Figure]:
    """Return a claim's figures and dates. Digits in a name, as in `UTF-8`, are none."""
    found, rest = _dates(claim)
    for match in re.finditer(_NUMBER, rest):
        lead = rest[max(match.start() - 3, 0) : match.start()]
        if not re.search(rf"(?:{LETTER}-?|_)\Z", lead) or re.search(r"\bv\Z", lead):
            found.append(Figure(*match.span(), frozenset(_readings(match))))
    return sorted(found)


def _implied_by_number(match: re.Match[str]) -> Iterator[str]:
    digits = match["digits"]
    if len(digits) > _LONGEST_NUMBER:
        return
    unit = match.string[match.end("digits") : match.end("digits") + 2].strip()
    if unit[:1] in tuple("kKmMbB"):
        yield from _with_unit(_values(digits), unit)
    if digits.count(".") > 1:  # version 3.35.0 is a 3.35
        yield ".".join(digits.split(".")[:2])
    if " " in digits and " 0" not in digits:  # they may be the cells of a row
        yield from digits.split()


def _implied_by_dates(text: str, years: set[str]) -> Iterator[str]:
    for figure in _dates(text)[0]:
        for year, month, day in (reading.split("/") for reading in figure.readings):
            possible_years = years if year == "0" else {year}  # a page need not repeat its year
            for known in possible_years:
                yield from (_date(known, month, day), _date(known, month, 0))
            yield from (_date(0, month, day), _date(0, month, 0), year)
    for match in re.finditer(_FOREIGN_DATE, text):
        if not _dates(match[0])[0]:  # its month is in a language that is not listed
            for number in range(1, 13):
                yield from (_date(match["year"], number, day) for day in (match["day"], 0))


def held_by(text: str) -> set[str]:
    """Return every reading that a page's plain text bears out."""
    held: set[str] = set()
    for match in re.finditer(_NUMBER, text):
        held.update(_readings(match), _implied_by_number(match))
    for tens, ones, multiple in set(re.findall(_SPELT_OUT, text)):
        number = _IN_WORDS.get(tens.lower(), 0) + _IN_WORDS.get(ones.lower(), 0)
        if multiple or tens.lower() != "a":
            held.add(str(number * _MULTIPLES.get(multiple.lower(), 1)))
    years = {value for value in held if re.fullmatch(r"(?:19|20)\d\d", value)}
    return held | set(_implied_by_dates(text, years))
