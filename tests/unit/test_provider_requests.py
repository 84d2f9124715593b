"""What each provider is asked, and what is done to its hits."""

import json

from fake_services import HITS, KEY, URL, Searches, found, numbered, reply
from search_samples import sample

import web_search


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
            "tavily": {"query": "rm -rf", "max_results": 20, "time_range": "week", "filter_by_published_date": True, "language": "ko", "include_published_date": True, "include_domains": ["a.org/docs"]},
            "exa": {"query": "rm -rf", "numResults": 28, "startPublishedDate": "2026-02-22T09:00:00Z", "userLocation": "KR", "includeDomains": ["a.org/docs"], "enableHighlights": True, "highlightsMaxCharacters": 500, "textMaxCharacters": 500},
            "parallel": {"objective": "rm -rf site:a.org/docs -site:b.org", "search_queries": ["rm -rf"]},
            "brave": {"q": 'rm "-rf" site:a.org/docs -site:b.org', "count": "20", "offset": "0", "freshness": "pw", "search_lang": "ko", "country": "KR", "result_filter": "web", "text_decorations": "false", "spellcheck": "false"},
            "firecrawl": {"query": "rm -rf site:a.org/docs -site:b.org", "limit": 28, "tbs": "qdr:w", "country": "KR"},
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
            ("brave --lang pt-PT", "search_lang", "pt-pt"),
            ("brave --lang en-GB", "search_lang", "en-gb"),
            ("brave --lang zh-HK", "search_lang", "zh-hant"),
            ("brave --lang id", "search_lang", None),
            ("brave --lang vi-VN", "search_lang", "vi"),
            ("brave --lang vi-VN", "country", "ALL"),
            ("brave", "country", "ALL"),
            ("brave --page 2 --not-site b.org", "count", "5"),
            ("exa --site a.org", "numResults", 5),
            ("exa --site .kr", "numResults", 20),
            ("github --not-site github.com/a", "per_page", "20"),
            ("tavily", "filter_by_published_date", None),
            ("brave --page 3 --limit 50", "offset", "2"),
            ("brave --limit 50", "count", "20"),
            ("tavily --limit 50", "max_results", 20),
            ("tavily --not-site b.org --not-site c.org/x", "exclude_domains", ["b.org", "c.org/x"]),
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

    def test_a_site_s_path_is_found_among_the_hits_of_its_host(self):
        others = [{"url": f"https://github.com/other/{number}"} for number in range(12)]
        hits = [*others, {"url": "https://github.com/psf/requests/issues/1"}]
        self.start_afresh(
            tavily=lambda: found("tavily", hits[: self.sent[0].fields["max_results"]])
        )
        self.run_search("lamp --via tavily --site github.com/psf/requests --urls")
        self.assertEqual(self.out, "https://github.com/psf/requests/issues/1\n")

    def test_a_list_that_our_filter_emptied_is_not_called_no_results(self):
        old = [{"url": URL, "publish_date": "2001-01-01"}]
        table = [
            ("--site b.org", numbered(3), "--site left out all 3 hits of parallel"),
            ("--not-site example.org --page 2", numbered(9), "--not-site left out all 9 hits"),
            ("--time day", old, "--time left out 1 older hits"),
        ]
        for flags, hits, expected in table:
            for form in ("", "--urls", "--json"):
                self.start_afresh(parallel=found("parallel", hits))
                self.run_search(f"lamp --via parallel {flags} {form}")
                self.assertIn(expected, self.err)
                self.assertNotIn("no results", (self.out + self.err).lower())

    def test_tavily_s_old_hits_are_dropped_and_its_undated_ones_are_noted(self):
        self.now = 1772355600
        old = {"url": f"{URL}/old", "published_date": "2001-01-01"}
        self.start_afresh(tavily=[found("tavily"), found("tavily", [old, *numbered(1)])])
        self.run_search("lamp --via tavily --time week --urls")
        self.assertEqual((self.out, self.err), (f"{URL}\n", ""))
        self.run_search("lamp --via tavily --time week --urls")
        self.assertEqual(self.out, "https://example.org/1\n")
        self.assertIn("hits with no date", self.err)

    def test_a_language_that_brave_lacks_is_noted(self):
        self.start_afresh(brave=found("brave"))
        self.run_search("lamp --via brave --lang id-ID", BRAVE_API_KEY=KEY)
        self.assertIn("--lang does not apply to the hits of brave", self.err)

    def test_firecrawl_drops_no_filter_without_a_note(self):
        own, cloud = {"FIRECRAWL_API_URL": "http://10.0.0.2:3002"}, {"FIRECRAWL_API_KEY": KEY}
        table = [
            (own, "--time week --lang ko", "ko", "may ignore --time and --lang"),
            (own, "--time week", None, "may ignore --time"),
            (own, "", None, "^$"),
            (cloud, "--time week", None, "^$"),
            (cloud, "--lang ko", None, "--lang does not apply"),
        ]
        for setting, flags, lang, expected in table:
            self.start_afresh(firecrawl=reply({"success": True, "data": {"web": numbered(1)}}))
            self.run_search(f"lamp --via firecrawl {flags}", **setting)
            self.assertEqual(self.sent[0].fields.get("lang"), lang)
            self.assertRegex(self.err, expected)

    def test_a_strict_mcp_server_gets_the_newer_headers_and_no_other_does(self):
        strict = reply({"error": {"code": -32022, "message": "Unsupported protocol version"}}, 400)
        self.start_afresh(parallel=[strict, found("parallel")])
        self.run_search("lamp --via parallel")
        first, second = self.sent
        self.assertNotIn("mcp-", f"{first.headers}".lower())
        self.assertIsNone(first.meta)
        expected = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "web_search"}  # fmt: skip
        self.assertLessEqual(expected.items(), second.headers.items())
        self.assertEqual(second.meta, {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}})  # fmt: skip

    def test_an_event_may_have_several_lines_and_any_line_ending(self):
        message = {"result": {"content": [{"text": json.dumps({"results": numbered(1)})}]}}
        data = [f"data: {line}" for line in json.dumps(message, indent=1).split("\n")]
        lines = [
            'data: {"method": "ping"}',
            "",
            "event: message",
            data[0],
            ": a comment",
            *data[1:],
        ]
        for ending in ("\n", "\r\n", "\r"):
            self.start_afresh(exa=reply(ending.join(lines).encode()))
            self.run_search("lamp --via exa --urls")
            self.assertEqual(self.out, "https://example.org/1\n")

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
