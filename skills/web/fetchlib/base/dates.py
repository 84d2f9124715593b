"""Dates as pages and servers write them."""

from __future__ import annotations

import re
import time

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = r"""(?x) (?<!\d) ([12]\d{3})
    (?: [-./년年] [ ]? (\d\d?) [-./월月] [ ]? (\d\d?)  # 2024-3-5, 2024년 3월 5일
      | (\d\d) (\d\d) )                              # 20240305
"""
_ANY_MONTH = "|".join(MONTHS)
_NAMED_MONTH = rf"""(?x)
    (?: (\d\d?) \w* [ ])?                    # the day, in 5th march 2024
    ({_ANY_MONTH}) \w* \.? ,? [ ]
    (?: (\d\d?) \w* ,? [ ])?                 # or in mar. 5, 2024
    (\d{{4}})
"""


def _year_month_day(text: str) -> tuple[int, int, int]:
    if text[4:5] == text[7:8] == "-" and text[:10].replace("-", "", 2).isdecimal():
        return int(text[:4]), int(text[5:7]), int(text[8:10] or 0)  # spares compiling a pattern
    numeric = re.search(_YEAR_FIRST, text)
    if numeric:
        year, month, day = (int(part) for part in numeric.groups() if part)
        return year, month, day
    named = re.search(_NAMED_MONTH, text)
    if named:
        return int(named[4]), MONTHS.index(named[2]) + 1, int(named[1] or named[3] or 0)
    return 0, 0, 0


def iso_date(text: str) -> str:
    """YYYY-MM-DD, or "" for a form such as 01/02/2024 that can be read two ways."""
    if not any(map(str.isdigit, text[:80])):
        return ""
    year, month, day = _year_month_day(text[:80].lower())
    is_real = year >= 1000 and 1 <= month <= 12 and 1 <= day <= 31
    return f"{year}-{month:02}-{day:02}" if is_real else ""


def day_of(unix_time: float) -> str:
    try:
        return time.strftime("%Y-%m-%d", time.gmtime(unix_time))
    except (ValueError, OverflowError, OSError):
        return ""


def retry_after(headers: dict[str, str]) -> float | None:
    """The seconds that a server asks us to wait, if it says."""
    value = headers.get("retry-after", "")
    if not value:
        return None
    if re.fullmatch(r"[0-9]{1,9}", value):
        return int(value)
    from email.utils import mktime_tz, parsedate_tz

    try:
        date = parsedate_tz(value)
        return max(mktime_tz(date) - time.time(), 0) if date else None
    except (ValueError, OverflowError, IndexError):
        return None
