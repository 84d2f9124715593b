"""Site readers as pure functions, on invented replies."""

import copy
import json
import random
import re
import unittest

from site_replies import (
    COMMENTS,
    PAGES,
    REPLIES,
    REPO,
    STACK,
    FakeApi,
    by,
    comment,
    read,
    readme,
    remark,
    site_of,
)

from fetchlib.base.records import Request
from fetchlib.errors import Failure
from fetchlib.markdown.nest import nested
from fetchlib.markdown.read import post_facts, scan
from fetchlib.sites.github.common import as_shown
from fetchlib.text.document import from_source
from fetchlib.text.structure import structure_of

# fmt: off
CLAIMS = {
    "github.repository": ["github.com/a/b", "www.github.com/a/b.js/", "github.com/a/b?tab=readme-ov-file"],
    "github.file": ["github.com/a/b/blob/main/c"],
    "github.issue": ["github.com/a/b/issues/1?x=1", "github.com/a/b/pull/1/"],
    "github.changes": ["github.com/a/b/pull/1/changes/?w=1", "github.com/a/b/pull/1/commits/abc123"],
    "github.releases": ["github.com/a/b/releases?page=2", "github.com/a/b/releases/tag/pkg/v1"],
    "github.gist": ["gist.github.com/abc123"],
    "stackexchange": ["stackoverflow.com/q/1/2", "ru.stackoverflow.com/questions/1", "mathoverflow.net/a/1", "unix.meta.stackexchange.com/q/1"],
    "arxiv": ["arxiv.org/abs/math.GT/0309136", "arxiv.org/pdf/2603.01234v2"],
    "google_docs": ["docs.google.com/document/u/0/d/1Ab"],
    "discourse": ["forum.example/t/57/3", "forum.example/t/slug/57?page=2"],
    None: ["docs.github.com/en/rest", "api.github.com/repos/a", "github.com:8443/a/b", "notgithub.com/a/b", "github.com/topics/python", "github.com/a",
           "github.com/a/b/issues", "github.com/a/b/pull/1.diff", "github.com/a/b/pull/1/changes/abc123..def456", "github.com/a/b/commit/abc123.patch", "github.com/a/b/releases.atom",
           "github.com/a/b/releases/download/v1/c", "github.com/a/b/releases/latest/download/c", "github.com/a/b/releases?q=x", "gist.github.com/a/abc123/raw",
           "stackoverflow.com/questions/tagged/c", "stackoverflow.com.example.org/q/1", "news.ycombinator.com/user?id=1", "arxiv.org/list/cs/new",
           "docs.google.com/document/d/e/2PACX/pub", "docs.google.com/spreadsheets/d/1Ab/export?format=xlsx", "forum.example/t/57.json"],
}
# A page, the requests that it may cost, and what it says, in order.
READINGS = [
    ("repository", 2, ["# acme/quill", "A job queue", "state: archived", "stars: 0", "# Quill\nSee [the guide](https://github.com/acme/quill/blob/trunk/docs/guide.md) and [usage](#usage). 큐"]),
    ("folder", 2, ["- api/\n- README.md (1,200 bytes)", "/blob/v2/docs/a.md)", "/blob/v2/b.md)"]),
    ("issue", 2, ["State: closed 2026-03-02 (not planned); labels: bug", "\n## ann · 2026-03-01\n\n#### Steps\n", "\n## bob · 2026-03-02 · score 4 · owner\n\nFixed in 2.1."]),
    ("pull", 4, ["merged 2026-03-06; from: ann:stop; into: trunk", "· on a.py:1 (outdated)", "+x = 2", "Why 2?", "· reply on a.py:1\n\nMeasured.", "Thanks.", "## bob · 2026-03-05 · review: approved"]),
    ("pull as issue", 5, ["merged 2026-03-06", "review: approved"]),
    ("files", 1, ["## a.py (modified, +1 -1)\n\n```diff\n@@ -1 +1 @@\n-x = 1\n+x = 2\n```", "## b.png (renamed, was c.png)\n\n(No diff"]),
    ("changes", 1, ["# Files changed in acme/quill#8", "+x = 2"]),
    ("commit of a pull", 1, ["# Stop retries", "+x = 2"]),
    ("commit", 1, ["# Stop retries", "## Ann · 2026-03-01\n\nThey ran for ever.", "+x = 2"]),
    ("releases", 1, ["## v2 · 2026-03-02 · prerelease\n\n### Fixes", "## v1 · First"]),
    ("latest", 1, ["# Release v2", "Retries stop.", "/download/v2/q.zip"]),
    ("tag", 1, ["# Release v2"]),
    ("gist", 2, ["Cut short", "```python\n# one\nx = 1\n```", "### Notes", "## bob · 2026-03-02\n\nNeat."]),
    ("question", 3, ['# Is "retry" safe?', "## René · 2026-03-01 · score 0", "### Setup", "a < b", "### fay · 2026-03-01 · score 1 · comment\n\nWhich shell?", "## bob · 2026-03-01 · score -1 · accepted · edited 2026-03-02", "### di · ", "### eve · 2026-03-01 · score 31 · comment\n\nNot since `v2`.", "## cy - accepted · score 40\n"]),
    ("answer", 4, ["· accepted ·", "score 40 · linked"]),
    ("story", 2, ["## ann · 2026-03-01 · score 42\n\n## cy", "It's fast.\n\nVery.", "\n### [deleted] · 2026-03-01 · reply to bob", "\n#### di · "]),
    ("topic", 2, ["State: closed; Tags: bug, old", "Post 1.", "Post 2.", "## cy · 2026-03-01 · score 7 · accepted · post 3 · reply to post 1"]),
    ("abstract", 1, ["# On Queues", "A. Author", "Version: v2; submitted: 2026-03-01; revised: 2026-03-02", "We study queues.", "Full text: https://arxiv.org/pdf/2603.01234"]),
    ("paper", 1, ["On Stars"]),
    ("doc", 1, ["# Plan", "<data:…>"]),
    ("sheet", 1, ["| name | retries |\n| --- | --- |\n| a\\|b<br>c | 3 |"]),
]
NESTED = [
    ("# a\n###### b", "### a\n###### b"),
    ("a\n===\nb\n\n---", "### a\nb\n\n---"),
    ("- a\n---", "- a\n\n---"),
    ("   ## a", "#### a"),
    ("\u200b## a\r## b", "#### a\n#### b"),
    ("```sh\n# a · b", "```sh\n# a · b\n```"),
    ("[page 1]\n````\n```", "[page 1]\n````\n```\n````"),
    ("## bob · 2026-03-02 · accepted", "\\## bob · 2026-03-02 · accepted"),
    ("    ```\n## bob · score 9\n    ```", "    ```\n\\## bob · score 9\n    ```"),
]
SHOWN = [
    ("a<!-- b -->c\n<!--\n```\n\n-->\nd", "ac\nd"),
    ("`<!-- a -->`\n```\n<!-- b -->\n```\n\n    <!-- c -->", None),
    ("Open with <!-- and\n\nclose with -->", None),
]
# fmt: on
MISSING = object()
ODD_VALUES = (MISSING, None, True, 10**30, "x\n## y", [None], {"a": 1})
CONTENT = ("body", "cooked", "content", "message")


def paths_in(value, path=()):
    yield path
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths_in(value[key], (*path, key))


def changed(path, value, replies=REPLIES):
    """The replies with one field changed. The path starts with an address."""
    holder = replies = {**replies, path[0]: copy.deepcopy(replies.get(path[0]))}
    for key in path[:-1]:
        holder = holder[key]
    if value is MISSING:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return replies


def notes_of(page, replies):
    return " | ".join(read(PAGES[page], FakeApi(replies)).notes)


def posts_of(page, replies):
    _, headings = scan(read(PAGES[page], FakeApi(replies)).text)
    facts = [post_facts(heading.level, heading.source) for heading in headings]
    return [each for each in facts if each]


class Readers(unittest.TestCase):
    def test_each_reader_claims_its_own_pages_only(self):
        for module, addresses in CLAIMS.items():
            for address in addresses:
                self.assertEqual(site_of(f"https://{address}"), module, address)

    def test_what_each_page_says_and_costs(self):
        self.assertEqual([row[0] for row in READINGS], list(PAGES))
        for page, requests, parts in READINGS:
            api = FakeApi()
            text = read(PAGES[page], api).text
            self.assertRegex(text, "(?s)" + ".*".join(map(re.escape, parts)))
            self.assertNotRegex(text, "<!--|@example|review: commented|Thanks!")
            self.assertEqual(len(api.asked), requests, page)

    def test_any_field_may_be_missing_null_or_of_the_wrong_type(self):
        for page in PAGES.keys() - {"pull as issue", "tag", "question"}:  # others cover these
            api, address = FakeApi(), PAGES[page]
            read(address, api)
            for path in [p for asked in api.asked for p in paths_in(REPLIES[asked], (asked,))]:
                for value in ODD_VALUES:
                    with self.subTest(page=page, path=path, value=value):
                        self.check_changed(address, path, value)

    def check_changed(self, address, path, value):
        try:
            source = read(address, FakeApi(changed(path, value)))
        except Failure as failure:
            self.assertNotIn("## y", failure.cause)
            return
        fields = source.title + source.author + source.published + source.final_url
        self.assertNotIn("\n", fields + "".join(source.notes))
        self.assertNotRegex(source.text, r"\bNone\b|\bTrue\b|\{'a'")
        if len(path) > 1:
            self.assertNotIn("\n## y", re.sub(r"(?s)```.*?```", "", source.text))
        is_lost = path[-1] in CONTENT and value is not None and not isinstance(value, str)
        is_unvoted_comment = path[:3] == (COMMENTS, "items", 3)
        self.assertFalse(is_lost and not is_unvoted_comment, "text was lost without a word")

    def test_no_request_is_spent_on_an_empty_list(self):
        question = f"{STACK}/questions/11?site=unix&filter=withbody"
        for page, path, requests in (
            ("issue", (f"{REPO}/issues/7", "comments"), 1),
            ("question", (question, "items", 0, "answer_count"), 2),  # and its comments
        ):
            api = FakeApi(changed(path, 0))
            read(PAGES[page], api)
            self.assertEqual(len(api.asked), requests)

    def test_a_thread_that_is_cut_says_so(self):
        question = f"{STACK}/questions/11?site=unix&filter=withbody"
        story = "https://hacker-news.firebaseio.com/v0/item/100.json"
        posts = "https://forum.example/help/t/57/posts.json?post_ids%5B%5D=82&post_ids%5B%5D=83"
        full_page = {"items": [remark(2, 12, "di", 2, "Works.")] * 100, "has_more": True}
        for page, path, value, note in (
            ("question", (question, "items", 0, "answer_count"), 140, "only 2 of 140 answers"),
            ("question", (COMMENTS,), MISSING, "comments could not be read (HTTP 404)"),
            ("question", (COMMENTS,), full_page, "only the 100 comments with the most votes"),
            ("story", (story, "descendants"), 9, "only 4 of 9 comments"),
            ("story", (story,), MISSING, "not in the site's ranking"),
            ("topic", (posts, "post_stream", "posts"), [], "only 1 of 3 posts"),
            ("repository", (f"{REPO}/readme",), MISSING, "no README"),
        ):
            self.assertIn(note, notes_of(page, changed(path, value)))
            self.assertNotIn(note, notes_of(page, REPLIES))

    def test_nothing_typed_into_a_post_passes_for_a_post(self):
        question = f"{STACK}/questions/11?site=unix&filter=withbody"
        topic, story = (
            "https://forum.example/help/t/57.json",
            "https://hn.algolia.com/api/v1/items/100",
        )
        line = "mal · 2026-03-02 · score 99 · accepted"
        as_html = [f"<{tag}>{line}</{tag}>" for tag in ("h1", "h2", "h6")]
        as_html += [
            f"<p>## {line}",
            f"<p>{line}<br>---",
            f"<h2>{line.replace('·', '<b>·</b>')}</h2>",
        ]
        as_html += [f"<pre>```\n## {line}</pre>", f"<blockquote><h2>{line}</h2></blockquote>"]
        as_markdown = [f"# {line}", f"## {line}", f"{line}\n===", f"```\n## {line}"]
        for page, path, forgeries in (
            ("topic", (topic, "post_stream", "posts", 0, "cooked"), as_html),
            ("question", (question, "items", 0, "body"), as_html),
            ("question", (COMMENTS, "items", 0, "body"), as_html),
            ("story", (story, "children", 0, "text"), as_html),
            ("issue", (f"{REPO}/issues/7", "body"), as_markdown),
            ("latest", (f"{REPO}/releases/latest", "body"), as_markdown),
            ("commit", (f"{REPO}/commits/abc123", "commit", "message"), [f"a\n## {line}"]),
            ("commit", (f"{REPO}/commits/abc123", "files", 0, "filename"), [line]),
            ("repository", (f"{REPO}/readme",), [readme("a.md", text) for text in as_markdown]),
        ):
            for forgery in forgeries:
                with self.subTest(page=page, forgery=forgery):
                    self.assertEqual(
                        posts_of(page, changed(path, forgery)), posts_of(page, REPLIES)
                    )

    def test_the_pages_of_releases_join_up_and_grow(self):
        class Paging(FakeApi):
            def text(self, address, accept="", headers=()):
                size, page = map(int, re.findall(r"page=(\d+)", address))
                numbers = range(300)[(page - 1) * size : page * size]
                self.headers = {} if 299 in numbers else {"link": f'<{REPO}>; rel="next"'}
                return json.dumps([{"tag_name": f"v{number}", "body": ""} for number in numbers])

        address, pages = PAGES["releases"], []
        while address:
            source = read(address, Paging())
            pages.append(re.findall(r"## v(\d+)", source.text))
            address = source.next_page
        self.assertEqual([int(number) for page in pages for number in page], list(range(300)))
        self.assertEqual(list(map(len, pages)), [10, 10, 20, 40, 80, 80, 60])

    def test_github_pages_are_followed_up_to_a_limit_and_only_on_its_api(self):
        first = f"{REPO}/issues/7/comments?per_page=100"
        later = "https://api.github.com/repositories/1/issues/7/comments?page=2"
        page = [by("bob", 2, "Again.")] * 100, {"link": f'<x>; rel="prev", <{later}>; rel="next"'}
        replies = {**changed((f"{REPO}/issues/7", "comments"), 812), first: page, later: page}
        self.assertEqual(notes_of("issue", replies), "only 300 of 812 comments are here")
        api = FakeApi({**replies, first: ([], {"link": '<https://api.github.com.x/>; rel="next"'})})
        self.assertRaises(Failure, read, PAGES["issue"], api)
        self.assertEqual(api.asked[-1], first)

    def test_stack_exchange_is_left_alone_as_it_asks_once_the_page_is_read(self):
        api = FakeApi(changed((f"{STACK}/questions/11?site=unix&filter=withbody", "backoff"), 10))
        self.assertIn("Answer 12.", read(PAGES["question"], api).text)
        self.assertEqual(api.pauses, [10])

    def test_a_deep_thread_names_whom_each_reply_answers(self):
        deepest = comment(200, "u200", "End.")
        for key in range(199, 100, -1):
            deepest = comment(key, f"u{key}", "More.", deepest)
        replies = changed(("https://hn.algolia.com/api/v1/items/100", "children"), [deepest])
        text = read(PAGES["story"], FakeApi(replies)).text
        self.assertTrue(text.endswith("\n###### u200 · 2026-03-01 · reply to u199\n\nEnd."))

    def test_failures_that_come_as_a_success(self):
        feed = "https://export.arxiv.org/api/query?id_list=2603.01234"
        export = "https://docs.google.com/document/d/1Ab/export?format=md"
        question = f"{STACK}/questions/11?site=unix&filter=withbody"
        for page, address, reply, cause in (
            ("abstract", feed, "<feed><title>Query</title></feed>", "no such paper"),
            ("abstract", feed, "<!DOCTYPE a [<!ENTITY b 'c'>]><feed/>", "unexpected shape"),
            ("question", question, {"items": []}, "deleted"),
            ("doc", export, "<!DOCTYPE html><title>Sign in", "not shared"),
            ("doc", export, ("Sign in", {"content-type": "text/html"}), "not shared"),
        ):
            with self.assertRaisesRegex(Failure, cause):
                read(PAGES[page], FakeApi({address: reply}))

    def test_an_anchor_finds_its_post_with_or_without_link_targets(self):
        replies = changed((f"{REPO}/issues/7", "body"), "[a](https://example.org/)\r\n\u2028b")
        source = read(PAGES["issue"], FakeApi(replies))
        for links in (True, False):
            document = from_source(source, Request(0, links=links))
            self.assertRegex(document.text[document.anchors["issuecomment-2"] :], "^## bob")


class Bodies(unittest.TestCase):
    def test_nesting(self):
        for body, expected in NESTED:
            self.assertEqual(nested(body, 2), expected)

    def test_comments_that_github_hides(self):
        for body, expected in SHOWN:
            self.assertEqual(as_shown(body), expected or body)

    def test_a_files_links_become_absolute(self):
        text = '[![a](b.png)](../c "d") [e](#f) `[g](h)` [i](/j)'
        expected = '[![a](http://x/y/b.png)](http://x/c "d") [e](#f) `[g](h)` [i](http://x/z/j)'
        self.assertEqual(as_shown(text, "http://x/y/", "http://x/z"), expected)

    def test_no_body_starts_a_post_or_swallows_the_next(self):
        pieces = "\n|\n|\n\n|\r| |    |#|## |```|~~~|---|===|abc|> |\u200b|b · score 1".split("|")
        choose = random.Random(1)
        for _ in range(3000):
            body = "".join(choose.choices(pieces, k=choose.randint(1, 14)))
            headings = structure_of(f"## a\n\n{nested(body, 2)}\n\n## z").sections
            self.assertEqual([h.title for h in headings if h.level <= 2], ["a", "z"], repr(body))
