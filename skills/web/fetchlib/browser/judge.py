"""Ask the extractor what a page is, before its scripts run and while they do."""

from __future__ import annotations

from contextlib import suppress

from fetchlib.errors import Failure, StandIn
from fetchlib.extract import extract

_SHORT = 3000  # characters of main text


def objection(html: str, url: str) -> Failure | None:
    """None for a page that has content."""
    try:
        extract(html, url)
    except Failure as failure:
        return failure
    return None


def is_short(html: str, url: str) -> bool:
    """Long pages often have a script that fails, and lose nothing by it."""
    with suppress(Failure):
        return len(extract(html, url, links=False).text) < _SHORT
    return True


def refuse_wall(html: str, url: str) -> None:
    """The browser is for shells. The scripts of a bot wall or a login page are never run."""
    failure = objection(html, url)
    if isinstance(failure, StandIn):
        raise failure
