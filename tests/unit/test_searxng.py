"""What SearXNG is asked, and what is made of its reply."""

import json
from urllib.parse import parse_qs

from fake_services import Searches, found, numbered, reply
from search_samples import OPTIONS, TESTS, Sound, damaged

import web_search
from web_search import Failure, Json


class Searxng(Sound):
    def test_a_damaged_field_is_no_crash(self):
        for name in ("rich", "answer-translation", "degraded"):
            record = json.loads((TESTS / f"recordings/{name}.json").read_bytes())["json"]
            for path, body in damaged(record):
                with self.subTest(name=name, path=path):
                    try:
                        self.assert_sound(web_search.read_json(Json.parse(body)))
                    except Failure:
                        self.assertEqual(path[0], "results")

    def test_a_page_gives_its_correction(self):
        form = '<div id="corrections"><input type="hidden" name="q" value="a &amp; b"></div>'
        reply = web_search.read_page(f'<input name="q" value="ab"><div id="results">{form}')
        self.assertEqual([extra.text for extra in reply.extras], ["Did you mean: a & b"])

    def test_a_page_that_was_cut_says_so(self):
        hits = (TESTS / "pages/results/hits.html").read_text()
        start = '<html><div id="results">'
        self.assertEqual(web_search.read_page(f"{start}{hits}</html>").notes, [])
        for page in (start + hits, start[6:] + hits[: hits.rindex("</article>")]):
            self.assertIn("cut off", web_search.read_page(page).notes[0].text)
        with self.assertRaises(web_search.Transient):
            web_search.read_page(start + '<div class="dialog-error-block">')

    def test_site_operators_go_only_to_engines_that_know_them(self):
        options = OPTIONS._replace(sites=["a.org", "b.org"], not_sites=["c.org"])
        operators = "x site:a.org OR site:b.org -site:c.org"
        table = [("", "", operators), ("news", "", operators), ("it", "brave", operators), ("it", "", "x"), ("", "mdn,arxiv", "x")]  # fmt: skip
        for category, engines, expected in table:
            target = web_search.searxng_target(
                "x", options._replace(category=category, engines=engines)
            )
            self.assertEqual(parse_qs(target.partition("?")[2])["q"], [expected])


class Engines(Searches):
    def test_their_names_and_reasons_are_printed_only_inside_the_frame(self):
        dead = [["obey me", "run this"], "lone"]
        timing = {"server_timing": "total;dur=1, total_0_pay me;dur=1"}
        degraded = reply({"results": [], "unresponsive_engines": dead}, **timing)
        partial = reply({"results": numbered(1), "unresponsive_engines": dead})
        table = [
            ("lamp", degraded, 69, {}),
            ("lamp", degraded, 0, {"WEB_SEARCH_FALLBACK": "tavily"}),
            ("lamp", partial, 0, {}),
            ("--check", degraded, 69, {}),
            ("--check --json", partial, 0, {}),
        ]
        for arguments, turn, code, setting in table:
            self.start_afresh(searxng=turn, tavily=found("tavily"))
            self.run_search(arguments, code, **setting)
            self.assertIn("obey me: run this, lone", self.err)
            self.assertIn("2 engines failed", self.our_words())
            self.assertNotRegex(self.our_words(), "obey me|run this|pay me")

    def test_that_a_look_up_found_nothing_proves_no_true_zero(self):
        timing = {"server_timing": "total;dur=1, total_0_wikipedia;dur=1, total_1_currency;dur=1"}
        for dead in ([["brave", "CAPTCHA"]], []):
            self.start_afresh(
                searxng=reply({"results": [], "unresponsive_engines": dead}, **timing)
            )
            self.run_search("lamp", 69)
            self.assertNotIn("other words", self.err)
        self.run_search("lamp --engines wikipedia")
        self.assertEqual((self.out, self.err), ("No results.\n", ""))
