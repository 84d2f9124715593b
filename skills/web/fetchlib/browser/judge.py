"""Ask the extractor what a page is, before its scripts run and while they do."""

from __future__ import annotations

from fetchlib.errors import Failure, StandIn
from fetchlib.extract import extract


def objection(html: str, url: str) -> Failure | None:
    """None for a page that has content."""
    try:
        extract(html, url)
    except Failure as failure:
        return failure
    return None


def refuse_wall(html: str, url: str) -> None:
    """The browser is for shells. The scripts of a bot wall or a login page are never run."""
    failure = objection(html, url)
    if isinstance(failure, StandIn):
        raise failure
