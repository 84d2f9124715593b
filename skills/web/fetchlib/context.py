"""What the backends of one call share."""

from __future__ import annotations

from contextlib import ExitStack
from functools import cached_property

from fetchlib.base.records import Request
from fetchlib.base.settings import Settings
from fetchlib.base.typed import TYPE_CHECKING
from fetchlib.cache import Cache, CachedPage
from fetchlib.net.guard import Guard

if TYPE_CHECKING:
    from fetchlib.net.client import Network


class Context:
    def __init__(self, request: Request, settings: Settings) -> None:
        self.request = request
        self.settings = settings
        self.cache = Cache()
        self.at_exit = ExitStack()  # for what outlives one page, such as a browser
        try:
            self.guard = Guard(request.allow_private, settings.get("WEB_FETCH_ALLOW"))
        except ValueError:
            expected = "host names and networks without ports, such as wiki.lan,10.0.0.0/8"
            raise settings.invalid("WEB_FETCH_ALLOW", expected) from None

    def held(self, key: str) -> CachedPage | None:
        """Return the cache's copy, even if stale. Another call may have allowed more hosts."""
        if self.request.fresh:
            self.cache.forget(key)
        page = self.cache.page(key)
        for hop in page.source.hops if page else ():
            self.guard.check(*hop)
        return page

    def cached(self, key: str) -> CachedPage | None:
        page = self.held(key)
        return page if page and page.is_fresh else None

    @cached_property
    def network(self) -> Network:
        """Loaded late, since a cached page needs no socket."""
        from fetchlib.net.client import Network

        return Network(self.settings)
