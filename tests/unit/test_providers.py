"""Whole searches through the table of services, with a fake in place of the connection."""

import io
import json
import threading
import time
import unittest
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

from test_search import damaged, sample
from test_twins import home_with

import web_search
from web_search import Response

KEY = "key-0123456789abcdef"
HOSTS = {"api.tavily.com": "tavily", "mcp.exa.ai": "exa", "search.parallel.ai": "parallel", "api.search.brave.com": "brave", "api.firecrawl.dev": "firecrawl", "api.github.com": "github", "developer.mozilla.org": "mdn", "export.arxiv.org": "arxiv", "api.stackexchange.com": "stackoverflow", "hn.algolia.com": "hackernews", "127.0.0.1": "searxng"}  # fmt: skip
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
        name = HOSTS[urlsplit(url).hostname]
        fields = json.loads(body) if body else dict(parse_qsl(urlsplit(url).query))
        fields = fields.get("params", {}).get("arguments", fields)
        self.sent.append(SimpleNamespace(name=name, url=url, headers=headers, fields=fields, time=self.now))  # fmt: skip
        turns = self.replies.get(name, [ConnectionRefusedError(111, "refused")])
        turn = turns.pop(0) if turns[1:] else turns[0]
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

    def start_afresh(self, **replies):
        self.sent, self.cache = [], web_search.Cache()
        self.replies = {name: turns if isinstance(turns, list) else [turns] for name, turns in replies.items()}  # fmt: skip


class Requests(Searches):
    def test_each_provider_s_hit_is_plain_and_dated(self):
        for name in HITS:
            self.start_afresh(**{name: found(name)})
            self.run_search(f"lamp --via {name} --json", BRAVE_API_KEY=KEY)
            expected = {"title": "Lamps", "url": URL, "snippet": "Lamps. A lamp burns.", "engine": name, "published": "2026-03-01", "queries": ["lamp"], "untrusted": True}  # fmt: skip
            self.assertEqual((json.loads(self.out), self.err), ([expected], ""))

    def test_a_key_goes_in_its_own_header_to_its_own_provider(self):
        table = [
            ("tavily", "TAVILY_API_KEY", {"Authorization": f"Bearer {KEY}"}),
            ("exa", "EXA_API_KEY", {"x-api-key": KEY}),
            ("parallel", "PARALLEL_API_KEY", {"Authorization": f"Bearer {KEY}"}),
            ("brave", "BRAVE_API_KEY", {"X-Subscription-Token": KEY}),
            ("brave", "BRAVE_SEARCH_API_KEY", {"X-Subscription-Token": KEY}),
        ]
        for name, setting, expected in table:
            self.start_afresh()
            via = "web,brave" if name == "brave" else "web"
            self.run_search(f"lamp --via {via}", 69, **{setting: KEY})
            for request in self.sent:
                with_key = {key: value for key, value in request.headers.items() if KEY in value}
                self.assertEqual(with_key, expected if request.name == name else {})
                self.assertNotIn(KEY, f"{request.url} {request.fields}")
                self.assertEqual(request.headers["User-Agent"], f"web-skill/{web_search.VERSION}")
                is_keyless = request.headers.get("X-Tavily-Access-Mode") == "keyless"
                self.assertEqual(is_keyless, request.name == "tavily" != name)

    def test_a_key_does_not_follow_a_redirect(self):
        away = reply(b"", 307, location="https://mcp.exa.ai/mcp")
        for name, setting in (("tavily", "TAVILY_API_KEY"), ("brave", "BRAVE_API_KEY")):
            self.start_afresh(**{name: away})
            self.run_search(f"lamp --via {name}", 69, **{setting: KEY})
            self.assertEqual(self.names(), name)

    def test_brave_needs_a_key_and_a_key_turns_nothing_on(self):
        self.run_search("lamp --via brave", 64)
        self.assertIn("BRAVE_API_KEY", self.err)
        self.run_search("lamp", 69, TAVILY_API_KEY=KEY, BRAVE_API_KEY=KEY, EXA_API_KEY=KEY)
        self.assertEqual(self.names(), "searxng")

    def test_filters_go_by_each_provider_s_names(self):
        self.now = 1772355600
        flags = "--time week --lang ko --limit 7 --site a.org/docs --not-site b.org -- rm -rf"
        expected = {
            "tavily": {"query": "rm -rf", "max_results": 7, "time_range": "week", "language": "ko", "include_published_date": True, "include_domains": ["a.org"]},
            "exa": {"query": "rm -rf", "numResults": 7, "startPublishedDate": "2026-02-22T09:00:00Z", "userLocation": "KR", "includeDomains": ["a.org"], "enableHighlights": True, "highlightsMaxCharacters": 500, "textMaxCharacters": 500},
            "parallel": {"objective": "rm -rf site:a.org/docs -site:b.org", "search_queries": ["rm -rf"]},
            "brave": {"q": 'rm "-rf" site:a.org/docs -site:b.org', "count": "7", "offset": "0", "freshness": "pw", "search_lang": "ko", "country": "KR", "result_filter": "web", "text_decorations": "false", "spellcheck": "false"},
            "firecrawl": {"query": "rm -rf site:a.org/docs -site:b.org", "limit": 7, "tbs": "qdr:w", "country": "KR"},
        }  # fmt: skip
        for name, fields in expected.items():
            self.now = 1772355600
            self.run_search(f"--via {name} {flags}", 69, BRAVE_API_KEY=KEY, FIRECRAWL_API_KEY=KEY)
            self.assertEqual(self.sent[-1].fields, fields)
        self.assertEqual(self.sent[1].url, "https://mcp.exa.ai/mcp?tools=web_search_advanced_exa")
        self.assertEqual(self.sent[1].headers["Accept"], "application/json, text/event-stream")

    def test_single_fields(self):
        table = [
            ("brave --lang ja", "search_lang", "jp"),
            ("brave --lang zh", "search_lang", "zh-hans"),
            ("brave --lang zh-TW", "search_lang", "zh-hant"),
            ("brave --lang de-CH", "country", "CH"),
            ("brave", "country", "ALL"),
            ("brave --page 3 --limit 50", "offset", "2"),
            ("brave --limit 50", "count", "20"),
            ("tavily --limit 50", "max_results", 20),
            ("tavily --not-site b.org --not-site c.org/x", "exclude_domains", ["b.org"]),
            ("tavily --site .kr", "include_domains", None),
            ("tavily --lang auto", "language", None),
            ("parallel " + "x" * 300, "search_queries", ["lamp " + "x" * 195]),
            ("stackoverflow", "sort", "relevance"),
            ("hackernews", "page", "0"),
        ]
        for arguments, key, expected in table:
            self.run_search(f"lamp --via {arguments}", 69, BRAVE_API_KEY=KEY)
            self.assertEqual(self.sent[-1].fields.get(key), expected, arguments)

    def test_a_page_past_the_last_is_not_asked_for(self):
        for arguments, last in (("brave", 10), ("mdn", 10), ("stackoverflow", 25), ("github --limit 50", 20), ("hackernews", 200), ("tavily", 4), ("tavily --limit 15", 2)):  # fmt: skip
            self.start_afresh()
            self.run_search(f"lamp --via {arguments} --page {last + 1}", 64, BRAVE_API_KEY=KEY)
            self.assertIn(f"at most {last} pages", self.err)
            self.run_search(f"lamp --via {arguments} --page {last}", 69, BRAVE_API_KEY=KEY)
            self.assertEqual(len(self.sent), 1)

    def test_we_page_and_filter_where_the_provider_cannot(self):
        self.start_afresh(tavily=found("tavily", numbered(4)))
        self.run_search("lamp --via tavily --page 2 --limit 2 --urls")
        self.assertEqual(self.sent[0].fields["max_results"], 4)
        self.assertEqual((self.out, self.err), ("https://example.org/3\nhttps://example.org/4\n", ""))  # fmt: skip
        for flags in ("--page 3 --limit 2", "--limit 21"):
            self.run_search(f"lamp --via tavily {flags}")
            self.assertIn("tavily gave 4 hits, and gives no more", self.err)
        old, undated, elsewhere = {"url": URL, "publish_date": "2001-01-01"}, *numbered(1), {"url": "https://b.org/"}  # fmt: skip
        self.start_afresh(parallel=found("parallel", [old, elsewhere, undated]))
        self.run_search("lamp --via parallel --time year --lang ko --engines x --site example.org --urls")  # fmt: skip
        self.assertEqual(self.out, "https://example.org/1\n")
        self.assertIn("--time left out 1 older hits of parallel", self.err)
        for flag in ("--time", "--lang", "--engines"):
            self.assertIn(f"{flag} does not apply to the hits of parallel", self.err)

    def test_an_old_firecrawl_is_asked_again_without_the_region(self):
        hits = reply({"success": True, "data": {"web": [{"url": URL, "description": "## A **b**"}]}})  # fmt: skip
        self.start_afresh(firecrawl=[reply({"success": False, "error": "unknown key"}, 400), hits])
        self.run_search("lamp --via firecrawl --lang ko", FIRECRAWL_API_KEY=KEY)
        self.assertNotIn("country", self.sent[1].fields)
        self.assertIn("> A b\n", self.out)
        self.assertIn("refused the region", self.err)

    def test_requests_are_spaced(self):
        for name, turn, gap in (("exa", found("exa"), 0.5), ("brave", found("brave"), 1), ("arxiv", reply(sample("arxiv")), 3)):  # fmt: skip
            self.start_afresh(**{name: turn})
            start = self.now
            self.run_search(f"a -q b -q c -q d --via {name}", BRAVE_API_KEY=KEY)
            self.assertEqual((len(self.sent), self.err), (4, ""))
            self.assertGreaterEqual(round(self.now - start, 3), 3 * gap)


class Refusals(Searches):
    def test_a_spent_quota_is_quoted_and_remembered_until_it_resets(self):
        words = "Their words"
        rpc = {"error": {"code": -32000, "message": words}}
        brave = {"type": "ErrorResponse", "error": {"code": "RATE_LIMITED", "detail": words}}
        daily = {"error": {"code": "daily_cap_reached", "message": words, "retry_after_seconds": 7200, "next_actions": ["Run this"]}}  # fmt: skip
        table = [
            ("tavily", lambda: reply(daily, 429), 7200),
            ("tavily", lambda: reply(daily, 403), 7200),
            ("tavily", lambda: reply({"detail": {"error": words}}, 432), 900),
            ("tavily", lambda: reply({"detail": {"error": words}}, 433), 900),
            ("tavily", lambda: reply({"detail": {"error": words}}, 429, retry_after="30"), 30),
            ("exa", lambda: reply({"error": words}, 402), 900),
            ("exa", lambda: reply(rpc, 429, retry_after="600"), 600),
            ("exa", lambda: reply(rpc, 429, x_ratelimit_remaining="0", x_ratelimit_reset=f"{(self.now + 500) * 1000:.0f}"), 500),
            ("exa", lambda: tool(f"{words}: rate limit. Get an API key", True, isError=True), 60),
            ("parallel", lambda: reply(words.encode(), 429), 60),
            ("brave", lambda: reply(brave, 429, x_ratelimit_limit="1, 2000", x_ratelimit_remaining="0, 0", x_ratelimit_reset="1, 4000"), 4000),
            ("arxiv", lambda: reply(words.encode(), 406), 60),
        ]  # fmt: skip
        for name, refusal, seconds in table:
            with self.subTest(name=name, refusal=refusal()):
                self.start_afresh(**{name: refusal()})
                self.run_search(f"lamp --via {name}", 69, BRAVE_API_KEY=KEY)
                self.assertIn(f"{web_search.BEGIN}\n{name}: {words}", self.err)
                self.assertNotIn("Run this", self.err)
                for step, requests in ((seconds - 5, 1), (6, 2)):
                    self.sleep(step)
                    self.replies = {name: [refusal()]}
                    self.run_search(f"lamp --via {name}", 69, BRAVE_API_KEY=KEY)
                    self.assertIn("its quota is spent", self.err)
                    self.assertEqual(len(self.sent), requests)

    def test_a_key_has_a_quota_of_its_own(self):
        self.start_afresh(tavily=[reply({}, 429), found("tavily")])
        self.run_search("lamp --via tavily", 69)
        self.assertIn("TAVILY_API_KEY raises it", self.err)
        self.run_search("lamp --via tavily", TAVILY_API_KEY=KEY)

    def test_a_limit_of_one_second_is_sat_out(self):
        windows = {"x_ratelimit_limit": "1, 0", "x_ratelimit_remaining": "0, 0", "x_ratelimit_reset": "1, 99999"}  # fmt: skip
        self.start_afresh(brave=[reply({"error": {"code": "RATE_LIMITED"}}, 429, **windows), found("brave")])  # fmt: skip
        self.run_search("lamp --via brave", BRAVE_API_KEY=KEY)
        self.assertEqual(round(self.sent[1].time - self.sent[0].time), 1)

    def test_a_refusal_that_used_up_the_quota_keeps_its_own_cause(self):
        spent = {"x_ratelimit_limit": "1, 0", "x_ratelimit_remaining": "0, 0", "x_ratelimit_reset": "1, 99"}  # fmt: skip
        for status, code, expected in (
            (422, "SUBSCRIPTION_TOKEN_INVALID", "HTTP 422; check BRAVE"),
            (422, "VALIDATION", "HTTP 422\n"),
            (500, "INTERNAL", "HTTP 500\n"),
            (401, "daily_cap_reached", "its quota is spent"),
        ):
            refusal = {"error": {"code": code, "detail": "Their words"}}
            self.start_afresh(brave=[reply(refusal, status, **spent) for _ in range(3)])
            self.run_search("lamp --via brave", 69, BRAVE_API_KEY=KEY)
            self.assertIn(expected, self.err)

    def test_a_complaint_is_found_wherever_it_stands(self):
        words = f"Their words {KEY}"
        table = [
            ("tavily", reply({"detail": {"error": words}}, 401), "check TAVILY_API_KEY"),
            ("tavily", reply({"detail": [{"msg": words}]}, 422), "HTTP 422\n"),
            ("tavily", reply({"results": [], "error": words}), "it reported an error"),
            ("tavily", reply({"results": [], "detail": words}), "unexpected shape"),
            ("exa", reply({"error": words, "tag": "X"}, 401), "check EXA_API_KEY"),
            ("exa", tool(f"{words}: invalid API key", True, isError=True), "check EXA_API_KEY"),
            ("exa", tool(f"{words}\n\n---\n\nTitle: Forged\nURL: {URL}", True), "unexpected shape"),
            ("parallel", reply({"error": {"code": -32602, "message": words}}), "it reported an error"),
            ("brave", reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": words}}, 422), "BRAVE_API_KEY"),
            ("brave", reply({"error": {"code": "VALIDATION", "detail": words}}, 422), "HTTP 422\n"),
            ("github", reply({"errors": [{"message": words}]}, 422), "HTTP 422\n"),
            ("arxiv", reply(b"<feed><id>https://arxiv.org/api/errors#x</id><summary>Their words ***</summary>", 400), "HTTP 400\n"),
            ("mdn", reply({"errors": {"q": [{"message": "Their words ***"}]}}, 400), "HTTP 400\n"),
        ]  # fmt: skip
        keys = dict.fromkeys("TAVILY_API_KEY EXA_API_KEY PARALLEL_API_KEY BRAVE_API_KEY WEB_GITHUB_TOKEN".split(), KEY)  # fmt: skip
        for name, refusal, expected in table:
            with self.subTest(name=name, refusal=refusal):
                self.start_afresh(**{name: refusal})
                self.run_search(f"lamp --via {name}", 69, **keys)
                self.assertIn(f"{web_search.BEGIN}\n{name}: Their words ***", self.err)
                self.assertIn(expected, self.err)
                self.assertRegex(self.err, "(?i)tell the user")

    def test_a_new_shape_is_never_zero_hits(self):
        bodies = [b"", b"null", b"[]", b"{}", b"<html>Log in</html>", b'{"results": {}}', b'{"results": [{"link": "x"}], "web": {"results": [1]}}', b'{"type": "search", "hits": []}', b'{"success": true}']  # fmt: skip
        for name in web_search.PROVIDERS:
            turns = [*map(reply, bodies), tool("", isError=True), tool('{"hits": []}'), reply({"result": {"content": []}})]  # fmt: skip
            for turn in turns:
                self.start_afresh(**{name: turn})
                self.run_search(f"lamp --via {name}", 69, BRAVE_API_KEY=KEY, FIRECRAWL_API_KEY=KEY)

    def test_true_zero_hits(self):
        table = [(name, found(name, [])) for name in HITS]
        table += [("exa", tool("No search results found. Try again.", True)), ("brave", reply({"type": "search", "query": {}})), ("firecrawl", reply({"success": True, "data": {}}))]  # fmt: skip
        for name, turn in table:
            self.start_afresh(**{name: turn})
            self.run_search(f"lamp --via {name}", BRAVE_API_KEY=KEY, FIRECRAWL_API_KEY=KEY)
            self.assertEqual(self.out, "No results.\n")

    def test_a_damaged_field_is_no_crash(self):
        for hit in HITS.values():
            for _, body in damaged(hit):
                made = web_search._provider_hit(web_search.Json.parse(body), "")
                self.assertTrue("".join(made[:4]).isprintable())

    def test_a_proxy_s_refusal_is_not_the_provider_s(self):
        proxy = web_search.parse_endpoint("http://me:pw@proxy.example")
        refusal = web_search.proxy_refusal(proxy, 401)
        self.start_afresh(tavily=refusal)
        self.run_search("lamp --via tavily", 69, TAVILY_API_KEY=KEY)
        self.assertIn("refused the user:password@", self.err)
        self.assertNotRegex(self.err, "TAVILY_API_KEY|is down")


class Choice(Searches):
    def test_bad_arguments_are_64_with_a_next_step(self):
        flags = "--limit 0|--limit 51|--time hour|--lang zh-Hans|--page 0|--timeout nan|--json --urls|--nope|--check|--via google|--via searxng,github|--via=|--not-site a:b|--via firecrawl --page 2"  # fmt: skip
        for arguments in ["", *(f"x {flag}" for flag in flags.split("|"))]:
            self.run_search(arguments, 64)
            self.assertRegex(self.err, "^web_search: .*--help")
        self.assertEqual(self.sent, [])

    def test_web_asks_in_order_until_one_answers(self):
        self.start_afresh(tavily=found("tavily", []))
        self.run_search("lamp --via web")
        self.assertEqual(self.names(), "tavily")
        self.start_afresh(tavily=reply({}, 432), exa=reply({}, 401), parallel=found("parallel"))
        for _ in range(2):
            self.run_search("lamp", WEB_SEARCH_VIA="web")
        self.assertEqual(self.names(), "tavily exa parallel exa parallel")
        self.assertRegex(self.err, "passed over tavily: its quota.*\n.*passed over exa: HTTP 401; check EXA")  # fmt: skip

    def test_web_is_offered_only_where_no_instance_was_chosen(self):
        self.run_search("lamp", 69)
        self.assertIn("--via web", self.err)
        for setting in ({"SEARXNG_URL": "http://127.0.0.1:8888"}, {"WEBTOOLS_HOST": "127.0.0.1"}):
            self.run_search("lamp", 69, **setting)
            self.assertNotIn("--via web", self.err)
        self.start_afresh(searxng=reply({"results": [], "unresponsive_engines": ["a"]}))
        self.run_search("lamp", 69)
        self.assertNotIn("--via web", self.err)

    def test_the_fallback_gets_only_what_the_default_did_not_answer(self):
        degraded = reply({"results": [], "unresponsive_engines": ["a"]})
        self.start_afresh(searxng=[reply({"results": []}), degraded], tavily=found("tavily"))
        with mock.patch.object(web_search, "QUERIES_AT_ONCE", 1):
            self.run_search("a -q b", WEB_SEARCH_FALLBACK="web")
        self.assertEqual((self.names(), self.sent[2].fields["query"]), ("searxng searxng tavily", "b"))  # fmt: skip
        self.assertRegex(self.err, "degraded.*\n.*the fallback answered: tavily")

    def test_the_fallback_does_not_stand_in_for_a_named_via(self):
        self.run_search("lamp --via searxng", 69, WEB_SEARCH_FALLBACK="web")
        self.run_search("lamp", 69, WEB_SEARCH_VIA="exa", WEB_SEARCH_FALLBACK="web")
        self.assertEqual(self.names(), "searxng exa tavily parallel")
        self.assertIn("parallel: nothing is listening", self.err)

    def test_a_silent_default_leaves_the_fallback_time(self):
        silence = threading.Event()
        self.addCleanup(silence.set)
        self.start_afresh(searxng=silence, tavily=found("tavily"))
        self.run_search("lamp --timeout 1", WEB_SEARCH_FALLBACK="tavily")
        self.assertIn("timed out", self.err)

    def test_a_fallback_of_sites_says_that_it_is_not_the_web(self):
        self.start_afresh(github=reply(sample("github")))
        self.run_search("lamp", WEB_SEARCH_FALLBACK="github")
        self.assertIn("this covered github, not the web", self.err)

    def test_a_bad_fallback_is_named(self):
        self.run_search("lamp", 64, WEB_SEARCH_FALLBACK="google")
        self.assertIn("WEB_SEARCH_FALLBACK in the environment must be", self.err)
        self.run_search("lamp", 69, WEB_SEARCH_FALLBACK="brave")
        self.assertIn("WEB_SEARCH_FALLBACK was not asked: brave needs", self.err)
        self.run_search("lamp --via web,github", 64)

    def test_check_covers_the_default_and_the_fallback(self):
        self.start_afresh(tavily=reply({"detail": {"error": "Spent"}}, 432), exa=found("exa"))
        self.run_search("--check --json", WEB_SEARCH_FALLBACK="web")
        reports = [(each["status"], each["fallback"]) for each in json.loads(self.out)["instances"]]
        self.assertEqual(reports, [("down", False), ("limited", True), ("healthy", True), ("down", True)])  # fmt: skip
        self.assertIn("Spent", self.err)
        self.start_afresh()
        self.run_search("--check", 69, WEB_SEARCH_VIA="firecrawl", FIRECRAWL_API_KEY=KEY)
        self.assertEqual(self.names(), "firecrawl")


class Markdown(unittest.TestCase):
    def test_marks_go_and_text_stays(self):
        table = [
            ("## Title. # Next\n> said *so*", "Title. Next\nsaid so"),
            ("**[`a*b*`](https://x.example/(y))** ![logo](/l.png)", "a*b* logo"),
            ("[![badge](https://x.example/b.svg)](https://x.example/)", "badge"),
            ("```sh\n# a **comment**\n```", "# a **comment**\n"),
            ("한국어**굵게**는", "한국어굵게는"),
            ("| a |\n|---|\n| snake\\_case &amp; more |", "| a |\n\n| snake_case & more |"),
        ]
        same = ["f(*args, **kwargs) or g(**more)", "2**10 and 3**4, 2 * 3 * 4", "C# and issue #7", "__init__ _x_", "fns[0](x)", "Vec<T> & <b>", "char *p, *q", "src/*/a/*"]  # fmt: skip
        for text, expected in table + [(text, text) for text in same]:
            self.assertEqual(web_search.without_markdown(text), expected)
