"""What the URL that was asked for adds to a failure's next step, or to a page's notes."""

from __future__ import annotations

from fetchlib.base.records import Request, Source
from fetchlib.base.urls import Url
from fetchlib.errors import DeadHost, Failure, HttpError, NeedsScripts, StandIn
from fetchlib.net import guard

_PUNCTUATION = (*".,;:!?)]'*", "%22", "%3E", "%60", "%7D", "%E3%80%82")
_ARCHIVE = "If it is gone, --via archive reads the Wayback Machine's copy."
_REDDIT = "Reddit needs a login, and its pages cannot be read without one. Try another source."


def _may_be_archived(url: Url, failure: Failure, request: Request) -> bool:
    is_public = guard.is_public(url.host, failure.addresses)
    return is_public and not (url.has_credentials or request.headers or request.via == "archive")


def _ends_in_punctuation(target: str) -> bool:
    if target.endswith(")") and target.count("(") == target.count(")"):
        return False
    return target.endswith(_PUNCTUATION)


def _is_reddit(url: Url) -> bool:
    return f".{url.host}".endswith((".reddit.com", ".redd.it"))


def refuse_login_page(url: Url, source: Source) -> None:
    """Reddit redirects a reader without an account to its login page, which has status 200."""
    if _is_reddit(url) and ".reddit.com/login" in source.final_url.partition("?")[0]:
        raise StandIn("the URL led to a login page")


def next_step(url: Url, failure: Failure, request: Request) -> str:
    status = failure.status if isinstance(failure, HttpError) else 0
    was_refused = status in (401, 403, 429) or isinstance(failure, (StandIn, NeedsScripts))
    if was_refused and _is_reddit(url):
        return _REDDIT
    if status == 404 and _ends_in_punctuation(url.target):
        return "The URL ends in punctuation, which may belong to a sentence; try it without."
    if status == 404 and "%20" in url.path:
        step = "If words after a space are not part of the URL, try it without them."
    else:
        step = failure.remedy
    is_gone = status in (404, 410) or isinstance(failure, DeadHost)
    if is_gone and _may_be_archived(url, failure, request):
        return f"{step} {_ARCHIVE}"
    return step


def on_move(url: Url, source: Source) -> list[str]:
    """Many sites answer a page that is gone with their front page."""
    final_path = source.final_url.partition("?")[0].split("/", 3)[3:]
    was_front_page = url.path.rstrip("/").rpartition("/")[2].startswith(("index.", "default."))
    is_same_site = url.host.removeprefix("www.") in source.final_url[:300]
    if final_path == [""] and url.path.strip("/") and is_same_site and not was_front_page:
        return ["the URL led to the site's front page, so the page asked for may be gone"]
    return []
