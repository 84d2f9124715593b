"""The URLs of one call, from the arguments and from standard input."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from typing import NamedTuple

from fetchlib.commands.options import MAX_URLS, misuse
from fetchlib.errors import USAGE, Failure

_MAX_LIST = 4_000_000


class Target(NamedTuple):
    url: str
    query: str = ""
    relevance: str = ""


def standard_input(limit: int) -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise misuse("nothing is piped to standard input")
    return sys.stdin.buffer.read(limit + 1)


def _joined(value: str | list[str] | None) -> str:
    return value if isinstance(value, str) else "; ".join(value or [])


def _from_search_hits(text: str) -> list[Target]:
    try:
        hits = [{"url": hit} if isinstance(hit, str) else hit for hit in json.loads(text)]
        targets = [Target(hit["url"], _joined(hit.get("queries")), _joined(hit.get("relevance"))) for hit in hits]
        if all(isinstance(target.url, str) for target in targets):
            return targets
    except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
        pass
    raise Failure(
        USAGE, "standard input is not a JSON array of objects with a url", "Pipe in web_search.py --json, or one URL a line."
    )


def _piped() -> list[Target]:
    data = standard_input(_MAX_LIST)
    if len(data) > _MAX_LIST:
        raise misuse("the list on standard input is over the limit of 4 MB")
    text = data.decode("utf-8-sig", "replace").strip()
    if text.startswith("["):
        return _from_search_hits(text)
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    if not lines:
        remedy = "If a search came before, its own message says whether it failed or found nothing."
        raise Failure(USAGE, "no URL on standard input, so nothing was read", remedy)
    return [Target(line) for line in lines]


def collect(options: Namespace) -> list[Target]:
    if options.stdin is not None:
        return [Target(options.stdin)]
    piped = _piped() if "-" in options.urls else []
    targets = [target for url in options.urls for target in (piped if url == "-" else [Target(url)])]
    if len(targets) > MAX_URLS:
        raise Failure(USAGE, f"{len(targets):,} URLs are over the limit of {MAX_URLS} a call", "Split the list.")
    if options.out and len(targets) != 1:
        raise misuse("--out takes one URL; use --save DIR for several")
    return targets
