"""--section and --offset, in prose, JSON, YAML and feeds."""

import unittest

from views_of import file, part, section

from fetchlib.formats.feed import as_entries
from fetchlib.text.document import of_text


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


class Feeds(unittest.TestCase):
    def test_rss(self):
        xml = (
            '<?xml version="1.0" encoding="euc-kr"?><rss xmlns:c="c"><channel><title>등대</title>'
            "<item><title>A &amp;amp; B</title><link>/a</link><description>Short.</description>"
            "<pubDate>Tue, 1 Sep 2026 10:00:00 GMT</pubDate>"
            "<c:encoded><![CDATA[<h1>More</h1><p>All of it.]]></c:encoded></item></channel></rss>"
        )
        self.assertEqual(
            as_entries(xml, "http://site.example/f").text,
            "# 등대\n\n## A & B\n\n2026-09-01 · http://site.example/a\n\n### More\n\nAll of it.",
        )
        self.assertIsNone(as_entries(xml[:-9], "http://site.example/f"))
