"""Ways to get any URL.

A backend is a module with `fetch(url, context) -> Source` and `check(context) -> Finding | None`,
and a row here. The rows are in the order of --via auto, and --via takes its choices from them.
"""

from __future__ import annotations

from typing import NamedTuple

from fetchlib.errors import Failure, NeedsScripts


class Backend(NamedTuple):
    name: str
    only_after: type[Failure] | None = None  # under --via auto, the failure that calls for it
    is_automatic: bool = True


BACKENDS = (
    Backend("firecrawl"),
    Backend("direct"),
    Backend("browser", only_after=NeedsScripts),
    Backend("archive", is_automatic=False),
)
