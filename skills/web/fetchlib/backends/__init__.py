"""Ways to get any URL.

A backend is a module with `fetch(url, context) -> Source` and `check(context) -> Finding | None`,
and a row here. --via takes its choices from the rows. --via auto tries a site's reader, then the
services, then the others, each in the order of the rows.

A backend may have two more functions:
- `renew(url, held, context) -> Source` is called in place of `fetch` when the cache has a stale
  copy from this backend, so that it can ask whether the page has changed.
- `second_try(url, first, context) -> Source | None` is called when its HTML had no text.
"""

from __future__ import annotations

from collections.abc import Callable

from fetchlib.base.records import Request
from fetchlib.base.settings import FirecrawlServer, Settings
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import Failure, NeedsScripts


class Backend(NamedTuple):
    name: str
    label: str  # in a sentence
    is_automatic: Callable[[Settings], object] = lambda settings: True
    is_service: bool = False  # it runs scripts on another machine; no --header or --charset
    only_after: type[Failure] | None = None  # under --via auto, the failure that calls for it


BACKENDS = (
    Backend("firecrawl", "Firecrawl", lambda settings: settings.firecrawl(), is_service=True),
    Backend("direct", "the direct fetch"),
    Backend("browser", "the browser fetch", only_after=NeedsScripts),
    Backend("archive", "the archive fetch", is_automatic=lambda settings: False),
)


def is_cloud(server: FirecrawlServer) -> bool:
    return server.base.host == "api.firecrawl.dev"


def may_ask_site(request: Request, settings: Settings) -> bool:
    """--via firecrawl with Firecrawl's cloud keeps this machine unknown to the site."""
    server = settings.firecrawl() if request.via == "firecrawl" else None
    return not (server and is_cloud(server))


def is_setting(fragment: str) -> bool:
    """Tell a fragment that may choose what is shown, as `#version=2` does, from a place's name."""
    return "=" in fragment and not fragment.startswith(":~:")  # `#:~:text=` only highlights
