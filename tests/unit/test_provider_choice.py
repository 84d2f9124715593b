"""Who is asked, in which order, and what --check makes of each."""

import json
import threading
import time
from unittest import mock

from fake_services import KEY, URL, Searches, found, reply
from search_samples import sample

import web_search


class Choice(Searches):
    def test_bad_arguments_are_64_with_a_next_step(self):
        flags = "--limit 0|--limit 51|--time hour|--lang zh-Hans|--page 0|--timeout nan|--json --urls|--nope|--check|--via google|--via searxng,github|--via=|--not-site a:b|--via firecrawl --page 2"  # fmt: skip
        for arguments in ["", *(f"x {flag}" for flag in flags.split("|"))]:
            self.run_search(arguments, 64)
            self.assertRegex(self.err, "^web_search: .*--help")
        self.assertEqual(self.sent, [])

    def test_web_asks_in_order_until_one_answers(self):
        self.start_afresh(tavily=found("tavily"))
        self.run_search("lamp --via web")
        self.assertEqual(self.names(), "tavily")
        self.start_afresh(tavily=reply({}, 432), exa=reply({}, 401), parallel=found("parallel"))
        for _ in range(2):
            self.run_search("lamp", WEB_SEARCH_VIA="web")
        self.assertEqual(self.names(), "tavily exa parallel exa parallel")
        self.assertRegex(self.err, "passed over tavily: its quota.*\n.*passed over exa: HTTP 401; check EXA")  # fmt: skip

    def test_web_goes_on_after_an_empty_list_or_one_that_our_filter_emptied(self):
        elsewhere = found("exa", [{"url": "https://b.org/"}])
        self.start_afresh(tavily=found("tavily", []), exa=elsewhere, parallel=found("parallel"))
        self.run_search("lamp --via web --site example.org --urls")
        self.assertEqual(self.out, f"{URL}\n")
        self.assertRegex(self.err, "(?s)passed over tavily: no hits.*left out all 1 hits of exa")

    def test_zero_hits_stand_when_no_later_provider_does_better(self):
        self.start_afresh(tavily=found("tavily", []), exa=found("exa", []))
        self.run_search("lamp --via web")
        self.assertEqual((self.out, self.names()), ("No results.\n", "tavily exa parallel"))
        self.assertIn("passed over parallel: nothing is listening", self.err)

    def test_a_slow_or_stumbling_provider_keeps_the_query_to_itself(self):
        def slow():
            time.sleep(0.3)
            return found("tavily")

        self.start_afresh(tavily=[reply({}, 503), slow], exa=found("exa"))
        with mock.patch.object(web_search, "HEAD_START", 0.01):
            for _ in range(2):
                self.run_search("lamp --via web")
                self.assertEqual(self.err, "")
        self.assertEqual(self.names(), "tavily tavily tavily")

    def test_a_silent_provider_is_overtaken_and_then_goes_last_with_a_note_each_time(self):
        silence = threading.Event()
        self.addCleanup(silence.set)
        for head_start, expected in ((0.01, "tavily goes last"), (60, "passed over tavily")):
            self.start_afresh(tavily=silence, exa=found("exa"))
            with mock.patch.object(web_search, "HEAD_START", head_start):
                self.run_search("lamp --via web --timeout 1.5")
                self.assertIn("passed over tavily: timed out", self.err)
                self.run_search("lamp --via web --timeout 1.5")
                self.assertIn(expected, self.err)

    def test_a_second_company_that_saw_the_query_is_named_even_if_the_first_answers(self):
        second_asked, silence = threading.Event(), threading.Event()
        self.addCleanup(silence.set)
        self.start_afresh(
            tavily=lambda: second_asked.wait() and found("tavily"),
            exa=lambda: second_asked.set() or silence,
        )
        self.run_search("lamp --via web --timeout 3")
        self.assertIn("(tavily", self.out)
        self.assertIn("exa was asked too", self.err)

    def test_web_is_offered_only_where_no_instance_was_chosen(self):
        degraded = reply({"results": [], "unresponsive_engines": ["a"]})
        for replies in ({}, {"searxng": degraded}):
            self.start_afresh(**replies)
            self.run_search("lamp", 69)
            self.assertIn("--via web", self.err)
            self.assertEqual("docker compose pull" in self.err, bool(replies))
            for setting in (
                {"SEARXNG_URL": "http://127.0.0.1:8888"},
                {"WEBTOOLS_HOST": "127.0.0.1"},
            ):
                self.run_search("lamp", 69, **setting)
                self.assertNotIn("--via web", self.err)

    def test_the_fallback_gets_only_what_the_default_did_not_answer(self):
        degraded = reply({"results": [], "unresponsive_engines": ["a"]})
        self.start_afresh(searxng=[reply({"results": []}), degraded], tavily=found("tavily"))
        with mock.patch.object(web_search, "QUERIES_AT_ONCE", 1):
            self.run_search("a -q b", WEB_SEARCH_FALLBACK="web")
        self.assertEqual((self.names(), self.sent[2].fields["query"]), ("searxng searxng tavily", "b"))  # fmt: skip
        self.assertRegex(self.err, "(?s)degraded.*the fallback answered: tavily")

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

    def test_check_does_not_call_a_search_healthy_that_finds_nothing(self):
        self.start_afresh(
            searxng=reply({"results": []}), firecrawl=reply({"success": True, "data": {}})
        )
        for via in ("searxng", "firecrawl"):
            self.run_search(f"--check --via {via}", 69, FIRECRAWL_API_KEY=KEY)
            self.assertIn('degraded (no hits for "wikipedia")', self.out)
