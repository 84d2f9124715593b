"""One page in the browser: open it, wait until it is quiet, scroll it, and take what it shows.

A page never says that it is ready, so it is asked again and again what it has pending. A page that
fetches its rows and then sets a timer of 1 s is quiet 0.2 s after that timer has fired. It is then
scrolled, and if that brings more text, the waiting starts over.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import partial

from fetchlib.base import limits
from fetchlib.base.records import Request
from fetchlib.base.replies import Reply
from fetchlib.base.typed import NamedTuple
from fetchlib.browser import page_scripts
from fetchlib.browser.devtools import DevTools
from fetchlib.browser.relay import Relay, main_text
from fetchlib.browser.traffic import Traffic
from fetchlib.errors import ELSEWHERE, UNREADABLE, Failure, TimedOut

_QUIET = 0.2  # seconds without a request or a change of text
_QUIET_IF_BLANK = 2  # seconds; work that we cannot see, such as a worker's, may still fill it
_LONGEST_TIMER = 5.0  # seconds; a longer one is waited for only by a blank page
_IDLE_ROUNDS = 3  # a loop of timers is over after this many rounds without effect,
_IDLE_LOOP = 3  # and this many seconds
_LOOK_EVERY = 0.04  # seconds
_LOOK_EVERY_IF_BLANK = 0.2  # seconds
_PATIENCE = 0.25  # the share of --timeout for which a page that has content may stay busy
_RESERVE = 0.2  # the share of --timeout that is kept for taking the text
_LONGEST_RESERVE = 4  # seconds
_SURELY_CONTENT = 3000  # characters
_WINDOW = {"width": 1280, "height": 2000}  # pixels; tall, so that there is less to scroll


class Scrolling(Enum):
    """How far it got, in the words of page_scripts.SCROLL."""

    FINISHED = "finished"
    UNFINISHED = "unfinished"
    DROPS_ROWS = "drops rows"


class Snapshot(NamedTuple):
    html: str
    url: str
    objection: Failure | None  # why it is not yet a page to read
    folded: int = 0  # parts that only a click would fill
    is_cut_short: bool = False  # it has little text, and a script of it failed
    was_busy: bool = False
    scrolling: Scrolling = Scrolling.FINISHED


class _Activity(NamedTuple):
    calm_for: float = 0  # seconds
    timers: Sequence[float] = ()  # their delays
    loops: Sequence[float] = ()
    has_clock: bool = False
    is_scrolled: bool = False  # since its text last changed

    @property
    def is_quiet(self) -> bool:
        waits = [_LONGEST_TIMER for delay in self.timers if delay < _LONGEST_TIMER]
        loops = [delay for delay in self.loops if delay < _LONGEST_TIMER]
        waits += [max(delay * _IDLE_ROUNDS, _IDLE_LOOP) for delay in loops]
        return self.calm_for >= min(max(waits, default=_QUIET), _LONGEST_TIMER)

    def is_spent(self, time_left: float) -> bool:
        """Whether nothing is left that could fill a blank page in time."""
        awaits_timer = any(delay <= time_left for delay in self.timers)
        return self.is_quiet and self.calm_for >= _QUIET_IF_BLANK and not awaits_timer


def _seconds(milliseconds: Reply) -> float:
    return (milliseconds.number or 0) / 1000


class Tab:
    def __init__(
        self, devtools: DevTools, session: str, main_frame: str, relay: Relay, request: Request
    ) -> None:
        self._send = partial(devtools.send, session)
        self._call = partial(devtools.call, session)
        self._relay = relay
        self._request = request
        self._last_moment = request.deadline - min(request.timeout * _RESERVE, _LONGEST_RESERVE)
        self._traffic = Traffic(relay, main_frame, self._send)
        devtools.listeners[session] = self._on_event
        self._send("Inspector.enable")
        self._call("Page.enable", request.deadline)  # a renderer that is hurried here crashes
        self._send("Page.addScriptToEvaluateOnNewDocument", source=page_scripts.WATCH)
        self._send("Network.enable", maxTotalBufferSize=1, maxResourceBufferSize=1)
        self._send("Emulation.setFocusEmulationEnabled", enabled=True)
        self._call("Fetch.enable", request.deadline)

    def _on_event(self, name: str, event: Reply) -> None:
        if name == "Page.javascriptDialogOpening":
            self._send("Page.handleJavaScriptDialog", accept=event["type"].text == "beforeunload")
        elif name == "Inspector.targetCrashed":
            cause = "the page crashed the browser, or is over the limit of 1 GB of script memory"
            self._relay.instead = Failure(UNREADABLE, cause, ELSEWHERE)
            self._send("Page.navigate", url="about:blank")  # ends the calls that wait on it
        else:
            self._traffic.on_event(name, event)

    def _value(self, script: str, deadline: float) -> Reply:
        """Empty while one document gives way to the next."""
        options = {"expression": script, "returnByValue": True, "awaitPromise": True}
        reply = self._call("Runtime.evaluate", deadline, **options)
        return reply["result"]["value"]

    def _activity(self, deadline: float) -> _Activity:
        probe = self._value(page_scripts.PROBE, deadline)
        if not probe["isLoaded"].is_true:
            return _Activity()
        return _Activity(
            calm_for=min(_seconds(probe["unchangedFor"]), self._traffic.idle_for),
            timers=list(map(_seconds, probe["timers"].items)),
            loops=list(map(_seconds, probe["loops"].items)),
            has_clock=probe["hasClock"].is_true,
            is_scrolled=probe["isScrolled"].is_true,
        )

    def _add_closed_roots(self, deadline: float) -> None:
        """Only the protocol sees those that the HTML declares."""
        nodes = [self._call("DOM.getDocument", deadline, depth=-1, pierce=True)["root"]]
        self._send("DOM.disable")
        for node in nodes:
            nodes += [*node["children"].items, *node["shadowRoots"].items]
            nodes += filter(None, [node["contentDocument"]])
            if node["shadowRootType"].text == "closed":
                number = node["backendNodeId"].number
                root = self._call("DOM.resolveNode", deadline, backendNodeId=number)["object"]
                call = {"functionDeclaration": page_scripts.ADD_ROOT}
                self._send("Runtime.callFunctionOn", objectId=root["objectId"].text, **call)

    def _snapshot(self, deadline: float) -> Snapshot:
        if self._relay.declares_shadow_roots:
            self._add_closed_roots(deadline)
        taken = self._value(f"{page_scripts.SNAPSHOT}({limits.MAX_PAGE})", deadline)
        if taken["isTooLarge"].is_true:
            raise limits.over(limits.MAX_PAGE)
        html = taken["html"].text.encode(errors="replace").decode()  # JavaScript has half letters
        snapshot = Snapshot(html, taken["url"].text, None, taken["folded"].number or 0)
        if (taken["textSize"].number or 0) > _SURELY_CONTENT and not taken["errors"]:
            return snapshot
        text = main_text(html, self._relay.page.shown)
        is_short = isinstance(text, Failure) or len(text) < _SURELY_CONTENT
        return snapshot._replace(
            objection=text if isinstance(text, Failure) else None,
            is_cut_short=is_short and bool(taken["errors"]),  # a long page often has some
        )

    def _scroll(self, seconds: float) -> Scrolling:
        outcome = self._value(f"{page_scripts.SCROLL}({seconds * 1000})", self._last_moment).text
        return next((each for each in Scrolling if each.value == outcome), Scrolling.UNFINISHED)

    def _when_settled(self) -> Snapshot | None:
        patience = self._request.timeout * _PATIENCE
        patience_ends = time.monotonic() + patience
        scrolling = None
        while self._relay.instead is None:
            activity = self._activity(self._last_moment)
            now = time.monotonic()
            may_scroll = not activity.is_scrolled and scrolling is not Scrolling.DROPS_ROWS
            if now < patience_ends and not activity.is_quiet:
                time.sleep(_LOOK_EVERY)
                continue
            if now < patience_ends and may_scroll:
                scrolling = self._scroll(patience_ends - now)
                continue
            snapshot = self._snapshot(self._last_moment)
            if not snapshot.objection or activity.is_spent(self._last_moment - now):
                is_ready = activity.is_quiet and not may_scroll
                if scrolling is Scrolling.FINISHED and not is_ready:
                    scrolling = Scrolling.UNFINISHED
                return snapshot._replace(
                    was_busy=activity.has_clock or not is_ready,
                    scrolling=scrolling or Scrolling.FINISHED,
                )
            patience_ends = now + patience
            time.sleep(_LOOK_EVERY_IF_BLANK)
        return None

    def _by_force(self) -> Snapshot:
        """What the page shows now, though a script of its own may never end."""
        self._send("Emulation.setScriptExecutionDisabled", value=True)
        self._call("Runtime.terminateExecution", self._request.deadline)
        snapshot = self._snapshot(self._request.deadline)
        if snapshot.objection:
            raise TimedOut
        return snapshot._replace(was_busy=True)

    def render(self, address: str) -> Snapshot | None:
        """None if the relay has something instead."""
        arrival = self._call("Page.navigate", self._request.deadline, url=address)
        if self._relay.instead is None and (arrival["errorText"] or not arrival):
            raise Failure(UNREADABLE, "the browser would not open the page", "Try --via direct.")
        try:
            snapshot = self._when_settled()
        except TimedOut:
            snapshot = self._by_force()
        return snapshot if self._relay.instead is None else None


@contextmanager
def opened(devtools: DevTools, relay: Relay, request: Request) -> Iterator[Tab]:
    """A tab that shares no cookies or storage with any other."""
    call = partial(devtools.call, "")
    made = call("Target.createBrowserContext", request.deadline)
    own = {"browserContextId": made["browserContextId"].text}
    session = ""
    try:
        devtools.send("", "Browser.setDownloadBehavior", behavior="deny", **own)
        target = call("Target.createTarget", request.deadline, url="about:blank", **own, **_WINDOW)
        frame = target["targetId"].text
        attached = call("Target.attachToTarget", request.deadline, targetId=frame, flatten=True)
        session = attached["sessionId"].text
        if not session:
            raise Failure(UNREADABLE, "the browser would not open a tab", "Update it.")
        yield Tab(devtools, session, frame, relay, request)
    finally:
        relay.is_closed = True
        devtools.listeners.pop(session, None)
        devtools.send("", "Target.disposeBrowserContext", **own)
