"""Talk to a Firecrawl server: send a scrape in the form that it takes, and name its failures."""

from __future__ import annotations

import json
import re
import time
import zlib

from fetchlib.backends import is_cloud
from fetchlib.base import jobs, limits, secrets
from fetchlib.base.dates import retry_after
from fetchlib.base.records import Finding
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import one_line
from fetchlib.base.settings import FirecrawlServer
from fetchlib.base.typed import NamedTuple
from fetchlib.context import Context
from fetchlib.errors import UNAVAILABLE, DeadHost, Failure, TimedOut
from fetchlib.net.addresses import resolve
from fetchlib.net.client import Message, basic

# Seconds between a page's `load` event and its reading, for scripts to fetch their data.
_SELF_HOSTED_WAIT = 1
_PATIENT_WAIT = 5
_SHARE_OF_DEADLINE = 2 / 3
_FAIR_CHANCE = 1 / 3  # of --timeout; a server that had less is not blamed for being late
_PAUSE = 5 * 60  # seconds
_PAUSE_AFTER_429 = 60  # seconds
_CHECK_PATIENCE = 10  # seconds
_LARGEST_REPLY = 5 * limits.MAX_PAGE  # it holds the page twice, and JSON's escapes add to both
_NOWHERE = "https://web-skill-check.invalid/"  # no such name can exist, so no site is asked
_V2_KEYS = ("maxAge", "skipTlsVerification", "proxy")  # v1's defaults are what we want
_OPTIONAL_KEYS = (*_V2_KEYS, "waitFor")
_TIMED_OUT = 408
_ACCOUNT_REMEDIES = {
    401: "Check FIRECRAWL_API_KEY.",
    402: "Add credits.",
    429: "Wait, or raise the plan's limit.",
}

Fields = dict[str, object]


class _Answer(NamedTuple):
    version: str
    status: int
    headers: dict[str, str]
    reply: Reply


def fields_for(address: str, seconds: float, wait: float, server: FirecrawlServer) -> Fields:
    # Its own timeout ends a little before ours, so that a slow page does not look like a hang.
    milliseconds = min(max(int(seconds * 950), 1000), 300_000)
    if milliseconds == 30_000:
        milliseconds -= 1  # Firecrawl turns exactly 30,000 into 120,000
    fields: Fields = {
        "url": address,
        "formats": ["rawHtml", "markdown"],
        "onlyMainContent": False,  # its filter drops headings and warnings from the Markdown
        "timeout": milliseconds,
        "maxAge": 0,  # its cache ignores what the site says about freshness
        "skipTlsVerification": False,
    }
    if not is_cloud(server):
        fields["proxy"] = "basic"  # else it looks for a second proxy, and a 403 becomes a 500
    if wait:
        fields["waitFor"] = min(int(wait * 1000), milliseconds // 2)
    return fields


def _without(fields: Fields, keys: tuple[str, ...]) -> Fields:
    return {key: value for key, value in fields.items() if key not in keys}


class _Client:
    def __init__(self, server: FirecrawlServer, context: Context, deadline: float) -> None:
        self._server = server
        self._context = context
        self._deadline = deadline

    def _post(self, version: str, fields: Fields) -> _Answer:
        base, key, _ = self._server
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if key or base.login:
            headers["Authorization"] = f"Bearer {key}" if key else basic(base.login)
        url = base._replace(target=f"{base.target}/{version}/scrape")
        message = Message(url, headers, "POST", json.dumps(fields).encode())
        with self._context.network.exchange(message, resolve(url.host), self._deadline) as response:
            data = b"" if response.status // 100 == 3 else response.opening(_LARGEST_REPLY)
        if len(data) > _LARGEST_REPLY:
            raise limits.over(limits.MAX_PAGE)
        return _Answer(version, response.status, response.headers, Reply.parse(data))

    def _post_until_taken(self, fields: Fields) -> _Answer:
        """Ask again, at most once for each, where the server names something that we can change."""
        answer = self._post("v2", fields)
        if answer.status == 404 and not answer.reply["code"]:
            fields = _without(fields, _V2_KEYS)
            answer = self._post("v1", fields)
        if answer.status == 400:
            objection = str(answer.reply.value)
            unknown = tuple(key for key in _OPTIONAL_KEYS if key in fields and key in objection)
            if unknown:
                fields = _without(fields, unknown)
                answer = self._post(answer.version, fields)
        if answer.status == 403 and "rawHtml" in answer.reply["error"].text:
            fields = {**fields, "formats": ["markdown"]}
            answer = self._post(answer.version, fields)
        details = answer.reply["details"]
        if details["state"].text == "processing_continues":  # a large PDF
            wait = max(details["retryAfterSeconds"].number or 0, 0)
            if time.monotonic() + wait < self._deadline:
                time.sleep(wait)
                answer = self._post(answer.version, fields)
        return answer

    def scrape(self, fields: Fields) -> _Answer:
        return jobs.run_one(lambda: self._post_until_taken(fields), self._deadline)

    def complaint(self, answer: _Answer) -> str:
        """A 400 says only `Bad Request`, and has its cause in `details`."""
        reply = answer.reply
        causes = [detail["message"].text for detail in reply["details"].items]
        words = f"{reply['code'].text} {'; '.join(filter(None, causes)) or reply['error'].text}"
        for secret in filter(None, (self._server.key, self._server.base.login.partition(":")[2])):
            words = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", secrets.MASK, words)
        words = one_line(words, 140).rstrip(".")
        if words:
            return f"HTTP {answer.status} ({words})"
        return f"HTTP {answer.status}" + ("" if reply else ", not a Firecrawl reply")


def _pause_after(answer: _Answer) -> float:
    if answer.status != 429:
        return _PAUSE
    asked = retry_after(answer.headers)
    if asked is None:
        asked = answer.reply["retry_after_seconds"].number
    return _PAUSE_AFTER_429 if asked is None else asked


def scrape(address: str, server: FirecrawlServer, context: Context, is_patient: bool) -> Reply:
    """Return the `data` of a successful scrape. A hang or a refused account pauses the server."""
    request, cache = context.request, context.cache
    is_forced = request.via == "firecrawl"
    service = f"firecrawl {server.base.address} {zlib.crc32(server.key.encode())}"
    if not is_forced and (cause := cache.why_paused(service)):
        raise Failure(UNAVAILABLE, cause)
    seconds = (request.deadline - time.monotonic()) * (1 if is_forced else _SHARE_OF_DEADLINE)
    had_fair_chance = seconds > request.timeout * _FAIR_CHANCE
    client = _Client(server, context, time.monotonic() + seconds)
    usual_wait = 0 if is_cloud(server) else _SELF_HOSTED_WAIT
    fields = fields_for(address, seconds, _PATIENT_WAIT if is_patient else usual_wait, server)
    try:
        answer = client.scrape(fields)
    except DeadHost as failure:  # the server's host, which says nothing about the page's
        raise Failure(UNAVAILABLE, failure.cause, "Run --check, or try --via direct.") from None
    except TimedOut as failure:
        cause = f"timed out, with no answer in {seconds:.0f} s"
        if had_fair_chance:
            cache.pause(service, _PAUSE, cause)
        raise Failure(UNAVAILABLE, cause, failure.remedy) from None
    if answer.status == 200 and answer.reply["success"].is_true:
        return answer.reply["data"]
    cause = client.complaint(answer)
    if answer.status in _ACCOUNT_REMEDIES:
        cache.pause(service, _pause_after(answer), cause)
    elif answer.reply["code"].text == "SCRAPE_TIMEOUT" and had_fair_chance:
        if cache.why_paused(f"{service} was late"):  # once may be the page; twice, a dead worker
            cache.pause(service, _PAUSE, cause)
        cache.pause(f"{service} was late", _PAUSE, cause)
    elif "ALL_ENGINES_FAILED" in cause and not (is_patient or is_cloud(server)):
        return scrape(address, server, context, is_patient=True)  # the page may have been empty yet
    raise Failure(UNAVAILABLE, cause, _ACCOUNT_REMEDIES.get(answer.status, ""))


def _about_key(server: FirecrawlServer, context: Context, deadline: float) -> str:
    """A server without auth takes any key, so only a refusal without ours shows that it is read."""
    if not server.key:
        return "no key needed"
    if is_cloud(server):
        return "key accepted"
    keyless = _Client(server._replace(key=""), context, deadline).scrape({})
    if keyless.status in (401, 403):
        return "key accepted"
    return "it needs no key, and ignores this one"


def check(server: FirecrawlServer, context: Context, where: str) -> Finding:
    """Scrape a name that cannot exist. Only a running worker finds that out, and it is free."""
    started = time.monotonic()
    deadline = min(context.request.deadline, started + _CHECK_PATIENCE)
    client = _Client(server, context, deadline)
    try:
        answer = client.scrape(fields_for(_NOWHERE, (deadline - started) * 0.8, 0, server))
        latency = f"{(time.monotonic() - started) * 1000:.0f} ms"
        code = answer.reply["code"].text
        has_worker = answer.reply["success"].is_true or code.startswith("SCRAPE_")
        if has_worker and answer.status != _TIMED_OUT:
            facts = f"API {answer.version}, {_about_key(server, context, deadline)}, {latency}"
            return Finding(True, f"{where} ran a test job ({facts}); no real page was loaded")
    except Failure as failure:
        remedy = "Start it, or correct the setting; fetches go direct meanwhile."
        return Finding(False, f"{where} is unreachable: {failure.cause}", remedy)
    complaint = client.complaint(answer)
    if answer.status in _ACCOUNT_REMEDIES:
        detail = f"{where} is reachable, but refused the key or account: {complaint}"
        return Finding(False, detail, _ACCOUNT_REMEDIES[answer.status])
    if answer.status == _TIMED_OUT:
        detail = f"{where} is reachable, but no worker took its test job: {complaint}"
        return Finding(False, detail, "Start its worker; fetches go direct meanwhile.")
    remedy = "Check the base URL and the server's log."
    return Finding(False, f"{where} answered {complaint}", remedy)
