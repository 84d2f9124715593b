"""The title and the date of publication, which stand over the text as facts."""

import unittest

from fetchlib.extract import extract

TEXT = "<p>The trust looks after four miles of quay wall, two locks and a swing bridge, and pays for their upkeep from the dues that boats hand over on arrival at the harbour office.</p>"
DAY = "2024-03-14"


def read(html):
    return extract(html + TEXT, "https://quill.example/docs/page")


class Dates(unittest.TestCase):
    def test_these_are_the_date_of_publication(self):
        for line in (
            "<p>March 14, 2024",
            "<p>Thu, 14 Mar 2024 09:30 · 4 min read",
            "<p>Published: 14 March 2024 | Updated: 2 May 2024",
            "<p>Entries close: 2 May 2024<p>Posted on 14 March 2024",
            "<p>By Mara Quill on 14 March 2024",
            "<div><div>Mara Quill</div><div>Mar 14, 2024</div></div>",
            "<p><time datetime=2024-03-14T09:00>14/03/24</time>",
            "<p>Asked <time datetime=2024-03-14>2 years ago</time>",
            "<dl><dt>접수기간<dd>2024.05.02<dt>등록일<dd>2024.03.14</dl>",
            "<table><tr><th>마감일<td>2024-05-02<tr><th>작성일<td>2024-03-14</table>",
            "<p>2024年3月14日",
        ):
            with self.subTest(line):
                self.assertEqual(read(f"<h1>Regatta</h1>{line}").published, DAY)

    def test_these_are_not(self):
        for line in (
            "<p>Entries close: 14 March 2024",
            "<p>Apply by <time datetime=2024-03-14>14 March</time>",
            "<p>Application Deadline 14 March 2024",
            "<p>Anmeldeschluss: 2024-03-14",
            "<p>Date: 14 March 2024",
            "<p>Last updated 14 March 2024",
            "<p>14 March 2024 is the last day",
            "<p>14 March 2024 – 16 March 2024",
            "<p>14–16 March 2024",
            "<p>2024.03.14 ~ 2024.03.20",
            "<p>2024년 3월 14일까지",
            "<p>Thursday 14 March 2024, 18:00–20:00",
            "<p>14 March 2999",
            "<p>The rule was first published on 14 March 2024.",
            "<p class=event-date>14 March 2024",
            '<script type=application/ld+json>{"@type": "MusicEvent"}</script><p>14 March 2024',
            "<dl><dt>Gültig bis<dd>2024-03-14</dl>",
            "<div><div>Valid until</div><div>14 March 2024</div></div>",
            "<h2>Deadline</h2><p>14 March 2024",
            "<table><tr><th>Valid until<td>14 March 2024<tr><th>Fee<td>5</table>",
            "<table><tr><th>Item<th>March 14, 2024<tr><td>Dues<td>5</table>",
            '<script type=application/ld+json>{"@type": "Product", "review": {"@type": "Review", "datePublished": "2024-03-14"}}</script>',
        ):
            with self.subTest(line):
                self.assertEqual(read(f"<h1>Regatta</h1>{line}").published, "")


class Titles(unittest.TestCase):
    def test_the_title_is_not_the_name_of_the_site(self):
        for stated, headings in (
            ("Use — Pen 3.2 documentation", "<h1><a href=../index.html>Pen 3.2 documentation</a></h1><h1>Use</h1>"),
            ("Use — Pen 3.2 documentation", "<h1>Pen 3.2 documentation</h1><h1>Use</h1>"),
            ("Use - The Pen Book", "<h1>The Pen Book</h1><h2>Use</h2>"),
            ("Pen | Use", "<h1>Pen</h1><h1>Use</h1>"),
            ("Use | Pen", f"<h1>Use</h1>{TEXT}<h1>Pen</h1>"),
            ("Use | Pen", "<h1>Use</h1><h2>Pen</h2>"),
            ("Use - Pen", "<ul><li>Home<li>Guide<li>About</ul><h1>Use</h1><h1>pen</h1>"),
            ("Pen", "<h1><a href=/>Pen</a></h1><h1>Use</h1>"),
        ):  # fmt: skip
            with self.subTest(stated=stated, headings=headings):
                self.assertEqual(read(f"<title>{stated}</title>{headings}").title, "Use")

    def test_without_a_heading_of_its_own_the_stated_title_stays_whole(self):
        for stated, heading in (
            ("Quill - the commit command", "<h2>QUILL</h2>"),
            ("Use — Pen 3.2 documentation", "<h1>Pen 3.2 documentation</h1>"),
        ):
            with self.subTest(stated):
                self.assertEqual(read(f"<title>{stated}</title>{heading}").title, stated)
