"""Carry a tab's requests to the relay and the answers back, and know when there are none."""

from __future__ import annotations

import threading
import time
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable

from fetchlib.base.replies import Reply
from fetchlib.browser.relay import Asked, Relay, Relayed

# Neither is waited for without end, since some requests never come, or never end.
_LONGEST_WAY_OUT = 10  # seconds for a request to reach us, which a busy browser delays
_LONGEST_WAY_BACK = 2  # seconds for its answer to reach the page
_AWAITED_KINDS = ("Document", "Stylesheet", "Script", "XHR", "Fetch")


def _asked(event: Reply, main_frame: str) -> Asked:
    request, kind = event["request"], event["resourceType"].text
    return Asked(
        url=request["url"].text,
        method=request["method"].text,
        headers={name: value.text for name, value in request["headers"].fields.items()},
        body=b"".join(a2b_base64(part["bytes"].text) for part in request["postDataEntries"].items),
        kind=kind,
        is_page=kind == "Document" and event["frameId"].text == main_frame,
    )


def _encoded(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


class Traffic:
    def __init__(self, relay: Relay, main_frame: str, send: Callable[..., None]) -> None:
        self._relay = relay
        self._main_frame = main_frame
        self._send = send
        self._being_served: set[str] = set()
        # The requests that the page has announced and not yet ended, with the seconds allowed.
        self._announced: dict[str, float] = {}
        self._active_at = time.monotonic()

    @property
    def idle_for(self) -> float:
        """Seconds since the last request ended; zero while one is under way."""
        elapsed = time.monotonic() - self._active_at
        if self._being_served or elapsed < max(self._announced.copy().values(), default=0):
            return 0
        return elapsed

    def on_event(self, name: str, event: Reply) -> None:
        number, kind = event["requestId"].text, event["type"].text
        if name == "Fetch.requestPaused":
            if event["networkId"].text in self._announced:
                self._announced[event["networkId"].text] = _LONGEST_WAY_BACK
            self._take(number, _asked(event, self._main_frame))
        elif name == "Network.requestWillBeSent":
            if kind in _AWAITED_KINDS and event["loaderId"]:  # a worker's script has no loader
                self._announced[number] = _LONGEST_WAY_OUT
                self._active_at = time.monotonic()
        elif name == "Network.webSocketCreated":
            self._relay.miss("by WebSocket, which is not served")
        elif number in self._announced and _is_ending(name, kind):
            if event["corsErrorStatus"] or event["blockedReason"]:
                self._relay.miss("blocked by the browser's own rules")
            self._active_at = time.monotonic()
            del self._announced[number]

    def _take(self, number: str, asked: Asked) -> None:
        if not self._relay.admits(asked):
            self._reply(number, None)
            return
        self._being_served.add(number)
        threading.Thread(target=self._serve, args=(number, asked), daemon=True).start()

    def _serve(self, number: str, asked: Asked) -> None:
        answer = None
        try:
            answer = self._relay.answer(asked)
        except Exception:  # one odd request must not cost the page, nor show a traceback
            self._relay.miss("by an internal error")
            self._relay.may_store = False
        finally:
            self._reply(number, answer)
            self._active_at = time.monotonic()
            self._being_served.discard(number)

    def _reply(self, number: str, answer: Relayed | None) -> None:
        if answer is None:
            self._send("Fetch.failRequest", requestId=number, errorReason="Aborted")
            return
        fields = "\0".join(f"{name}: {value}".replace("\0", "") for name, value in answer.fields)
        self._send(
            "Fetch.fulfillRequest",
            requestId=number,
            responseCode=answer.status,
            responsePhrase="Relayed",  # without one, an unusual status is refused
            binaryResponseHeaders=_encoded(fields.encode("latin-1")),
            body=_encoded(answer.body),
        )


def _is_ending(name: str, kind: str) -> bool:
    if name == "Network.responseReceived":
        return kind == "Fetch"  # a body that the page does not read never finishes
    return name in ("Network.loadingFinished", "Network.loadingFailed")
