"""Ask a Firecrawl server for a page, and doubt its answer."""

from __future__ import annotations

import json
import re
import time
from typing import Any

from fetchlib.base import urls
from fetchlib.base.records import TEXT, Hop, Source
from fetchlib.base.sanitize import one_line
from fetchlib.base.settings import Settings
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, UNREADABLE, Failure
from fetchlib.markup.metadata import iso_date
from fetchlib.net import body, guard
from fetchlib.net.client import Network, basic, resolve
from fetchlib.text.walls import is_bot_wall

CLOUD = "https://api.firecrawl.dev"
_ACCOUNT_REMEDIES = {401: "Check FIRECRAWL_API_KEY.", 402: "Add credits.", 429: "Wait, or raise the plan's limit."}


class AccountRefused(Failure):
    """Every other page would be refused too."""


def _text(record: dict[str, Any], *keys: str) -> str:
    """Firecrawl gives a list where a page has the same meta tag twice."""
    values = [value[0] if isinstance(value, list) and value else value for value in map(record.get, keys)]
    return next((value for value in values if isinstance(value, str) and value), "")


def _record(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _loaded_at(metadata: dict[str, Any]) -> float:
    import calendar

    try:
        return min(calendar.timegm(time.strptime(_text(metadata, "cachedAt")[:19], "%Y-%m-%dT%H:%M:%S")), time.time())
    except ValueError:
        return time.time()


class Firecrawl:
    def __init__(self, settings: Settings, network: Network) -> None:
        self._network = network
        self.key = settings.get("FIRECRAWL_API_KEY")
        self.setting = next(name for name in ("FIRECRAWL_API_URL", "WEBTOOLS_HOST", "FIRECRAWL_API_KEY") if settings.get(name))
        base = CLOUD if self.setting == "FIRECRAWL_API_KEY" else settings.get(self.setting).rstrip("/")
        if self.setting == "WEBTOOLS_HOST":
            host = f"[{base}]" if base.count(":") > 1 and "[" not in base and "/" not in base else base
            base = f"{'' if '://' in host else 'http://'}{host}:{settings.number('FIRECRAWL_PORT') or 3002}"
        try:
            url = urls.parse(base)
        except Failure:
            expected = "a host name without a port" if self.setting == "WEBTOOLS_HOST" else "a URL such as http://127.0.0.1:3002"
            raise settings.invalid(self.setting, expected) from None
        if not re.fullmatch("[!-~]*", self.key):
            raise settings.invalid("FIRECRAWL_API_KEY", "the key alone, without spaces")
        self.base = url._replace(target=re.sub(r"/v[12]$", "", url.target.rstrip("/")))

    def is_public(self) -> bool:
        return guard.PUBLIC in guard.kinds(self.base.host, resolve(self.base.host))

    def _post(self, version: str, fields: dict[str, Any], deadline: float) -> tuple[int, dict[str, Any]]:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if self.key or self.base.login:
            headers["Authorization"] = f"Bearer {self.key}" if self.key else basic(self.base.login)
        url = self.base._replace(target=f"{self.base.target}/{version}/scrape")
        with self._network.exchange(url, resolve(url.host), headers, deadline, json.dumps(fields).encode()) as response:
            data = b"" if response.status // 100 == 3 else body.read(response, deadline)
        if len(self.key) > 7:
            data = data.replace(self.key.encode(), b"***")
        try:
            return response.status, _record(json.loads(data))
        except (ValueError, RecursionError):
            return response.status, {}

    def call(self, fields: dict[str, Any], deadline: float, fresh: bool = False) -> tuple[str, int, dict[str, Any]]:
        """The API version that answered, its status and its reply. Unknown keys are a 400, and old v1 has no maxAge."""
        version = "v2"
        status, reply = self._post(version, {**fields, "maxAge": 0} if fresh else fields, deadline)
        if status == 404 and "code" not in reply:
            version = "v1"
            status, reply = self._post(version, fields, deadline)
        if status in _ACCOUNT_REMEDIES:
            raise AccountRefused(UNAVAILABLE, self.complaint(status, reply), _ACCOUNT_REMEDIES[status])
        return version, status, reply

    def complaint(self, status: int, reply: dict[str, Any]) -> str:
        words = one_line(f"{_text(reply, 'code')} {_text(reply, 'error')}", 140).rstrip(".")
        for secret in filter(None, (self.key, self.base.login.partition(":")[2])):
            words = words.replace(secret, "***")
        return f"HTTP {status}" + (f" ({words})" if words else "" if reply else ", not a Firecrawl reply")

    def scrape(self, url: Url, hop: Hop, deadline: float, full: bool, fresh: bool) -> Source:
        # Its own timeout ends a little before ours, so that a slow page does not look like a hung server.
        milliseconds = min(max(int((deadline - time.monotonic()) * 950), 1000), 300_000)
        milliseconds -= milliseconds == 30_000  # Firecrawl turns exactly 30,000 into 120,000
        fields = {"url": url.address, "formats": ["markdown"], "onlyMainContent": not full, "timeout": milliseconds}
        _, status, reply = self.call(fields, deadline, fresh)
        if status != 200 or reply.get("success") is not True:
            raise Failure(UNAVAILABLE, self.complaint(status, reply))
        data = _record(reply.get("data"))
        metadata, markdown = _record(data.get("metadata")), _text(data, "markdown")
        site_status = str(metadata.get("statusCode"))
        if re.fullmatch(r"[45]\d\d|999", site_status):
            raise Failure(UNAVAILABLE, f"the site answered HTTP {site_status}")
        title = one_line(_text(metadata, "title", "ogTitle"))
        if not one_line(markdown.strip()):
            raise Failure(UNREADABLE, "empty Markdown")
        if is_bot_wall(title, markdown):
            raise Failure(UNAVAILABLE, "it got a bot wall's challenge page")
        try:
            final = urls.parse(_text(metadata, "url"))
        except Failure:
            final = url
        hops = [hop] if final.host == url.host else [hop, (final.host, resolve(final.host))]
        author = one_line(_text(metadata, "author"), 120)
        published = iso_date(_text(metadata, "publishedTime", "article:published_time"))
        return Source(
            TEXT,
            markdown,
            final.shown,
            "firecrawl",
            hops,
            _loaded_at(metadata),
            not final.has_credentials,
            title,
            author,
            published,
        )
