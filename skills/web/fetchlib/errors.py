"""Failures that carry their exit code."""

QUOTE_FAILED = 1
USAGE = 64
REFUSED = 65
UNAVAILABLE = 69
UNREADABLE = 70
CANNOT_WRITE = 73


class Failure(Exception):
    """What went wrong, and the one thing to try next."""

    def __init__(self, code: int, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}. {remedy}" if remedy else cause)
        self.code = code
        self.cause = cause
        self.remedy = remedy


def over_limit(limit: str) -> Failure:
    return Failure(UNREADABLE, f"the page is over the limit of {limit}", "Look for a smaller version or another source.")
