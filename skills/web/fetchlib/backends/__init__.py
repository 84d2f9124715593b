"""Ways to get any URL.

A backend is a module with `fetch(url, context) -> Source` and `check(context) -> Finding | None`,
and a row here. --via takes its choices from the rows. --via auto tries the services, then a site's
reader, then the others, each in the order of the rows.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from fetchlib.base.settings import Settings
from fetchlib.errors import Failure, NeedsScripts


class Backend(NamedTuple):
    name: str
    label: str  # in a sentence
    is_automatic: Callable[[Settings], object] = lambda settings: True
    is_service: bool = False  # it extracts the text itself, and takes no --header or --charset
    only_after: type[Failure] | None = None  # under --via auto, the failure that calls for it


BACKENDS = (
    Backend("firecrawl", "Firecrawl", lambda settings: settings.firecrawl(), is_service=True),
    Backend("direct", "the direct fetch"),
    Backend("browser", "the browser fetch", only_after=NeedsScripts),
    Backend("archive", "the archive fetch", is_automatic=lambda settings: False),
)
