"""Failures that carry their exit code."""

from __future__ import annotations

from collections.abc import Sequence

QUOTE_FAILED = 1
USAGE = 64
REFUSED = 65
UNAVAILABLE = 69
UNREADABLE = 70
CANNOT_WRITE = 73

ELSEWHERE = "Try another source."


class Failure(Exception):
    """What went wrong, and the one thing to try next.

    `cause` and `remedy` are our words. A server's words go in `quoted`, which is printed only
    inside the untrusted frame.
    """

    def __init__(self, code: int, cause: str, remedy: str = "", quoted: str = "") -> None:
        super().__init__(cause)
        self.code = code
        self.cause = cause
        self.remedy = remedy
        self.quoted = quoted
        self.setbacks: tuple[str, ...] = ()  # why each earlier backend did not serve
        self.addresses: Sequence[str] = ()  # of the host that was asked for, where known

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}" if self.remedy else self.cause


class Transient(Failure):
    """Worth another try."""

    def __init__(self, cause: str) -> None:
        super().__init__(UNAVAILABLE, cause, "Try later, or another source.")


class TimedOut(Failure):
    def __init__(self) -> None:
        remedy = "Try another source, or raise --timeout."
        super().__init__(UNAVAILABLE, "timed out at the deadline", remedy)


class DeadHost(Failure):
    """The name does not resolve, or nothing answers at its address."""


class HttpError(Failure):
    """The server answered, but not with the page."""

    def __init__(
        self, status: int, headers: dict[str, str], cause: str, remedy: str, body: bytes = b""
    ) -> None:
        super().__init__(UNAVAILABLE, cause, remedy)
        self.status = status
        self.headers = headers
        self.body = body  # its opening only


class StandIn(Failure):
    """A wall or an error page that came with status 200."""

    def __init__(self, cause: str, remedy: str = ELSEWHERE) -> None:
        super().__init__(UNAVAILABLE, cause, remedy)


class NeedsScripts(Failure):
    """A page that only a browser can fill."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(UNREADABLE, cause, remedy)


class NoBrowser(Failure):
    """None is installed, or it may not be used."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(UNREADABLE, cause, remedy)


def over_limit(limit: str) -> Failure:
    remedy = "Look for a smaller version or another source."
    return Failure(UNREADABLE, f"the page is over the limit of {limit}", remedy)


def misuse(message: str) -> Failure:
    return Failure(USAGE, message, "See --help.")
