"""Get a page through Firecrawl, which runs its scripts, and learn from the site what it omits.

A scrape has none of the site's headers, and a self-hosted server hides redirects: asked for /old,
it gives the page at /v2/guide/ and calls it /old. So after a scrape we ask the site once ourselves,
briefly. That answer, the "own copy", gives the true address and how long the page stays fresh. It
replaces the scrape where Firecrawl is known to do harm: for files, and for shadow roots. If the
site does not answer us, or answers with another page, the scrape stands alone.
"""

from __future__ import annotations

import re
import time
import zlib
from contextlib import suppress

from fetchlib.backends import direct, following, is_cloud, is_setting, may_ask_site
from fetchlib.backends.firecrawl import reply, service
from fetchlib.base import jobs, secrets, urls
from fetchlib.base.records import Finding, Form, Freshness, Source
from fetchlib.base.settings import FirecrawlServer
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.errors import REFUSED, Failure, HttpError
from fetchlib.markup.onward import rough_words
from fetchlib.net import guard
from fetchlib.net.addresses import resolve

_PATIENCE_FOR_PAGE = 2  # seconds that the own copy of a web page may take
_SHARE_FOR_FILE = 0.8  # of the time that is left, which the own copy of a file may take
_SAME_PAGE = 2 / 3  # share of the own copy's words that the scrape must have too
# A server of one's own takes any key, and one like `self-hosted` is also a word on pages.
_REAL_KEY = r"fc-|.{20}"
# Such as <a href="install">, whose target depends on the page's folder.
_RELATIVE_LINK = r'<a\s[^<>]{0,300}?href="(?![/#"]|[\w+.-]{1,20}:)'
_MAY_HAVE_MOVED = (
    "Firecrawl does not tell of redirects; if there was one, some links here are wrong"
)
_DECLARED_ROOT = r"(?i)<template\s[^<>]{0,200}shadowroot"
_ROOTS_MISSING = "Firecrawl left out the text of the page's shadow roots; --via direct reads it"


def _address_to_send(url: Url) -> str:
    """A fragment is sent only if it may choose what the page shows."""
    return url.address + (url.route or (f"#{url.fragment}" if is_setting(url.fragment) else ""))


def _refuse_private(url: Url, addresses: list[str], server: FirecrawlServer) -> None:
    if url.login:
        raise Failure(REFUSED, "a URL with credentials is not sent to it")
    address = _address_to_send(url)
    if secrets.masked_url(address) == address and guard.is_public(url.host, addresses):
        return
    if guard.PUBLIC in guard.kinds(server.base.host, resolve(server.base.host)):
        cause = "a private URL, or one with credentials, is not sent to a public server"
        raise Failure(REFUSED, cause)


def _digest(source: Source) -> str:
    """Sum up the words alone, since the tags of many pages have a new nonce each time."""
    words = " ".join(rough_words(source.text))
    return f"{len(words)} {zlib.crc32(words.encode(errors='replace'))}"


def _is_same_page(own: Source, scraped: Source) -> bool:
    """Scripts add words, but a wall that only we met has words that the scrape lacks."""
    own_words = set(rough_words(own.text))
    return len(own_words.intersection(rough_words(scraped.text))) >= len(own_words) * _SAME_PAGE


def _has_shadow_roots(own: Source) -> bool:
    return re.search(_DECLARED_ROOT, own.text) is not None


class _Visit:
    """One URL, and the pages and files that it points to."""

    def __init__(self, url: Url, context: Context, is_patient: bool = False) -> None:
        server = context.settings.firecrawl()
        assert server
        self._server = server
        self._context = context
        self._is_patient = is_patient
        self._is_forced = context.request.via == "firecrawl"
        self._chain = direct.start_chain(url, context)

    def own_copy(self, is_file: bool, held: Source | None = None) -> Source | None:
        context, url = self._context, self._chain.url
        if not may_ask_site(context.request, context.settings):
            return None
        seconds = (context.request.deadline - time.monotonic()) * _SHARE_FOR_FILE
        if not is_file:
            seconds = min(seconds, _PATIENCE_FOR_PAGE)
        deadline = time.monotonic() + seconds
        try:
            return jobs.run_one(lambda: direct.fetch_once(url, context, held), deadline)
        except Failure as failure:
            if failure.code == REFUSED:  # Firecrawl may have followed it to a private address
                raise
            return None

    def _judge_host(self) -> list[str]:
        host = self._chain.url.host
        addresses = resolve(host)
        self._context.guard.check(host, addresses)
        self._chain.hops.append((host, addresses))
        return addresses

    def _masked(self, text: str) -> str:
        """Remove our key. The URL's secrets are removed at the end of the visit."""
        key = self._server.key if re.match(_REAL_KEY, self._server.key) else ""
        return secrets.masked_text(text, [], [("key", key)])

    def _scraped(self) -> Source:
        chain, asked = self._chain, self._chain.url
        _refuse_private(asked, self._judge_host(), self._server)
        address = _address_to_send(asked)
        data = service.scrape(address, self._server, self._context, self._is_patient)
        final = asked
        with suppress(Failure):
            final = urls.parse(reply.first(data["metadata"], "url"))
        if final.address != asked.address:
            chain.follow(final.address)
            self._judge_host()
        try:
            source = reply.source_of(data, chain.final_url, self._context.request)
        except HttpError as error:
            error.quoted = chain.masked(self._masked(error.quoted))
            raise
        text = self._masked(source.text)
        return source._replace(
            text=text,
            title=self._masked(source.title),
            notes=source.notes if text == source.text else (*source.notes, secrets.MASK_NOTE),
            final_url=self._masked(chain.final_url) + secrets.masked_url(chain.url.route),
            hops=tuple(chain.hops),
            may_store=not any(url.has_credentials for url in chain.visited),
        )

    def _with_facts_of(self, own: Source, scraped: Source) -> Source:
        chain = self._chain
        if own.final_url != chain.final_url and not is_cloud(self._server):
            chain.follow(own.final_url)
            route = secrets.masked_url(chain.url.route)
            scraped = scraped._replace(final_url=own.final_url + route)
        if _has_shadow_roots(own):
            scraped = scraped._replace(notes=(*scraped.notes, _ROOTS_MISSING))
        return scraped._replace(
            hops=scraped.hops + own.hops,
            may_store=scraped.may_store and secrets.MASK not in own.final_url,
            next_page=own.next_page,
            frames=own.frames,
            freshness=own.freshness._replace(digest=_digest(own)),
        )

    def _alone(self, scraped: Source, has_moved: bool) -> Source:
        """Return the scrape with what must be assumed where the site told us nothing."""
        if scraped.is_file:
            return scraped._replace(freshness=Freshness(lifetime=0))
        knows_address = has_moved or is_cloud(self._server) or "<base " in scraped.text
        if knows_address or not re.search(_RELATIVE_LINK, scraped.text):
            return scraped
        return scraped._replace(notes=(*scraped.notes, _MAY_HAVE_MOVED))

    def page(self) -> Source:
        asked = self._chain.url
        scraped = self._scraped()
        if scraped.form != Form.HTML and not scraped.is_file:  # Firecrawl's own Markdown
            return scraped
        has_moved = self._chain.url.address != asked.address
        own = self.own_copy(scraped.is_file)
        if not own:
            return self._alone(scraped, has_moved)
        is_data = own.form not in (Form.HTML, Form.TEXT)  # mislabelled, or an explorer's spec
        is_same = _is_same_page(own, scraped)
        is_better = is_data or (is_same and (own.form != Form.HTML or _has_shadow_roots(own)))
        if is_better and not self._is_forced:
            return own
        return self._with_facts_of(own, scraped) if is_same else self._alone(scraped, has_moved)

    def file(self) -> Source:
        own = None if self._is_forced else self.own_copy(is_file=True)
        return own or self._alone(self._scraped(), has_moved=True)

    def read(self) -> Source:
        return following.to_the_page(self._chain, lambda: (self.page(), None), self.file)


def fetch(url: Url, context: Context) -> Source:
    return _Visit(url, context).read()


def renew(url: Url, held: Source, context: Context) -> Source:
    """Pay for another scrape only if the site's own words have changed, or it does not say."""
    if held.freshness.digest:
        own = _Visit(url, context).own_copy(held.is_file, held)
        if own and own.final_url.partition("#")[0] == held.final_url.partition("#")[0]:
            is_not_modified = own.via == held.via  # after a 304, `held` itself comes back
            if is_not_modified or _digest(own) == held.freshness.digest:
                return held
    return fetch(url, context)


def second_try(url: Url, first: Source, context: Context) -> Source | None:
    """Give the page's scripts more time."""
    if first.via == "firecrawl" and "<script" in first.text:
        return _Visit(url, context, is_patient=True).read()
    return None


def check(context: Context) -> Finding:
    server = context.settings.firecrawl()
    if server is None:
        return Finding(True, "not configured, so pages are fetched directly")
    where = f"{server.base.shown} ({context.settings.source(server.setting)})"
    if context.request.via not in ("auto", "firecrawl"):
        return Finding(True, f"{where} is configured, but --via {context.request.via} skips it")
    return service.check(server, context, where)
