"""The part of the stub that answers as Firecrawl does."""

import json
from urllib.parse import urlsplit

SCRAPE_KEYS = {"url", "formats", "onlyMainContent", "timeout"}
SEARCH_KEYS = {"query", "limit", "tbs", "timeout"}
FIRECRAWL_KEYS = {
    "v1/scrape": SCRAPE_KEYS,
    "v2/scrape": SCRAPE_KEYS | {"maxAge"},
    "v1/search": SEARCH_KEYS,
    "v2/search": SEARCH_KEYS | {"country"},
}


def objection_to(endpoint, fields):
    if endpoint not in FIRECRAWL_KEYS or "search_queries" in fields:  # Parallel has /v1/search too
        return None
    unknown = set(fields) - FIRECRAWL_KEYS[endpoint]
    if unknown:
        return f"Unrecognized keys {sorted(unknown)}"
    if endpoint.endswith("scrape"):
        if "." not in urlsplit(fields.get("url", "")).netloc.rpartition("@")[2]:
            return "URL must have a valid top-level domain"
        if (
            type(fields["timeout"]) is not int
            or not 1000 <= fields["timeout"] <= 300_000
            or fields["timeout"] == 30_000
        ):
            return "bad timeout"
    return None


def reply(exchange, path, folder, fields):
    """The status, headers and body for a POST, or None to let the route in `folder` answer."""
    objection = objection_to("/".join(path.split("/")[-2:]), fields)
    if objection:
        refusal = {"success": False, "code": "BAD_REQUEST", "error": objection}
        return 400, {}, json.dumps(refusal).encode()
    return None
