"""Ask the extractor what a page is, before its scripts run and while they do."""

from __future__ import annotations

from fetchlib.errors import Failure
from fetchlib.extract import extract


def main_text(html: str, url: str) -> str | Failure:
    """Or why the page has none."""
    try:
        return extract(html, url, links=False).text
    except Failure as failure:
        return failure
