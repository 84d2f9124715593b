"""What each site's own search is asked, and what is made of its reply."""

import json
import re
from unittest import mock

from search_samples import NOW, OPTIONS, Sound, damaged, sample

import web_search
from web_search import Failure, Response


def asked(name, query="lamp", **changes):
    with mock.patch("time.time", return_value=NOW):
        return web_search.SERVICES[name].fields(query, OPTIONS._replace(**changes))


def read(name, body):
    return web_search.read_service(name, Response(200, {}, body), "lamp", OPTIONS)


class Sources(Sound):
    def test_each_reply_is_read(self):
        expected = {
            "github": [
                ("Lamp stalls on <b>Vec<T></b> &amp; more", "https://github.com/harbour/lamp/issues/7", "closed as not planned, 3 comments, 12 reactions, 2026-03-01: The lamp stops after an hour.", "2026-03-01"),
                ("Oil the lamp", "https://github.com/harbour/lamp/pull/8", "merged pull request, 1 comment, 2026-03-02", "2026-03-02"),
            ],
            "stackoverflow": [
                ('Is "lamp" a List<T>?', "https://stackoverflow.com/questions/11/lamp", "answered, one accepted, score 0, 2 answers, 2026-03-01, [c#] [lamp]: It fails: List<b> x</b>", "2026-03-01"),
                ("Lamp again", "https://stackoverflow.com/questions/13", "closed, unanswered, score -2", None),
            ],
            "hackernews": [
                ("Lamp 2.0", "https://news.ycombinator.com/item?id=100", "42 points, 1 comment, 2026-03-01: https://example.org/lamp", "2026-03-01"),
                ("Ask HN: Which lamp?", "https://news.ycombinator.com/item?id=101", "1 point, 2026-03-04: It's dark.", "2026-03-04"),
            ],
            "wikipedia": [
                ("Lamp (light)", "https://en.wikipedia.org/wiki/Lamp_(light)", "source of light: A lamp's wick", None),
                ("Whose lamp? 100%", "https://en.wikipedia.org/wiki/Whose_lamp%3F_100%25", "A film", None),
            ],
            "mdn": [
                ("<lamp>", "https://developer.mozilla.org/en-US/docs/Web/HTML/lamp", "Write <b>on</b> to light it.", None),
                ("::wick", "https://developer.mozilla.org/en-US/docs/Web/CSS/::wick", "", None),
            ],
            "arxiv": [
                ("Lamps with $n < 3$ wicks", "https://arxiv.org/abs/2603.00001v2", "First Author et al., 2026-03-01: We light them.", "2026-03-01"),
                ("Old lamps", "https://arxiv.org/abs/astro-ph/0601001v1", "", None),
            ],
        }  # fmt: skip
        for name in web_search.SOURCES:
            hits = read(name, sample(name)).hits
            self.assertEqual([(*hit[:3], hit.published) for hit in hits], expected[name])
            self.assertEqual({hit.engine for hit in hits}, {name})

    def test_a_damaged_field_costs_at_most_its_own_hit(self):
        for name in web_search.parse_via("sites", None):
            for path, body in damaged(json.loads(sample(name))):
                with self.subTest(name=name, body=body):
                    try:
                        reply = read(name, body)
                    except Failure:
                        self.assertEqual(len(path), 1)
                        continue
                    self.assert_sound(reply)
                    self.assertTrue(reply.hits or b": []" in body)

    def test_a_feed_with_any_element_missing_empty_or_odd(self):
        feed = sample("arxiv").decode()
        for element in re.finditer(r"<([\w:]+)>[^<]*</\1>", feed):
            name = element[1]
            for odd in ("", f"<{name}/>", f"<{name}></{name}>", f"<{name}><x>1</x></{name}>"):
                body = feed[: element.start()] + odd + feed[element.end() :]
                reply = read("arxiv", body.encode())
                self.assert_sound(reply)
                self.assertTrue(reply.hits, body)

    def test_a_wrong_shape_is_never_zero_hits(self):
        bodies = [b"", b"null", b"[]", b"{}", b"<html>Log in</html>", b'{"error": {"code": "x"}}', b"[" * 100_000]  # fmt: skip
        bodies += [
            b'{"items": [{}], "hits": [1], "pages": [null], "documents": [{"mdn_url": "@x"}]}'
        ]
        bodies += [b"<feed><entry><id>https://arxiv.org/api/errors#x</id><title>Error</title></entry></feed>"]  # fmt: skip
        bodies += [b"<feed><opensearch:totalResults>9</opensearch:totalResults></feed>"]
        bodies += [b'{"items": [], "incomplete_results": true}']
        for name in web_search.SOURCES:
            for body in [*bodies, sample(name)[:-20]]:
                with self.subTest(name=name, body=body[:80]), self.assertRaises(Failure):
                    read(name, body)

    def test_an_empty_list_is_zero_hits(self):
        empty = b'{"items": [], "hits": [], "pages": [], "documents": []}'
        feed = b"<feed><opensearch:totalResults>0</opensearch:totalResults></feed>"
        for name in web_search.SOURCES:
            reply = read(name, feed if name == "arxiv" else empty)
            self.assertEqual(reply.hits, [])

    def test_github_s_incomplete_results_are_noted(self):
        body = sample("github").replace(b"false", b"true")
        self.assertIn("incomplete", read("github", body).notes[0].text)

    def test_which_filters_each_service_ignores(self):
        options = OPTIONS._replace(time="day", lang="ko", page=2)
        expected = {"tavily": "page", "exa": "lang page", "parallel": "time lang page", "brave": "", "firecrawl": "page", "developer": "time lang page", "github": "lang", "stackoverflow": "lang", "hackernews": "lang", "wikipedia": "time page", "mdn": "time", "arxiv": "lang"}  # fmt: skip
        ignored = web_search.ignored_filters
        rows = web_search.SERVICES
        self.assertEqual({name: " ".join(ignored(rows[name], options)) for name in rows}, expected)
        self.assertEqual(ignored(rows["mdn"], OPTIONS._replace(lang="sw")), ["lang"])

    def test_what_is_asked(self):
        week_ago = NOW - 7 * 86400
        table = [
            ("github", "lamp", {"time": "week"}, "q", "lamp is:issue created:>=2026-02-22"),
            ("github", "lamp is:pr repo:a/b", {}, "q", "lamp is:pr repo:a/b"),
            ("github", '--no-cache std::move f(x) NOT "a: b" label:"c d"', {}, "q", '"--no-cache" "std::move" "f(x)" "NOT" "a: b" label:"c d" is:issue'),
            ("github", "lamp", {"sites": ["github.com/a/b/issues", "github.com/c", "x.org"]}, "q", "lamp is:issue (repo:a/b OR user:c)"),
            ("github", "lamp repo:a/b repo:c/d", {}, "advanced_search", "true"),
            ("github", "lamp repo:a/b", {"sites": ["github.com/a/b"]}, "advanced_search", ""),
            ("github", "mentions:ann linked:pr team:a/b archived:false interactions:>9 -label:x", {}, "q", "mentions:ann linked:pr team:a/b archived:false interactions:>9 -label:x is:issue"),
            ("github", "lamp is:merged", {}, "q", "lamp is:merged is:pr"),
            ("github", "lamp draft:false base:main review:approved", {}, "q", "lamp draft:false base:main review:approved is:pr"),
            ("github", "type:str state:None in:list is:open", {}, "q", '"type:str" "state:None" "in:list" is:open is:issue'),
            ("hackernews", 'why my "old lamp" stalls', {}, "optionalWords", "why my stalls"),
            ("hackernews", "old lamp", {}, "optionalWords", ""),
            ("mdn", "lamp", {"lang": "ko-KR"}, "locale", "ko"),
            ("mdn", "lamp", {"lang": "pt"}, "locale", "pt-BR"),
            ("arxiv", 'cat:cs.DC au:"A Author" x:y', {}, "search_query", 'cat:cs.DC AND au:"A Author" AND all:"x:y"'),
            ("github", "lamp", {"limit": 20}, "per_page", "20"),
            ("stackoverflow", "rm -rf a&b=c 한", {}, "q", 'rm "-rf" a&b=c 한'),
            ("stackoverflow", "lamp", {"time": "week"}, "fromdate", str(week_ago)),
            ("hackernews", "lamp", {}, "page", "0"),
            ("hackernews", "lamp", {"time": "week"}, "numericFilters", f"created_at_i>{week_ago}"),
            ("wikipedia", '!important "a -b"', {}, "q", '"!important" "a -b"'),
            ("mdn", ":has", {"page": 2}, "page", "2"),
            ("arxiv", 'lamp OR "dark matter" - au:x', {}, "search_query", 'all:lamp AND all:"OR" AND all:"dark matter" AND au:x'),
            ("arxiv", "lamp", {"time": "day"}, "search_query", "all:lamp AND submittedDate:[202602280900 TO 202603010900]"),
            ("arxiv", "lamp", {"page": 3}, "start", "10"),
        ]  # fmt: skip
        for name, query, changes, key, expected in table:
            self.assertEqual(str(asked(name, query, **changes)[key]), expected)

    def test_a_query_that_a_source_cannot_take_is_not_sent(self):
        for name, query in (
            ("github", "lamp " * 60),
            ("arxiv", "?!"),
            ("wikipedia", "x" * 301),
            ("mdn", "등" * 67),
            ("brave", "a " * 51),
            ("brave", "x" * 401),
        ):
            with self.assertRaises(web_search.Misuse):
                asked(name, query)

    def test_how_each_site_says_that_its_quota_is_spent(self):
        spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(NOW + 40)}
        table = [
            (403, spent, "{}", 40),
            (200, spent, "{}", 40),
            (200, {**spent, "x-ratelimit-remaining": "9"}, "{}", 0),
            (403, {}, '{"message": "a secondary rate limit"}', 60),
            (403, {}, '{"message": "no"}', 0),
            (429, {"retry-after": "17"}, "<html>", 17),
            (429, {"retry-after": "soon"}, "", 60),
            (400, {}, '{"error_name": "throttle_violation", "error_message": "in 7200 seconds"}', 7200),
            (400, {}, '{"error_name": "bad_parameter"}', 0),
            (200, {}, '{"items": [{"title": "throttle_violation"}], "backoff": 10}', 10),
        ]  # fmt: skip
        with mock.patch("time.time", return_value=NOW):
            for status, headers, body, expected in table:
                wait = web_search.quota_wait(
                    "github", Response(status, headers, body.encode()), "lamp"
                )
                self.assertEqual(wait, expected, (status, headers, body))
