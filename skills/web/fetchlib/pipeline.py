"""Where a page comes from: the cache, else Firecrawl, else a direct fetch."""

from __future__ import annotations

import time
import zlib
from argparse import Namespace
from typing import TYPE_CHECKING

from fetchlib.backends import direct
from fetchlib.base import jobs as parallel
from fetchlib.base.records import Source
from fetchlib.base.settings import Settings
from fetchlib.base.urls import Url
from fetchlib.cache import Cache
from fetchlib.errors import REFUSED, UNAVAILABLE, USAGE, Failure
from fetchlib.net import guard
from fetchlib.net.client import Network, TimedOut, resolve
from fetchlib.output.report import Result

if TYPE_CHECKING:
    from fetchlib.backends.firecrawl import Firecrawl

_FIRECRAWL_SHARE = 2 / 3


class Routes:
    def __init__(self, options: Namespace, settings: Settings, network: Network) -> None:
        self._options = options
        self.network = network
        self.cache = Cache()
        try:
            self.guard = guard.Guard(options.allow_private, settings.get("WEB_FETCH_ALLOW"))
        except ValueError:
            raise settings.invalid(
                "WEB_FETCH_ALLOW", "host names and networks without ports, such as wiki.lan,10.0.0.0/8"
            ) from None
        self.firecrawl: Firecrawl | None = None
        if (
            options.via != "direct"
            and not options.raw
            and settings.get("FIRECRAWL_API_URL", "WEBTOOLS_HOST", "FIRECRAWL_API_KEY")
        ):
            from fetchlib.backends import firecrawl

            self.firecrawl = firecrawl.Firecrawl(settings, network)
        elif options.via == "firecrawl":
            raise Failure(USAGE, "--via firecrawl needs FIRECRAWL_API_URL or FIRECRAWL_API_KEY", "Set one, or drop the flag.")

    def _key(self, url: Url) -> str:
        """A copy is found again only by a call that would have taken the same route."""
        options = self._options
        return f"{options.via} full={options.full} {url.address}" if self.firecrawl else f"direct {url.address}"

    def remember(self, url: Url, source: Source) -> None:
        """Called once the page has proved readable."""
        if source.may_store and not url.has_credentials and not self._options.raw:
            self.cache.keep_page(self._key(url), source)

    def fetch(self, url: Url, result: Result, deadline: float) -> Source:
        options = self._options
        if options.fresh:
            self.cache.forget(self._key(url))
        cached = None if options.fresh or options.raw or url.has_credentials else self.cache.page(self._key(url))
        if cached:
            for hop in cached.hops:
                self.guard.check(*hop)
            result.is_cached = True
            return cached
        if self.firecrawl:
            addresses = resolve(url.host)
            self.guard.check(url.host, addresses)
            try:
                return self._from_firecrawl(self.firecrawl, url, addresses, deadline)
            except Failure as failure:
                if options.via == "firecrawl":
                    remedy = failure.remedy or "Try --via direct."
                    raise Failure(failure.code, f"Firecrawl: {failure.cause}", remedy) from None
                result.fallback = failure.cause
        return direct.fetch(url, self.network, self.guard, deadline, options.raw)

    def _from_firecrawl(self, firecrawl: Firecrawl, url: Url, addresses: list[str], deadline: float) -> Source:
        from fetchlib.backends.firecrawl import AccountRefused

        options = self._options
        is_forced = options.via == "firecrawl"
        note_key = f"firecrawl {firecrawl.base.address} {zlib.crc32(firecrawl.key.encode()) % 9973}"
        trouble = "" if is_forced else self.cache.note(note_key)
        if trouble:
            raise Failure(UNAVAILABLE, f"passed over for five minutes after: {trouble}")
        if url.login:
            raise Failure(REFUSED, "a URL with credentials is not sent to it")
        if (url.has_credentials or guard.kinds(url.host, addresses) != {guard.PUBLIC}) and firecrawl.is_public():
            raise Failure(REFUSED, "a private URL, or one with credentials, is not sent to a public server")
        started = time.monotonic()
        limit = deadline if is_forced else started + (deadline - started) * _FIRECRAWL_SHARE
        try:
            source = parallel.run_one(
                lambda: firecrawl.scrape(url, (url.host, addresses), limit, options.full, options.fresh), limit
            )
        except (TimedOut, AccountRefused) as failure:
            cause = f"timed out, with no answer in {limit - started:.0f} s" if isinstance(failure, TimedOut) else failure.cause
            if isinstance(failure, AccountRefused) or limit - started > options.timeout / 3:  # it had a fair chance
                self.cache.keep_note(note_key, cause)
            raise Failure(UNAVAILABLE, cause, failure.remedy) from None
        for hop in source.hops[1:]:
            self.guard.check(*hop)
        return source
