"""How long a response may be used without asking again, after RFC 9111.

The server's own word comes first: `Cache-Control: max-age=60` gives a minute, and `no-cache` gives
nothing. Without it, a page last modified 50 minutes ago gets a tenth of that, 5 minutes. Where the
server says nothing at all, the caller's default holds. The cache sets the upper bound.
"""

from __future__ import annotations

import time
from collections.abc import Mapping

from fetchlib.base.dates import MONTHS
from fetchlib.base.records import Freshness

_SHARE_OF_AGE = 0.1  # of the time since Last-Modified
_LONGEST_NUMBER = 10  # digits


def _seconds_since_1970(http_date: str) -> float | None:
    """Read a date such as `Sun, 06 Nov 1994 08:49:37 GMT`; email.utils is slow to load."""
    try:
        _, day, month, year, clock, *_ = http_date.lower().replace("-", " ").split()
        hour, minute, second = map(int, clock.split(":"))
        date = int(year), MONTHS.index(month) + 1, int(day)
        return time.mktime((*date, hour, minute, second, 0, 0, 0)) - time.timezone
    except (ValueError, OverflowError):
        return None


def _whole_seconds(value: str) -> int:
    """Return 0 for anything that is no plain number."""
    digits = value.strip('"')
    return int(digits[:_LONGEST_NUMBER]) if digits.isdecimal() else 0


def _stated_lifetime(headers: Mapping[str, str], sent_at: float) -> float | None:
    control = headers.get("cache-control") or headers.get("pragma", "")
    directives = control.lower().replace(",", " ").split()
    if "no-cache" in directives or "no-store" in directives or headers.get("vary") == "*":
        return 0
    for directive in directives:
        if directive.startswith("max-age="):
            return _whole_seconds(directive.removeprefix("max-age="))
    if "expires" in headers:
        expires = _seconds_since_1970(headers["expires"])
        return 0 if expires is None else expires - sent_at  # `Expires: 0` means the past
    return None


def freshness_of(headers: Mapping[str, str], default_lifetime: float | None) -> Freshness:
    sent_at = _seconds_since_1970(headers.get("date", "")) or time.time()
    last_modified = headers.get("last-modified", "")
    modified_at = _seconds_since_1970(last_modified)
    lifetime = _stated_lifetime(headers, sent_at)
    if lifetime is None and modified_at is not None:
        lifetime = (sent_at - modified_at) * _SHARE_OF_AGE
    if lifetime is None:
        lifetime = default_lifetime
    else:
        lifetime = max(lifetime - _whole_seconds(headers.get("age", "")), 0)
    if modified_at is None or sent_at - modified_at < 1:
        last_modified = ""  # a log may gain a line within the same second, and keep this date
    return Freshness(lifetime, headers.get("etag", ""), last_modified)


def after_304(held: Freshness, headers: Mapping[str, str]) -> Freshness:
    """A 304 need not repeat the rules that came with the page, and they then still hold."""
    if "cache-control" in headers or "expires" in headers:
        return held._replace(lifetime=freshness_of(headers, held.lifetime).lifetime)
    return held


def conditions(held: Freshness) -> tuple[tuple[str, str], ...]:
    """Return the headers that ask for a page only if it has changed."""
    headers = (("If-None-Match", held.etag), ("If-Modified-Since", held.last_modified))
    return tuple((name, value) for name, value in headers if value and _can_be_sent(value))


def _can_be_sent(value: str) -> bool:
    return value.isascii() and value.isprintable()
