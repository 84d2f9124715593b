"""Say what a crawl read, what it skipped and why it stopped, in our own words only."""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.crawl.walk import MAX_TEXT, Crawl, Limit

_CAUSES_SHOWN = 2
_ENDINGS = {
    Limit.REQUESTS: "redirects and failures used up the requests",
    Limit.TEXT: f"stopped at the limit of {MAX_TEXT:,} characters",
    Limit.DEADLINE: "stopped at the deadline, which --timeout sets",
    Limit.RATE: "stopped because the site answered HTTP 429, so wait before asking it again",
}


def _skipped(crawl: Crawl) -> Iterator[str]:
    if crawl.failures:
        causes = "; ".join(cause for cause, _ in crawl.failures.most_common(_CAUSES_SHOWN))
        yield f"{sum(crawl.failures.values())} gave no text ({causes})"
    if crawl.forbidden:
        yield f"robots.txt forbids {crawl.forbidden:,} more"
    if crawl.led_out:
        yield f"{crawl.led_out:,} redirected out of the folder, so crawl from higher up for those"
    if unsafe := len(crawl.frontier.passed_over) + crawl.led_to_action:
        yield f"links skipped for a secret, an action or a loop: {unsafe:,}"
    if crawl.indexes.unread and crawl.ended_by != Limit.RATE:
        yield f"sitemaps or indexes not read in full: {crawl.indexes.unread:,}"


def account_of(crawl: Crawl, could_read_more: bool) -> str:
    """Return one line. `could_read_more` says that a larger --max-pages would be accepted."""
    read = "read 1 page" if crawl.read == 1 else f"read {crawl.read:,} pages"
    if crawl.indexes.used:
        read += f", chosen with the site's {' and '.join(crawl.indexes.used)}"
    facts = list(_skipped(crawl))
    if crawl.ended_by in _ENDINGS:
        facts.append(_ENDINGS[crawl.ended_by])
    rest = [f"at least {crawl.unread:,} more were not read"] if crawl.unread else []
    if crawl.ended_by == Limit.PAGES and could_read_more:
        rest.append("--max-pages N reads more")
    if rest:
        facts.append(", and ".join(rest))
    if not (facts or crawl.ended_by):
        facts.append("no other page under the URL's folder was found")
    return "; ".join([read, *facts])
