"""Whatever a search server or a site sends: a result page, JSON or an Atom feed."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

import web_search
from web_search import Failure, Options, Outcome, Reply, Response

TESTS = Path(__file__).resolve().parents[2] / "tests"
OPTIONS = Options(["query"], 10, not_sites=["example.net/a"])


def seeds() -> list[bytes]:
    pages = [path.read_bytes() for path in TESTS.glob("pages/results/*.html")]
    records = [json.loads(path.read_bytes()) for path in TESTS.glob("recordings/*.json")]
    return [
        *(b'<div id="results">' + page for page in pages),
        *(json.dumps(record["json"]).encode() for record in records if "json" in record),
        *(path.read_bytes() for path in TESTS.glob("pages/sources/*")),
    ]


def check(reply: Reply) -> None:
    for hit in reply.hits:
        assert hit.url.lower().startswith(("http:", "https:"))
        assert len(hit.url.split()) == 1
    found = web_search.fuse([Outcome("query", reply, {})], OPTIONS.limit)
    extras = [web_search.field(extra.text, 1000) for extra in reply.extras]
    lines = [
        *extras,
        *web_search.as_lines(found),
        *web_search.as_urls(found, reply.extras, OPTIONS),
    ]
    assert all(len(line.splitlines()) == 1 for line in lines)
    text = web_search.framed("\n".join(lines))
    assert text.count(web_search.BEGIN) == text.count(web_search.END) == 1
    assert b"\x1b" not in (text + reply.note_on_engines().words).encode()


def feed(data: bytes) -> None:
    text = data.decode(errors="replace")
    with suppress(Failure):
        check(web_search.read_json(web_search.Json.parse(data)))
    with suppress(Failure):
        check(web_search.read_page(text))
    for name in web_search.SERVICES:
        with suppress(Failure):
            check(web_search.read_service(name, Response(200, {}, data), "query", OPTIONS))
    web_search.rpc_reply(text)
    header = data[:20].decode("latin-1")
    headers = {"retry-after": header, "x-ratelimit-remaining": "0", "x-ratelimit-reset": header}
    assert web_search.quota_wait("github", Response(429, headers, data), "query") > 0
