"""--via developer. No reply of the real index was seen: these have the shape of its docs."""

import json

from fake_services import KEY, Searches, reply

ISSUE = {"id": "issue:acme/quill#7", "type": "issue", "url": "https://example.org/7", "title": "Retries", "passages": [{"text": "Set `retries`."}, {"text": "**Fixed**."}]}  # fmt: skip
MANUAL = {"type": "doc", "url": "https://example.org/doc", "passages": [{"text": "# Retry"}]}
WHOLE = {"doc": "ok", "issue": "ok", "pull_request": "ok", "readme": "skipped"}


def answer(results, coverage=WHOLE, **more):
    return reply({"success": True, "results": results, "coverage": coverage, **more})


class DeveloperIndex(Searches):
    def test_it_needs_no_key_and_its_passages_are_the_snippet(self):
        self.start_afresh(developer=answer([ISSUE, MANUAL]))
        self.run_search("retry --via developer --json")
        hits = [(hit["title"], hit["snippet"], hit["engine"]) for hit in json.loads(self.out)]
        self.assertEqual(hits, [("Retries", "Set retries. Fixed.", "developer"), ("", "Retry", "developer")])  # fmt: skip
        self.assertEqual((self.err, self.sent[0].url), ("", "https://api.firecrawl.dev/v2/search/developer"))  # fmt: skip

    def test_what_is_asked(self):
        table = [
            ("retry", {"query": "retry", "k": 5}),
            ("repo:a/b retry repo:c/d.js", {"query": "retry", "k": 5, "repos": ["a/b", "c/d.js"]}),
            ("repo:x retry", {"query": "repo:x retry", "k": 5}),
            ("retry --site github.com/a/b/issues", {"query": "retry", "k": 20, "repos": ["a/b"]}),
            ("retry --site github.com/a/b --site a.org", {"query": "retry", "k": 20}),
            ("retry --lang ko --time day --page 2", {"query": "retry", "k": 10}),
        ]
        for arguments, expected in table:
            self.run_search(f"{arguments} --via developer", 69)
            self.assertEqual(self.sent[-1].fields, expected)
        self.run_search("repo:a/b --via developer", 64)

    def test_only_the_cloud_s_own_key_goes_to_the_cloud(self):
        table = [
            ({}, f"Bearer {KEY}"),
            ({"FIRECRAWL_API_URL": "https://api.firecrawl.dev/v2"}, f"Bearer {KEY}"),
            ({"FIRECRAWL_API_URL": "http://me:pw@10.0.0.2:3002"}, None),
            ({"WEBTOOLS_HOST": "10.0.0.2"}, None),
        ]
        for setting, expected in table:
            self.start_afresh()
            self.run_search("retry --via developer", 69, FIRECRAWL_API_KEY=KEY, **setting)
            self.assertEqual([(each.name, each.headers.get("Authorization")) for each in self.sent], [("developer", expected)])  # fmt: skip

    def test_it_is_asked_only_when_named(self):
        for arguments in ("", "--via web", "--via sites", "--via firecrawl"):
            self.run_search(f"retry {arguments} --site github.com", 69, FIRECRAWL_API_KEY=KEY)
        self.assertNotIn("developer", self.names())

    def test_coverage_tells_an_outage_from_zero_hits(self):
        table = [
            ([], WHOLE, 0, "(?s)^No results.*not the web"),
            ([], WHOLE | {"issue": "degraded"}, 69, "(?s)issue: degraded.*other words once"),
            ([], {"doc": "unavailable", "issue": "new state"}, 69, "search is down"),
            ([], {"doc": "skipped"}, 69, "no part of the index"),
            ([ISSUE], WHOLE | {"doc": "unavailable"}, 0, "(?s)may be incomplete.*doc: unavailable"),
        ]
        for results, coverage, code, expected in table:
            self.start_afresh(developer=answer(results, coverage))
            self.run_search("retry --via developer", code)
            self.assertRegex(self.out + self.err, expected)
            self.assertNotRegex(self.our_words(), "SearXNG|unavailable")

    def test_a_repository_that_is_not_indexed_is_named(self):
        repos = [{"repo": "a/b", "indexed": True}, {"repo": "c/d", "indexed": False}]
        self.start_afresh(developer=answer([], repos=repos))
        self.run_search("retry repo:a/b repo:c/d --via developer")
        self.assertRegex(self.err, "not in the index.*--via github\n.*\nc/d\n")
