"""The URLs of one call, from the arguments and standard input, as people paste them."""

from __future__ import annotations

import json
import re

from fetchlib.base import urls
from fetchlib.base.sanitize import clean
from fetchlib.base.typed import NamedTuple
from fetchlib.commands import terminal
from fetchlib.commands.options import Options
from fetchlib.errors import USAGE, Failure, misuse
from fetchlib.markdown.inline import LINK

MAX_URLS = 200
_MAX_LIST = 4_000_000  # bytes on standard input
_CLOSERS = dict(zip("<\"'`(“‘«[*「", ">\"'`)”’»]*」"))
_LIST_MARKER = r"(?:(?:[-*+•>]|\d{1,3}[.)]|\[[ xX]\])\s+)+"  # such as "- [x] " or "1. "
# Another URL, another column or a comment.
_NEXT_URL = r"""(?i)[,;]?(?<!\s)\s+(?=[<"'`(“‘«\[*「]{0,3}https?://)|[,;]?\t| # """
_MOST_WRAPPERS = 6  # pairs of quotes and brackets around one URL


class Target(NamedTuple):
    url: str
    query: str = ""
    relevance: str = ""

    @property
    def host(self) -> str:
        try:
            return urls.parse(self.url).authority
        except Failure:
            return ""


def _unwrapped(text: str) -> str:
    for _ in range(_MOST_WRAPPERS):
        if text[:1] not in _CLOSERS:
            break
        end = text.rfind(_CLOSERS[text[0]], 1)
        text = text[1:end].strip() if end > 0 else text[1:]
    return text


def _target_of(link: re.Match[str]) -> str:
    """Return a Markdown link's URL in angle brackets, without the title that may follow it."""
    target, *_ = link["target"].split() or [""]
    return f" <{target.strip('<>')}> "


def urls_in(line: str) -> list[str]:
    """Return the URLs in a line. Punctuation after a bare one stays, as it may be part of it."""
    if line.startswith("http") and line.isascii() and line.isprintable() and " " not in line:
        return [line]
    if len(line) > 4 * urls.MAX_LENGTH:
        return [line]
    escaped = re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", line)
    line = re.sub(LINK, _target_of, clean(escaped)).strip()
    line = re.sub(f"^{_LIST_MARKER}", "", line)
    pieces = [_unwrapped(piece.strip()) for piece in re.split(_NEXT_URL, line)]
    found = [piece for piece in pieces if piece.lower().startswith(("http://", "https://"))]
    return found if found and "://" not in pieces[0].removeprefix(found[0]) else pieces


def _joined(value: str | list[str] | None) -> str:
    return value if isinstance(value, str) else "; ".join(value or [])


def _from_search_hits(text: str) -> list[Target]:
    try:
        hits = [{"url": hit} if isinstance(hit, str) else hit for hit in json.loads(text)]
        return [
            Target(hit["url"].strip(), _joined(hit.get("queries")), _joined(hit.get("relevance")))
            for hit in hits
        ]
    except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
        cause = "standard input is not a JSON array of objects with a url"
        raise Failure(USAGE, cause, "Pipe in web_search.py --json, or one URL a line.") from None


def _piped() -> list[Target]:
    data = terminal.standard_input(_MAX_LIST)
    if len(data) > _MAX_LIST:
        raise misuse("the list on standard input is over the limit of 4 MB")
    if b"\0" in data:
        raise Failure(USAGE, "the list on standard input is not UTF-8 text", "Save it as UTF-8.")
    text = data.decode("utf-8-sig", "surrogateescape").strip()
    if re.match(r'\[\s*[\[\]{"]', text) and not re.match(LINK, text):
        return _from_search_hits(text)
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    lines = [line for line in lines if not line.startswith("```") or "://" in line]
    if not lines:
        remedy = "If a search came before, its own message says whether it failed or found nothing."
        raise Failure(USAGE, "no URL on standard input, so nothing was read", remedy)
    return [Target(url) for line in lines for url in urls_in(line) if url]


def collect(options: Options) -> list[Target]:
    if options.stdin is not None:
        return [Target(urls_in(options.stdin)[0])]
    piped = _piped() if "-" in options.urls else []
    targets: list[Target] = []
    for argument in options.urls:
        targets += piped if argument == "-" else map(Target, urls_in(argument))
    if len(targets) > MAX_URLS:
        cause = f"{len(targets):,} URLs are over the limit of {MAX_URLS} a call"
        raise Failure(USAGE, cause, "Split the list.")
    if options.out and len(targets) != 1:
        raise misuse("--out takes one URL; use --save DIR for several")
    if options.download and len(targets) != 1:
        raise misuse("--download takes one URL")
    if options.crawl and not targets:
        raise misuse("the list of search hits is empty, so there is nothing to crawl")
    return targets
