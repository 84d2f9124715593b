import gzip
import threading
import time
import unittest
import zlib

from fetchlib.base import urls
from fetchlib.base.jobs import Pool
from fetchlib.crawl import indexes, robots
from fetchlib.crawl.frontier import Frontier
from fetchlib.crawl.indexes import generator_of
from fetchlib.crawl.scope import Scope, Spelling, page_key
from fetchlib.find.relevance import Relevance
from fetchlib.markdown.inline import Link

SITE = "https://site.example"
SCOPE = Scope(urls.parse(f"{SITE}/docs/"), "/docs/")


class Robots(unittest.TestCase):
    def test_rules(self):
        for rules, allowed, forbidden in (
            ("Disallow: /a\nAllow: /a/b", "/a/b/c /A /b", "/a /ab /a/c"),
            ("Allow: /\nDisallow: /a/", "/a", "/a/"),
            ("Disallow: /a\nAllow: /a", "/a", ""),
            ("Disallow:", "/ /a", ""),
            ("Disallow: /*.pdf$", "/a.pdf?x /a.pdfs", "/a.pdf /b/.pdf.pdf"),
            ("Disallow: /*?*s=", "/s= /a?b", "/a?b=1&s=2"),
            ("Disallow: /\nAllow: /$", "/", "/a"),
            ("Disallow: /ab*b$", "/ab", "/abb"),
            ("Disallow: /%7ea\nDisallow: /문\nDisallow: /x%2fy", "/x/y", "/~a /%EB%AC%B8 /x%2Fy /%7Ea"),
            ("Disallow: /a%2A\nDisallow: /b$c", "/ab /b", "/a* /b$c"),
            ("Disallow: /a:b\nDisallow: /%40me\nDisallow: /*[", "/ab", "/a%3ab /@me /a?f%5B0%5D=1"),
            ("Disallow: /?u=http://a\nDisallow: /*to=%2F", "/?to=a", "/?u=http%3A%2F%2Fa /b?to=/c"),
            ("Disallow: /*?\nDisallow: /*&", "/a%3F /a%26b", "/a?b"),
            ("Disallow: /", "/robots.txt", "/robots.txt.bak"),
            ("dISALLOW : /a # /b\rnonsense\rDisallow: /c", "/b", "/a /c"),
            ("Disallow: /" + "*a" * 200 + "b", "/" + "a" * 400, ""),
        ):  # fmt: skip
            with self.subTest(rules[:40]):
                parsed = robots.parse(f"\ufeffUser-agent: *\n{rules}")
                self.assertEqual(list(filter(parsed.allows, f"{allowed} {forbidden}".split())), allowed.split())  # fmt: skip

    def test_groups(self):
        for text, allowed in (
            ("Disallow: /a", "/a /b"),
            ("User-agent: other\nDisallow: /", "/a /b"),
            ("User-agent: web\nUser-agent: web-skill-2\nDisallow: /", "/a /b"),
            ("User-agent: *\nDisallow: /\nUser-agent: Web-Skill/1.0\nDisallow: /a", "/b"),
            ("User-agent: *\nDisallow: /\nUser-agent: web-skill", "/a /b"),
            ("User-agent: *\n\nSitemap: x\nUser-agent: other\nDisallow: /a", "/b"),
            ("User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /a", "/a /b"),
            ("User-agent: *\nDisallow: /a\nUser-agent: x\nAllow: /\nUser-agent: *\nDisallow: /b", ""),
            ("User-agent: *\n" + "#" * 500 * 1024 + "\nDisallow: /a", "/b"),
        ):  # fmt: skip
            with self.subTest(text[:60]):
                self.assertEqual(
                    list(filter(robots.parse(text).allows, ["/a", "/b"])), allowed.split()
                )


class Scopes(unittest.TestCase):
    def test_the_folder(self):
        for asked, reached, folder in (
            ("/docs/a.html", "/docs/a.html", "/docs/"),
            ("/docs", "/docs/", "/docs/"),
            ("/docs/", "/docs/start/intro", "/docs/"),
            ("/docs/latest/", "/docs/5.0/", "/docs/5.0/"),
            ("/intro", "/intro", "/"),
        ):
            self.assertEqual(Scope.around(urls.parse(SITE + asked), urls.parse(SITE + reached)).folder, folder)  # fmt: skip

    def test_what_is_no_page_of_it(self):
        paths = "/docs2/a /docs/../a /docs/%2E%2e/a /docs/..%5Ca /docs/a.ZIP /docs/_sources/a.rst.txt "  # fmt: skip
        others = ["https://site.example:8443/docs/a", "https://sub.site.example/docs/a", "mailto:a"]  # fmt: skip
        for address in [*(SITE + path for path in paths.split()), *others]:
            self.assertIsNone(SCOPE.page_at(address), address)
        self.assertEqual(
            SCOPE.page_at("http://www.site.example/docs/a#b").address, f"{SITE}/docs/a"
        )

    def test_secrets_and_loops_are_never_taken(self):
        self.assertEqual(order([], ("a/b/a/b/a", ""), ("p?api_key=1", ""), ("p", "")), ["p"])

    def test_links_that_act(self):
        always = """item/5/delete item/delete/5 delete?id=5 delete.php?post=5 deleteItem.do?no=3 unsubscribe logout.jsp
            log-out/ account/signOut p?action=delete p?cmd=removeUser p?delete=5 p?logout p?csrf_token=1 issues/12/close
            jobs/0f8fad5b-d9cb-469f-a165-70867728950e/cancel delete.html?id=5"""
        with_credentials = "delete sql/delete.html api/removeChild cart/empty p?what=purge account/delete/confirm cli/logout.html 글/삭제"
        never = "how-to-delete-a-post deploy.html item/5 item/5/history p?page=2 deleted-files.html dropdown starting"
        versioned = "docs/16/delete delete?view=v16 function.unlink.php"
        strict = SCOPE._replace(has_credentials=True)
        for paths, expected in ((always, [True, True]), (with_credentials, [False, True]), (never, [False, False]), (versioned, [False])):  # fmt: skip
            for path in paths.split():
                url = urls.parse(f"{SITE}/docs/{path}")
                self.assertEqual([SCOPE.acts(url), strict.acts(url)][: len(expected)], expected, path)  # fmt: skip

    def test_with_credentials_a_label_can_tell(self):
        url, strict = urls.parse(f"{SITE}/docs/x?c=3"), SCOPE._replace(has_credentials=True)
        self.assertEqual([strict.acts(url, label) for label in ("Log out", "삭제", "Logs")], [True, True, False])  # fmt: skip
        self.assertFalse(SCOPE.acts(url, "Log out"))

    def test_only_redirects_that_agree_are_learnt(self):
        for reached, usual in (("a/ b/ c/", "/z/"), ("a/ b/", "/z"), ("a/ b/ c/ d", "/z"), ("a/ b.html c/", "/z")):  # fmt: skip
            spelling = Spelling()
            for name in reached.split():
                spelling.note(urls.parse(f"{SITE}/{name[0]}"), urls.parse(f"{SITE}/{name}"))
            self.assertEqual(spelling.usual(urls.parse(f"{SITE}/z")).target, usual, reached)

    def test_one_page_under_many_names(self):
        def keys(paths):
            return {page_key(urls.parse(SITE + path)) for path in paths.split()}

        self.assertEqual(len(keys("/a /a/ /a.html /a/index.html /a.md /a/index.html.md /a?utm_source=x")), 1)  # fmt: skip
        self.assertEqual(len(keys("/a /A /a?p=1 /a?p=2 /a.txt /aindex")), 6)


class Indexes(unittest.TestCase):
    def test_generators(self):
        for html, expected in (
            ('<html data-content_root="../../">', ("Sphinx", "../../", "")),
            ('<script data-url_root="#">', ("Sphinx", "./", "")),
            ('<link rel="search" title="Search" href="../search/" />', ("Sphinx", "../", "")),
            ('<script id="__config" type="application/json">{"annotate": null, "base": ".."}', ("MkDocs", "../", "")),
            ('<meta name="generator" content="zensical-0.1"><script id="__config">{"base":"."}', ("Zensical", "./", "")),
            ('const path_to_root = ""; x = "searchindex-0a1b2c3d.js"', ("mdBook", "./", "searchindex-0a1b2c3d.js")),
            ('<meta name="generator" content="Doxygen 1.9.4"/>', ("Doxygen", "./", "")),
            ("<p>Sphinx and MkDocs</p>", ("", "", "")),
        ):  # fmt: skip
            self.assertEqual(generator_of(html)[:3], expected)

    def test_entries(self):
        packed = zlib.compress(
            b"q.retry py:function 1 w.html#$ -\nmy term std:term -1 g.html#t My Term\n"
        )
        for read, data, expected in (
            (indexes.inventory, b"# Sphinx inventory version 2\n#\n#\n#\n" + packed, [("w.html#", "q.retry", ""), ("g.html#t", "My Term my term", "")]),
            (indexes.mkdocs, b'{"items": [{"location": "w/#r", "title": "R", "text": "<p>Jobs</p>"}, 7]}', [("w/#r", "R", " Jobs "), ("", "", "")]),
            (indexes.mdbook, rb"""x = JSON.parse('{"doc_urls":["w.html"],"documentStore":{"docs":{"0":{"title":"R","body":"it\'s"}}}}')""", [("w.html", "R", "it's")]),
            (lambda text: indexes.sitemap(text)[0], gzip.compress(b"<urlset><loc> /a?b&amp;c </loc><loc><![CDATA[/d]]></loc>"), [("/a?b&c", "", ""), ("/d", "", "")]),
        ):  # fmt: skip
            self.assertEqual(list(read(indexes.text_of(data))), expected)
            self.assertEqual(list(read("<html>The front page</html>")), [])

    def test_sphinx_old_and_new(self):
        relevance = Relevance(["retried failing q.stop"])
        retried, failing, name = (
            relevance.of_text(word) for word in ("retried", "failing", "q.stop")
        )
        for text in (
            '{"docnames":["a","b"],"terms":{"fail":[0,1]},"titleterms":{"retri":1},"objects":{"q":[[0,1,1,"","stop"]]}}',
            '{docnames:["a","b"],terms:{fail:[0,1],"x,y:":[]},titleterms:{retri:1},objects:{q:{stop:[0,1,1,""]}}}',
        ):
            pages = indexes.sphinx(f"Search.setIndex({text})", relevance)
            self.assertEqual(pages, [("a", {name}, failing, 1), ("b", set(), failing | retried, 2)])

    def test_a_packed_file_is_bounded(self):
        self.assertEqual(
            len(indexes.text_of(gzip.compress(b" " * 20_000_000, 1))), indexes.MAX_SIZE
        )


def order(questions, *links):
    frontier = Frontier(SCOPE, Relevance(questions))
    frontier.add(Link(f"{SITE}/docs/{path}", *words) for path, *words in links)
    return [url.target[len("/docs/") :] for url in iter(lambda: frontier.take(bool), None)]


class Choice(unittest.TestCase):
    def test_the_second_link_is_the_better(self):
        common = [(f"c{name}", "Job") for name in "abcd"]
        for question, worse, better in (
            ("retry a job", ("a", "Job"), ("b", "Retries")),
            ("retry", ("a", "here", "Retries are"), ("b", "Retries")),
            ("retry", ("a", "here"), ("b", "here", "Retries are")),
            ("retry", ("a", "here"), ("b#retries", "here")),
            ("ignore", ("a", ""), ("gitignore", "")),
            ("work_mem", ("a", "mem work"), ("b", "work_mem")),
            ("재시도 횟수", ("a", "설치"), ("b", "재시도를 하려면")),
            ("retry", ("a", "Other"), ("b", "Table of Contents")),
            ("retry", ("changelog", "Retries"), ("b", "Retries")),
            ("retry", ("fr/a", "Retries"), ("guide/b", "Retries")),
            ("retry", ("_sources/a.txt", "Retries"), ("b", "Retries")),
        ):
            with self.subTest(question=question, worse=worse):
                self.assertEqual(order([question], *common, worse, better)[0], better[0].partition("#")[0])  # fmt: skip

    def test_long_pages_of_an_index_wait_once_the_likeliest_are_read(self):
        frontier = Frontier(SCOPE, Relevance(["retry"]))
        for number in range(20):
            frontier.add_page(f"{SITE}/docs/long{'g' * number}", {1}, 1, 500_000)
        frontier.add_page(f"{SITE}/docs/short", set(), 1, 2000)
        paths = [url.path for url in iter(lambda: frontier.take(bool), None)]
        self.assertIn(paths.index("/docs/short"), range(9, 13))

    def test_a_pdf_is_read_unless_it_is_a_pages_twin(self):
        self.assertEqual(
            order([], ("a.pdf", ""), ("a.html", ""), ("b.pdf", "")), ["a.html", "b.pdf"]
        )

    def test_questions_take_turns(self):
        links = [("a", "Retries"), ("b", "Retries"), ("c", "Limits")]
        self.assertEqual(order(["retry", "limit"], *links), ["a", "c", "b"])

    def test_a_calendar_does_not_crowd_out_other_pages(self):
        days = [(f"day/{number}", "Next") for number in range(50)]
        self.assertLess(order(["retry"], *days, ("guide/deep/page", "Other")).index("guide/deep/page"), 5)  # fmt: skip


class Pools(unittest.TestCase):
    def test_outcomes_come_in_the_order_of_starting(self):
        pool, has_ended, until = Pool(patience=100), threading.Event(), time.monotonic() + 600
        pool.start(0, lambda: has_ended.wait() and "first")
        pool.start(1, lambda: threading.Timer(0.05, has_ended.set).start() or "second")
        self.assertEqual([pool.next_outcome(until) for _ in "ab"], [(0, "first"), (1, "second")])
