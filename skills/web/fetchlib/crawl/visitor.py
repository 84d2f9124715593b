"""A crawl's requests: counted, allowed by robots.txt, and none after a 429.

The rules are kept where a request leaves, so that they hold for redirects and retries too.
"""

from __future__ import annotations

import copy
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from fetchlib import pipeline
from fetchlib.backends import direct
from fetchlib.base import jobs
from fetchlib.base.records import Form, Request, Source
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.cache import CachedPage
from fetchlib.context import Context
from fetchlib.crawl import indexes, robots
from fetchlib.crawl.indexes import Generator, generator_of
from fetchlib.crawl.robots import Robots
from fetchlib.crawl.scope import Scope, page_key
from fetchlib.errors import UNAVAILABLE, UNREADABLE, Failure, HttpError
from fetchlib.net.client import Message, Network
from fetchlib.net.redirects import with_retries
from fetchlib.net.response import Response
from fetchlib.pipeline import Page
from fetchlib.text.document import Document, of_text

_ALONE = "Without --crawl, the page alone can be fetched."
_TOO_MANY_REQUESTS = 429
_LEAST_PATIENCE = 15  # seconds for one page
_PAGE_SHARE = 1 / 3  # of the timeout, for one page
_FILE_SHARE = 1 / 4  # of the timeout, for an index


class Forbidden(Failure):
    def __init__(self) -> None:
        super().__init__(UNAVAILABLE, "the site's robots.txt forbids crawling this URL", _ALONE)


class Elsewhere(Failure):
    def __init__(self) -> None:
        super().__init__(UNAVAILABLE, "redirected out of the folder", _ALONE)


class Acts(Failure):
    def __init__(self) -> None:
        super().__init__(UNAVAILABLE, "redirected to a link that acts", _ALONE)


class Stopped(Failure):
    """No more requests may be sent."""


class Visit(NamedTuple):
    page: Page
    generator: Generator
    unreadable: Failure | None  # why it has links and no text


class _Allowance:
    """The requests that a crawl may still send."""

    def __init__(self, most: int) -> None:
        self.left = most
        self.is_rate_limited = False
        self.places = threading.Semaphore(jobs.PER_HOST)  # for requests under way
        self._lock = threading.Lock()

    def check_rate(self) -> None:
        if self.is_rate_limited:
            cause = "the site answered HTTP 429 Too Many Requests"
            raise Stopped(UNAVAILABLE, cause, "Try later, or another source.")

    def spend(self) -> None:
        self.check_rate()
        with self._lock:
            if self.left <= 0:
                raise Stopped(UNAVAILABLE, "redirects used up the crawl's requests", _ALONE)
            self.left -= 1


class _Gate(Network):
    """The run's network, with each request first admitted and counted."""

    def __init__(
        self, context: Context, allowance: _Allowance, admit: Callable[[Url], None]
    ) -> None:
        super().__init__(context.settings)
        self._shared = context.network  # which has loaded the certificates once
        self._allowance = allowance
        self._admit = admit

    @contextmanager
    def exchange(
        self, message: Message, addresses: Sequence[str], deadline: float
    ) -> Iterator[Response]:
        self._admit(message.url)
        with self._allowance.places:
            self._allowance.spend()
            with self._shared.exchange(message, addresses, deadline) as response:
                if response.status == _TOO_MANY_REQUESTS:
                    self._allowance.is_rate_limited = True
                    self._allowance.check_rate()
                yield response


def _links_alone(source: Source, request: Request) -> Document:
    """Return a document of links and no text, since a page of menus still leads on."""
    document = of_text("", Form.HTML)
    with suppress(Failure):
        return document._replace(links=pipeline.convert(source, request._replace(full=True)).links)
    return document


class Visitor:
    def __init__(self, context: Context, asked: Url, most_requests: int) -> None:
        self._context = context
        self._asked = asked
        self._robots: dict[str, Robots] = {}
        self.allowance = _Allowance(most_requests)
        self.wants_links = True

    def _context_for(self, url: Url, admit: Callable[[Url], None], seconds: float) -> Context:
        """Return a context behind the gate. The user's headers stay with the origin asked for."""
        request = self._context.request
        context = copy.copy(self._context)
        context.network = _Gate(self._context, self.allowance, admit)
        context.request = request._replace(
            via="direct",
            with_links=self.wants_links,
            deadline=min(request.deadline, time.monotonic() + seconds),
            headers=request.headers if url.origin == self._asked.origin else (),
        )
        return context

    def _file(self, url: Url, context: Context, most: int) -> str:
        """Return a file's text; "" where the site has none, which is cached too."""
        request, key = context.request, f"site file {url.address}"
        may_cache = not (request.headers or url.has_credentials)
        if may_cache and (cached := context.cached(key)):
            return cached.source.text
        if url.path == "/robots.txt":  # a crawl's first request; three more will soon run beside it
            network = self._context.network
            network.connect_ahead(url, context.guard, jobs.PER_HOST - 1, request.deadline)
        chain = direct.start_chain(url, context)
        try:
            with chain.open("*/*") as response:
                text = chain.masked(indexes.text_of(response.opening(most)))
        except HttpError as error:
            if error.status >= 500:
                raise
            text = ""
        if may_cache and chain.may_store:
            context.cache.keep_page(
                key, CachedPage(Source(Form.DATA, text, hops=tuple(chain.hops)), {})
            )
        return text

    def robots(self, url: Url) -> Robots:
        """A robots.txt that is absent allows all, and one that cannot be had forbids all."""
        if url.origin not in self._robots:
            place = url._replace(target="/robots.txt", fragment="")
            context = self._context_for(place, lambda _: None, self._context.request.timeout)
            read = partial(self._file, place, context, robots.MAX_SIZE)
            try:
                text = with_retries(read, context.request.deadline)
            except HttpError as error:
                cause = f"robots.txt gave {error.cause}, which forbids crawling"
                raise Failure(UNAVAILABLE, cause, f"Try later. {_ALONE}") from None
            self._robots[url.origin] = robots.parse(text)
        return self._robots[url.origin]

    def allows(self, url: Url) -> bool:
        return self.robots(url).allows(url.target)

    def _admit(self, scope: Scope | None, asked: Url, url: Url) -> None:
        """Raise unless `url`, which is `asked` or a redirect's target, may be requested."""
        if scope and not scope.holds(url):
            raise Elsewhere
        if scope and page_key(url) != page_key(asked) and scope.acts(url):
            raise Acts
        if not self.allows(url):
            raise Forbidden

    def files(self, wanted: Sequence[Url]) -> list[str | None]:
        """Return the text of each; None for one that cannot be had."""
        seconds = self._context.request.timeout * _FILE_SHARE
        texts: list[str | None] = [None] * len(wanted)
        if not wanted:
            return texts
        admit = partial(self._admit, Scope(wanted[0], "/"), wanted[0])
        context = self._context_for(wanted[0], admit, seconds)
        work = [("", partial(self._file, url, context, indexes.MAX_SIZE)) for url in wanted]
        for index, outcome in jobs.run_all(work, context.request.deadline):
            if not isinstance(outcome, Failure):
                texts[index] = outcome
        return texts

    def visit(self, url: Url, scope: Scope | None) -> Visit:
        """Read one page. Without a scope it is the first, whose redirects may lead anywhere."""
        unreadable = None

        def convert(source: Source, request: Request) -> Document:
            nonlocal unreadable
            try:
                return pipeline.convert(source, request)
            except Failure as failure:
                if source.form != Form.HTML or failure.code != UNREADABLE:
                    raise
                unreadable = failure.with_traceback(None)
                return _links_alone(source, request)

        timeout = self._context.request.timeout
        seconds = max(timeout * _PAGE_SHARE, _LEAST_PATIENCE) if scope else timeout
        admit = partial(self._admit, scope, url)
        admit(url)
        page = pipeline.read_with_source(url, self._context_for(url, admit, seconds), convert)
        admit(url.follow(page.source.final_url))  # a copy in the cache has passed no gate
        is_first_html = page.source.form == Form.HTML and not scope
        generator = generator_of(page.source.text) if is_first_html else Generator()
        return Visit(page.without_source_text(), generator, unreadable)
