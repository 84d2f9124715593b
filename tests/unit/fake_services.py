"""Runs whole searches in this process, with a fake in place of the connection."""

import io
import json
import re
import threading
import time
import unittest
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

from test_twins import home_with

import web_search
from web_search import Response

KEY = "key-0123456789abcdef"
HOSTS = {"api.tavily.com": "tavily", "mcp.exa.ai": "exa", "search.parallel.ai": "parallel", "api.search.brave.com": "brave", "api.firecrawl.dev": "firecrawl", "api.github.com": "github", "developer.mozilla.org": "mdn", "export.arxiv.org": "arxiv", "api.stackexchange.com": "stackoverflow", "hn.algolia.com": "hackernews", "127.0.0.1": "searxng", "10.0.0.2": "firecrawl"}  # fmt: skip
URL = "https://example.org/a"
HITS = {
    "tavily": {"url": URL, "title": "Lamps", "content": "# Lamps. A **lamp** burns.", "published_date": "Sun, 01 Mar 2026 09:00:00 GMT"},
    "exa": {"url": URL, "title": "Lamps", "text": "Menu", "highlights": ["# Lamps.\nA [lamp](https://x.example/)", "burns."], "publishedDate": "2026-03-01T09:00:00.000Z"},
    "parallel": {"url": URL, "title": "Lamps", "excerpts": ["Lamps.\u2028A `lamp`", "burns."], "publish_date": "2026-03-01"},
    "brave": {"url": URL, "title": "Lamps", "description": "Lamps&#x2E; A <strong>lamp</strong> burns.", "page_age": "2026-03-01T09:00:00"},
}  # fmt: skip


def reply(body, status=200, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
    return status, {name.replace("_", "-"): value for name, value in headers.items()}, data


def tool(text, is_stream=False, **more):
    message = {"id": 1, "result": {"content": [{"type": "text", "text": text}], **more}}
    data = json.dumps(message, ensure_ascii=False).encode()
    stream = b': ping\r\ndata: {"method": "notifications/progress"}\r\n\r\ndata: %b\r\n\r\n' % data
    return reply(stream if is_stream else data)


def found(name, hits=None):
    hits = [HITS[name]] if hits is None else hits
    if name in ("exa", "parallel"):
        return tool(json.dumps({"results": hits}, ensure_ascii=False), is_stream=name == "exa")
    return reply({"type": "search", "web": {"results": hits}} if name == "brave" else {"results": hits})  # fmt: skip


def numbered(count):
    return [{"url": f"https://example.org/{number}"} for number in range(1, count + 1)]


class Searches(unittest.TestCase):
    """Time passes only by sleeping, and the home lasts for one test."""

    def setUp(self):
        self.now, self.sent, self.replies = time.time(), [], {}
        clock = SimpleNamespace(**vars(time))
        clock.time, clock.sleep = lambda: self.now, self.sleep
        for context in (
            home_with(),
            mock.patch.object(web_search, "time", clock),
            mock.patch.object(web_search, "_RETRY_PAUSES", (0, 0)),
            mock.patch.object(web_search.Cache, "folder", ""),
            mock.patch.object(web_search.Network, "_send", self.send),
        ):
            context.__enter__()
            self.addCleanup(context.__exit__, None, None, None)
        self.cache = web_search.Cache()

    def sleep(self, seconds):
        self.now += seconds

    def send(self, url, headers, body, proxy):
        name = "developer" if url.endswith("/developer") else HOSTS[urlsplit(url).hostname]
        fields = json.loads(body) if body else dict(parse_qsl(urlsplit(url).query))
        params = fields.get("params", {})
        fields = params.get("arguments", fields)
        self.sent.append(SimpleNamespace(name=name, url=url, headers=headers, fields=fields, meta=params.get("_meta"), time=self.now))  # fmt: skip
        turns = self.replies.get(name, [ConnectionRefusedError(111, "refused")])
        turn = turns.pop(0) if turns[1:] else turns[0]
        if callable(turn):
            turn = turn()
        if isinstance(turn, threading.Event):
            turn.wait()
            turn = ConnectionResetError()
        if isinstance(turn, Exception):
            raise turn
        return Response(*turn)

    def run_search(self, arguments, code=0, **environment):
        out, err = io.StringIO(), io.StringIO()
        with (
            mock.patch.dict("os.environ", environment),
            mock.patch("sys.argv", ["web_search.py", *arguments.split()]),
            mock.patch("os._exit") as leave,
            mock.patch.object(web_search, "Cache", lambda: self.cache),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            out.reconfigure = err.reconfigure = lambda **_: None
            web_search.main()
        self.out, self.err = out.getvalue(), err.getvalue()
        self.assertEqual(leave.call_args.args[0], code, self.out + self.err)
        self.assertNotIn(KEY, self.out + self.err)

    def names(self):
        return " ".join(request.name for request in self.sent)

    def our_words(self):
        """All that was printed outside the frame."""
        frame = f"(?s){re.escape(web_search.BEGIN)}.*?{re.escape(web_search.END)}"
        return re.sub(frame, "", self.out + self.err)

    def start_afresh(self, **replies):
        self.sent, self.cache = [], web_search.Cache()
        self.replies = {name: turns if isinstance(turns, list) else [turns] for name, turns in replies.items()}  # fmt: skip
