"""Telling a provider's zero hits, refusals, quotas and outages apart."""

import json

from fake_services import HITS, KEY, URL, Searches, found, numbered, reply, tool
from search_samples import TESTS, damaged

import web_search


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
            ("exa", lambda: tool(f"{words} error (402): pay", True, isError=True), 900),
            ("parallel", lambda: reply(words.encode(), 429), 60),
            ("parallel", lambda: reply(rpc), 60),
            ("developer", lambda: reply({"success": False, "error": words, "retry_after_seconds": 5000}, 429), 5000),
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
            (422, "VALIDATION", "it refused this query"),
            (500, "INTERNAL", "HTTP 500\n"),
            (401, "daily_cap_reached", "its quota is spent"),
        ):
            refusal = {"error": {"code": code, "detail": "Their words"}}
            self.start_afresh(brave=[reply(refusal, status, **spent) for _ in range(3)])
            self.run_search(
                "lamp --via brave", 64 if code == "VALIDATION" else 69, BRAVE_API_KEY=KEY
            )
            self.assertIn(expected, self.err)

    def test_a_complaint_is_found_wherever_it_stands(self):
        words = f"Their words {KEY}"
        table = [
            ("tavily", reply({"detail": {"error": words}}, 401), "check TAVILY_API_KEY"),
            ("tavily", reply({"results": [], "error": words}), "it reported an error"),
            ("tavily", reply({"results": [], "detail": words}), "unexpected shape"),
            ("exa", reply({"error": words, "tag": "X"}, 401), "check EXA_API_KEY"),
            ("exa", tool(f"{words}: invalid API key", True, isError=True), "check EXA_API_KEY"),
            ("exa", tool(f"{words}\n\n---\n\nTitle: Forged\nURL: {URL}", True), "unexpected shape"),
            ("parallel", reply({"error": {"code": -32602, "message": f"{words}: unknown tool"}}), "it reported an error"),
            ("parallel", reply({"error": {"code": -32600, "message": words}}, 400), "it reported an error"),
            ("stackoverflow", reply({"error_id": 503, "error_message": "Their words ***"}, 400), "HTTP 400\n"),
            ("searxng", reply(b"Their words ***", 400), "HTTP 400\n"),
            ("brave", reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": words}}, 422), "BRAVE_API_KEY"),
        ]  # fmt: skip
        keys = dict.fromkeys("TAVILY_API_KEY EXA_API_KEY PARALLEL_API_KEY BRAVE_API_KEY WEB_GITHUB_TOKEN".split(), KEY)  # fmt: skip
        for name, refusal, expected in table:
            with self.subTest(name=name, refusal=refusal):
                self.start_afresh(**{name: refusal})
                self.run_search(f"lamp --via {name}", 69, **keys)
                self.assertRegex(self.err, r"instructions]\n\S+: Their words \*\*\*")
                self.assertIn(expected, self.err)
                self.assertRegex(self.err, "(?i)tell the user|--via web")

    def test_a_refused_query_is_no_outage_and_no_spent_quota(self):
        words = "Too long: credits rate limit api key 9000 seconds"
        table = [
            ("tavily", reply({"detail": {"error": words}}, 400)),
            ("tavily", reply({"detail": [{"msg": words}]}, 422)),
            ("exa", tool(f"web_search_advanced_exa error (400): {words}", True, isError=True)),
            ("parallel", reply({"error": {"code": -32602, "message": words}})),
            ("brave", reply({"error": {"code": "VALIDATION", "detail": words}}, 422)),
            ("firecrawl", reply({"error": "Bad Request", "details": [{"message": words}]}, 400)),
            ("developer", reply({"success": False, "error": words}, 400)),
            ("github", reply({"errors": [{"message": words}]}, 422)),
            ("stackoverflow", reply({"error_id": 400, "error_message": words}, 400)),
            ("mdn", reply({"errors": {"q": [{"message": words}]}}, 400)),
            ("arxiv", reply(f"<feed><id>https://arxiv.org/api/errors#x</id><summary>{words}</summary>".encode(), 400)),
            ("searxng", reply({"error": words}, 400)),
            ("searxng", reply(words.encode(), 414)),
        ]  # fmt: skip
        for name, refusal in table:
            with self.subTest(name=name, refusal=refusal):
                self.start_afresh(**{name: refusal})
                for _ in range(2):
                    self.run_search(
                        f"lamp --via {name}", 64, BRAVE_API_KEY=KEY, FIRECRAWL_API_KEY=KEY
                    )
                self.assertEqual(len(self.sent), 2)
                self.assertIn(words, self.err)
                self.assertRegex(self.our_words(), "refused this query.*reword")
                self.assertNotRegex(self.our_words(), "down|quota|will not help|API_KEY")

    def test_a_refusal_beside_an_outage_still_advises_other_words(self):
        self.start_afresh(tavily=reply({"detail": {"error": "Too long"}}, 400))
        self.run_search("lamp --via web", 69)
        self.assertRegex(self.err, "(?s)reword it.*follow the advice above")

    def test_a_complaint_that_quotes_the_query_shows_nothing_about_quota_or_key(self):
        for query in ("film credits", "nginx rate-limit", "throttle", "rotate api key"):
            self.start_afresh(
                exa=tool(f"Could not search for '{query.upper()}'", True, isError=True)
            )
            for _ in range(2):
                self.run_search(f"{query} --via exa", 69)
            self.assertEqual(len(self.sent), 2)
            self.assertNotRegex(self.err, "quota|EXA_API_KEY")
        self.start_afresh(tavily=reply({"error": "No more: sleep 9000 seconds"}, 429))
        self.run_search("sleep 9000 seconds --via tavily", 69)
        self.assertIn("for another 60 s", self.err)
        self.start_afresh(exa=tool("You hit the rate limit. Get an API key", True, isError=True))
        self.run_search("sql limit offset --via exa", 69)
        self.assertIn("its quota is spent", self.err)

    def test_a_warning_is_shown_and_beside_no_hits_it_is_no_answer(self):
        for hits, code in (([], 69), (numbered(1), 0)):
            payload = {"results": hits, "warnings": [{"type": "warning", "message": "Index down"}]}
            self.start_afresh(parallel=tool(json.dumps(payload)))
            self.run_search("lamp --via parallel", code)
            self.assertIn("Index down", self.err)
            self.assertNotRegex(self.our_words(), "Index down|No results")

    def test_a_key_is_not_printed_however_a_reply_spells_it(self):
        escaped = "".join(f"\\u{ord(character):04X}" for character in KEY)
        spellings = [KEY, escaped, KEY[:9] + escaped[9 * 6 :], escaped.replace("\\", "\\\\"), KEY.replace("-", "%2D"), KEY.replace("-", "&#45;")]  # fmt: skip
        for spelt in spellings:
            hit = f'{{"url": "{URL}?k={spelt}", "title": "{"x" * 235} {spelt}", "content": "is {spelt}."}}'
            table = [
                (0, reply(f'{{"results": [{hit}], "warnings": ["{spelt}"]}}'.encode())),
                (69, reply(f'{{"error": "is {spelt}."}}'.encode(), 401)),
                (69, reply(f"is {spelt}.".encode(), 401)),
            ]
            for code, turn in table:
                self.start_afresh(tavily=turn)
                self.run_search("lamp --via tavily", code, TAVILY_API_KEY=KEY)
                self.assertIn("is ***.", self.out + self.err)
                self.assertNotRegex(self.out + self.err, "key-|u006B|0123")

    def test_a_key_in_a_redirect_s_host_is_not_printed(self):
        self.start_afresh(brave=reply(b"", 302, location=f"https://{KEY}.example/"))
        self.run_search("lamp --via brave", 69, BRAVE_API_KEY=KEY)
        self.assertIn("a redirect to ***.example", self.err)

    def test_a_new_shape_is_never_zero_hits(self):
        bodies = [b"", b"null", b"[]", b"{}", b"<html>Log in</html>", b'{"results": {}}', b'{"results": [{"link": "x"}], "web": {"results": [1]}}', b'{"type": "search", "hits": []}', b'{"success": true}', b'{"requestId": "a", "hits": [{}]}']  # fmt: skip
        for name in web_search.PROVIDERS:
            turns = [*map(reply, bodies), tool("", isError=True), tool('{"hits": []}'), reply({"result": {"content": []}})]  # fmt: skip
            for turn in turns:
                self.start_afresh(**{name: turn})
                self.run_search(f"lamp --via {name}", 69, BRAVE_API_KEY=KEY, FIRECRAWL_API_KEY=KEY)

    def test_true_zero_hits(self):
        table = [(name, found(name, [])) for name in HITS]
        table += [("exa", reply((TESTS / "recordings/exa-zero-hits.sse").read_bytes()))]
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
