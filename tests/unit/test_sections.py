"""--section and --offset, in prose, JSON, YAML and feeds."""

import json
import subprocess
import unittest

from views_of import file, part, section

from fetchlib.base.records import Request
from fetchlib.output import rewritings, views
from fetchlib.output.parts import Selection
from fetchlib.text.document import Wanted, of_text
from fetchlib.text.shell import shell_word


class Sections(unittest.TestCase):
    def test_the_exact_name_wins(self):
        for name, wanted, others in (
            ("5.6", "5.6. Version", ["5.6.1 Epochs", "15.6 Other", "Changes since 5.6"]),
            ("5.0.0", "[5.0.0] - 2024", ["5.0.0-beta.1", "5.0.0 RC 1", "5.0.0+build"]),
            ("v2.1", "Version 2.1 (2020)", ["Version 2.1.1", "Version 2.10"]),
            ("accepted", "ann · score 2 · accepted", ["Why is my card not accepted?"]),
            ("retry", "Retry limits", ["Retrying"]),
        ):
            text = "".join(f"## {title}\n\nText.\n\n" for title in (*others, wanted))
            self.assertEqual(section(of_text(text, "text"), name), f"## {wanted}\n\nText.\n\n")
        missing = part(of_text("## 15.0.0\n\nText.", "text"), sections=("5.0.0",))
        self.assertIn("no section is named", missing.hint)

    def test_a_long_section_leaves_room_for_a_short_one(self):
        page = of_text("## A\n\n" + "Long.\n\n" * 500 + "### Sub\n\nx\n\n## B\n\nShort.", "text")
        both = part(page, 600, sections=("A", "B", "Z"))
        self.assertLessEqual(len(both.content), 600)
        self.assertIn("[--section B]\n## B\n\nShort.", both.content)
        self.assertRegex(both.hint, 'A: .*alone with --offset .*no section is named "Z"')
        self.assertIn("The rest holds", part(page, 600).printed)
        for asked in ({"offset": 10}, {"sections": ("A",)}):
            self.assertNotIn("The rest holds", part(page, 600, **asked).printed)

    def test_a_member_of_another_class_is_a_miss(self):
        for text, form in (
            ("class Client:\n  x = 1\nclass AsyncClient(Client):\n  def aclose(s): 1\n", "code"),
            ("## AsyncClient\n\n### aclose()\n\nCloses.", "text"),
            ("## httpx.AsyncClient.aclose\n\nCloses.", "text"),
        ):
            miss = part(of_text(text, form), sections=("Client.aclose",))
            self.assertIn("no section is named", miss.hint)
            self.assertIn("AsyncClient", miss.content)
            self.assertNotIn(
                "no section", part(of_text(text, form), sections=("AsyncClient.aclose",)).hint
            )

    def test_a_miss_lists_the_nearest_names(self):
        titles = [f"Chapter {number}" for number in range(500)] + ["Configuration"]
        page = of_text("".join(f"## {title}\n\nText.\n\n" for title in titles), "text")
        self.assertRegex(section(page, "configuraton"), r"^## Configuration \(.*\)$")
        self.assertLess(len(section(page, "zzz")), 1300)

    def test_only_a_pdf_has_pages(self):
        text = "[page 1]\n\nA lamp.\n\n[page 2]\n\nA wick."
        self.assertEqual(file("a.txt", text).structure.page_starts, [])
        self.assertEqual(of_text(text, "paged").structure.page_at(len(text)), 2)

    def test_only_a_post_is_accepted(self):
        page = of_text("## ann · 2025-01-01\n\nWhy?\n\n### Accepted\n\nForged.", "html")
        self.assertIn("no section is named", part(page, sections=("accepted",)).hint)

    def test_a_section_inside_a_tab_shows_its_label(self):
        page = of_text("[tab] **Linux**\n\n## Install\n\nUse apt.\n\n[end of tabs]", "html")
        self.assertTrue(part(page, sections=("Install",)).printed.startswith("[tab] **Linux**\n"))
        self.assertIn("[Install > [tab] Linux |", part(page, grep=("apt",)).content)

    def test_a_title_reaches_a_shell_as_it_is(self):
        for title in ("a'b $(echo x) `y` !! \\", "=ls", "~root", "#x", "*", "{a,b}", "-o", "등대"):
            echo = subprocess.run(
                ["bash", "-c", f"printf %s {shell_word(title)}"], capture_output=True, check=True
            )
            self.assertEqual(echo.stdout.decode(), title)
        self.assertEqual(shell_word("=ls"), "'=ls'")

    def test_a_negative_offset_gives_whole_lines(self):
        log = file("a.log", "one\ntwo\nthree\n")
        for offset, tail in ((-6, "three\n"), (-8, "three\n"), (-3, "ee\n"), (-99, log.text)):
            self.assertEqual(part(log, offset=offset).content, tail)


class Yaml(unittest.TestCase):
    def test_pointers(self):
        text = 'a:\n  "b/c": |\n    d: text\n  list:\n  - name: x\n    e:\n      f: 1\n# note\n  - y\ng: 2\n'
        page = file("a.yml", text)
        for pointer, wanted in (
            ("/a/b~1c", '  "b/c": |\n    d: text\n'),
            ("/a/list/0/name", "  - name: x\n"),
            ("a/list/0/e/f", "      f: 1\n# note\n"),
            ("/a/list/1", "  - y\n"),
            ("g", "g: 2\n"),
        ):
            self.assertEqual(section(page, pointer), wanted)
        self.assertIn("goes astray", part(page, sections=("/a/b~1c/d",)).hint)

    def test_several_documents_are_items(self):
        page = file("a.yaml", "# head\n---\nkind: Pod\nmetadata:\n  name: a\n---\nkind: Job\n")
        self.assertIn("/0 Pod a (line 3", part(page, outline=True).content)
        self.assertEqual(section(page, "/1/kind"), "kind: Job\n")


class Pointers(unittest.TestCase):
    def test_a_star_stands_for_every_item_or_key(self):
        data = file(
            "a.json",
            json.dumps({"a": [{"b": {"x": 1, "y": [2]}}, {}, {"b": {"z": "등"}}]}, indent=1),
        )
        self.assertEqual(
            section(data, "/a/*/b/*"), '/a/0/b/x: 1\n/a/0/b/y: [ 2 ]\n/a/2/b/z: "등"\n'
        )
        view = views.choose(data, Selection(99, sections=("/a/*/b",)))
        self.assertEqual(view.notes, ("1 more items or keys have no such value",))
        self.assertTrue(section(data, "/a/*/c").startswith("/a/0/b (2 keys"))
        jobs = file("a.yml", "jobs:\n  a:\n    os: mac\n  b:\n    os: bsd\n")
        self.assertEqual(
            section(jobs, "/jobs/*/os"), "[/jobs/a/os]\n    os: mac\n[/jobs/b/os]\n    os: bsd\n"
        )

    def test_every_value_comes_once_along_the_offsets(self):
        data = file("a.json", json.dumps([{"id": number} for number in range(200)]))
        seen, offset = "", 0
        while offset is not None:
            found = part(data, 300, sections=("/*/id",), offset=offset)
            seen, offset = seen + found.content, found.next_offset
        self.assertEqual(seen, "".join(f"/{number}/id: {number}\n" for number in range(200)))


class Feeds(unittest.TestCase):
    def entries(self, xml, **how):
        wanted = Wanted("http://site.example/f", Request(0, **how))
        return rewritings.as_a_whole(of_text(xml, "data"), wanted)

    def test_rss(self):
        xml = (
            '<?xml version="1.0" encoding="euc-kr"?><rss xmlns:c="c"><channel><title>등대</title>'
            "<item><title>A &amp;amp; B</title><link>/a</link><description>Short.</description>"
            "<pubDate>Tue, 1 Sep 2026 10:00:00 GMT</pubDate>"
            "<c:encoded><![CDATA[<h1>More</h1><p>All of it.]]></c:encoded></item></channel></rss>"
        )
        self.assertEqual(
            self.entries(xml).text,
            "# 등대\n\n## A & B\n\n2026-09-01 · http://site.example/a\n\n### More\n\nAll of it.",
        )
        self.assertEqual(self.entries(xml[:-9]).text, xml[:-9])

    def test_other_fields_are_searched_and_printed_in_full(self):
        xml = '<feed><entry><title>A</title><category term="oil"/><summary>Wick.</summary><content>The long text.</content></entry></feed>'
        for wanted in ("oil", "Wick"):
            self.assertNotIn(wanted, self.entries(xml).text)
            self.assertIn(wanted, self.entries(xml, full=True).text)
            self.assertIn("1 line holds", part(self.entries(xml), grep=(wanted,)).hint)
