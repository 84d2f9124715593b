import unittest

from fetchlib.base.records import Form
from fetchlib.errors import Failure
from fetchlib.extract.links import links_of
from fetchlib.markdown.inline import Link
from fetchlib.markup.parse.tree import parse
from fetchlib.output import link_list
from fetchlib.output.parts import Selection
from fetchlib.text.document import of_text

BASE = "https://site.example/docs/page"
DOCS = "https://site.example/docs/"


def links(html):
    return links_of(parse(html), BASE)


def listed(page_links, max_chars=8000, **asked):
    document = of_text("Text.", Form.TEXT)._replace(links=page_links)
    return link_list.links_of(document, Selection(max_chars, **asked)).part(max_chars)


class LinksOfAPage(unittest.TestCase):
    def test_target_and_text(self):
        for html, expected in (
            ('<nav hidden><a href="../a?x=1&amp;y=2#b">The <b>A</b>\n page</a></nav>', [("https://site.example/a?x=1&y=2#b", "The A page")]),
            ('<frameset><frame src="toc.html" title="Contents"></frameset><map><area href="b" alt="North"></map>', [(DOCS + "toc.html", "Contents"), (DOCS + "b", "North")]),
            ('<a href="a"><img alt="Logo"></a>', [(DOCS + "a", "Logo")]),
            ('<a href="a" aria-label="Next"><svg><path d="M1"/></svg></a>', [(DOCS + "a", "Next")]),
            ('<a href="a"><h3>Title</h3><p>Teaser</p></a>', [(DOCS + "a", "Title Teaser")]),
            ('<a href=" a b\n.html ">x\x1b[31m\u202ey</a>', [(DOCS + "a%20b.html", "xy")]),
            ('<a href="#/guide">Guide</a><a href="#top">Top</a><a name="n">N</a>', [(BASE + "#/guide", "Guide")]),
            ('<a href="javascript:go()">x</a><a href="data:,x">y</a><a href="http://[">z</a>', []),
            ('<a href="mailto:a@site.example">Mail</a>', [("mailto:a@site.example", "Mail")]),
            ('<iframe src="toc.html" title="Contents"></iframe>', [(DOCS + "toc.html", "Contents")]),
            ("<script>'<a href=\"a\">x</a>'</script>", []),
        ):  # fmt: skip
            with self.subTest(html):
                self.assertEqual([link[:2] for link in links(html)], expected)

    def test_context(self):
        for html, expected in (
            ('<p>Other.</p><p>See <a href="a">this</a> for more.</p><p>Other.</p>', "See for more."),
            ('<dl><dt><a href="a">add</a></dt><dd><p>Stage a file.</p><p>Other.</p></dd></dl>', "Stage a file."),
            ('<table><tr><td>Other<tr><td>Retries<td><a href="a">3.1</a><tr><td>Other</table>', "Retries"),
            ('<ul><li>Other<li>retry()<ul><li>Other<li><a href="a">in quill</a></ul></ul>', "retry()"),
            ('<p>Other.</p><ul><li>Other<li><a href="a">A</a><li>Other</ul>', ""),
        ):  # fmt: skip
            with self.subTest(html):
                self.assertEqual(links(html)[0].context, expected)

    def test_a_long_base_cannot_multiply_the_page(self):
        tree = parse("".join(f'<a href="{number}">x</a>' for number in range(5000)))
        with self.assertRaisesRegex(Failure, "over the limit"):
            links_of(tree, DOCS + "d" * 7000 + "/")


class TheList(unittest.TestCase):
    def test_rows(self):
        given = [("a", ""), ("a", "A [1]"), ("a", "A [1]"), ("b)", "B"), ("c", "")]
        part = listed([Link(DOCS + path, text) for path, text in given])
        self.assertEqual(part.content, f"- [A \\[1\\]]({DOCS}a)\n- [B]({DOCS}b%29)\n- <{DOCS}c>\n")
        self.assertEqual(part.hint, "the page has 3 links")

    def test_parts_are_whole_rows_and_join_to_the_list(self):
        many = [Link(f"{DOCS}{number}", f"Page {number}") for number in range(50)]
        for size in (1, 100, 333):
            parts = [listed(many, size)]
            while parts[-1].next_offset:
                parts.append(listed(many, size, offset=parts[-1].next_offset))
            self.assertTrue(all(part.content.endswith(")\n") for part in parts))
            self.assertEqual("".join(part.content for part in parts), listed(many).content)

    def test_find(self):
        page = [
            Link(DOCS + "start", "Getting started"),
            Link(DOCS + "retries", "When jobs fail"),
            Link(DOCS + "q.pdf", "Handbook"),
            Link(DOCS + "7", "here", "The price list is"),
            Link(DOCS + "8", "설치 안내"),
        ]
        for question, expected in (
            ("retry", [1]), ("how to start", [0]), (".pdf", [2]), ("prices", [3]), ("설치", [4]), ("zebra", []),
        ):  # fmt: skip
            with self.subTest(question):
                wanted = listed([page[index] for index in expected]).content
                self.assertEqual(listed(page, find=(question,)).content, wanted)
