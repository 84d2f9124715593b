"""Run a page's scripts in a local Chromium, and hand on what it then shows."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from urllib.parse import quote

from fetchlib.backends import direct
from fetchlib.backends.following import masked
from fetchlib.base.records import Finding, Form, Request, Source
from fetchlib.base.secrets import masked_url
from fetchlib.base.urls import Url
from fetchlib.browser import program, tab
from fetchlib.browser.devtools import DevTools
from fetchlib.browser.process import Chromium
from fetchlib.browser.relay import Relay
from fetchlib.browser.tab import Scrolling, Snapshot
from fetchlib.context import Context
from fetchlib.errors import UNREADABLE, Failure, NoBrowser
from fetchlib.markup import onward
from fetchlib.net.addresses import resolve

_STILL_BUSY = "the page was still busy when it was read, so parts may be missing"
_SCROLLING_NOTES = {
    Scrolling.UNFINISHED: "scrolling did not reach the page's end; a longer --timeout reads more",
    Scrolling.DROPS_ROWS: "a list keeps only the rows that are on screen, so the rest are missing",
}
_SCRIPT_FAILED = "parts may be missing, since a script of the page stopped with an error"
_WHERE_THEIR_TEXT_IS = (
    "and their text is not here; of an API's docs, read the OpenAPI file that --list-links shows"
)
_AHEAD = 3  # connections opened while the browser starts, for the page and its scripts
_running: dict[Context, Chromium] = {}
_starting = threading.Lock()


def _devtools(path: str, context: Context) -> DevTools:
    """One browser serves all pages of a call."""
    with _starting:
        if context not in _running:
            _running[context] = Chromium(path)
            context.at_exit.callback(_running[context].close)
        return _running[context].devtools


def _address(url: Url) -> str:
    fragment = quote(url.fragment, "/:?@!$&'()*+,;=[]~#", errors="replace")
    return f"{url.address}#{fragment}" if fragment else url.address


def _final_url(relay: Relay, snapshot: Snapshot) -> Url:
    """Scripts change the address without a request, but only within the origin."""
    with suppress(Failure):
        shown = relay.page.follow(snapshot.url)
        if shown.origin == relay.page.origin:
            return shown
    return relay.page


def _source(snapshot: Snapshot, relay: Relay, request: Request) -> Source:
    notes = relay.notes()
    if snapshot.is_cut_short:
        notes.append(_SCRIPT_FAILED)
    is_blank = snapshot.objection is not None and snapshot.objection.code == UNREADABLE
    if is_blank and not (request.full or request.raw):
        cause = "; ".join(["even in the browser, the page shows no text of its own", *notes])
        raise Failure(UNREADABLE, cause, "--full shows any menus; or try another source.")
    if snapshot.scrolling in _SCROLLING_NOTES:
        notes.append(_SCROLLING_NOTES[snapshot.scrolling])
    elif snapshot.was_busy:
        notes.append(_STILL_BUSY)
    if snapshot.folded:
        notes.append(f"{snapshot.folded} folded parts were not opened, {_WHERE_THEIR_TEXT_IS}")
    return Source(
        Form.HTML, snapshot.html, via="browser", notes=tuple(notes), may_store=not snapshot.was_busy
    )


def _rendered(url: Url, devtools: DevTools, context: Context) -> tuple[Source, Url]:
    """The page, and where it ended."""
    relay = Relay(url, context)
    with tab.opened(devtools, relay, context.request) as page:
        snapshot = page.render(_address(url))
        if snapshot and snapshot.objection and (pointer := onward.pointer(snapshot.html)):
            snapshot = page.render(_address(relay.page.follow(pointer.reference)))
        if isinstance(relay.instead, Failure):
            raise relay.instead
        if relay.instead:
            source, final = relay.instead._replace(via="direct"), relay.page._replace(fragment="")
        else:
            assert snapshot
            source, final = _source(snapshot, relay, context.request), _final_url(relay, snapshot)
        may_store = source.may_store and relay.may_store
        return source._replace(hops=tuple(relay.hops.copy().items()), may_store=may_store), final


def fetch(url: Url, context: Context) -> Source:
    context.guard.check(url.host, resolve(url.host))  # a refusal needs no browser
    devtools = _devtools(program.find(context.settings), context)
    context.network.connect_ahead(url, context.guard, _AHEAD, context.request.deadline)
    chain = direct.start_chain(url, context)
    with chain.masking_failures():
        source, final = _rendered(url, devtools, context)
    route = chain.masked(masked_url(final.route), in_prose=False)
    source = source._replace(final_url=chain.masked_address(final) + route, fetched_at=time.time())
    return masked(source, chain)


def check(context: Context) -> Finding:
    """It starts the browser, since one that is installed may still be unable to run here."""
    try:
        path = program.find(context.settings)
        with context.at_exit:
            about = _devtools(path, context).call(
                "", "Browser.getVersion", context.request.deadline
            )
    except NoBrowser as absent:
        return Finding(context.request.via != "browser", absent.cause, absent.remedy)
    except Failure as failure:
        return Finding(False, failure.cause, failure.remedy)
    detail = f"{path}, {about['product'].text}"
    return Finding(True, f"{detail}, as root without its sandbox" if program.is_root() else detail)
