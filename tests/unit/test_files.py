"""Sections, --grep, and the structure of source, diffs, YAML, CSV and feeds."""

import json
import random
import unittest

from fetchlib.base.records import Download, Request
from fetchlib.formats import read_download
from fetchlib.formats.feed import as_entries
from fetchlib.output import views
from fetchlib.output.parts import Selection
from fetchlib.text.document import from_source, of_text


def file(name, text, kind="text/plain"):
    download = Download(text.encode(), kind, f"http://site.example/{name}")
    return from_source(read_download(download, Request(0)), Request(0))


def part(document, max_chars=8000, **asked):
    return views.choose(document, Selection(max_chars, **asked)).part(max_chars)


def section(document, name):
    return part(document, sections=(name,)).content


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


class Source(unittest.TestCase):
    def test_a_definition_is_whole_and_alone(self):
        for name, before, wanted, after in (
            ("f", "def g():\n    return x\n", '# Why.\n@a(\n  1\n)\ndef f(\n  a,\n):\n    """\ndef h():\n"""\n# c\n    b\n', "try:\n  x\n"),
            ("A.f", "class B:\n  def f(s): pass\nclass A:\n", "  @property\n  def f(s): 1\n  @f.setter\n  def f(s, v): 2\n", "  x = 1\n"),
            ("f", "let a = 1\n", "/** Why.\n */\nexport const f = async (a) => {\n  return `\n}\n`\n}\n", "f()\n"),
            ("f", "class A {\n", "  async f(a = g()) {\n    if (a) {\n    }\n  }\n", "}\n"),
            ("S.F", "func (t T) F() {\n}\n", "func (s *S) F() {\nagain:\n\tx()\n}\n", "var y = 1\n"),
            ("f", "int f(void);\n\n", "static int\nf(void)\n{\n#if A\n  x;\n#endif\n}\n", "#define B \\\n  1\n"),
            ("A::f", "impl<T> B for A<T> {\n", "    #[inline]\n    pub fn f<'a>()\n    where\n        T: C,\n    {\n    }\n", "}\n"),
            ("f", "class A {\n", "    @Override\n    public List<X> f(int a)\n        throws E {\n\t\tx();\n    }\n", "}\n"),
            ("f?", "module A\n", "  def self.f?\n    x\n  rescue E\n    y\n  end\n", "end\n"),
            ("f", "#!/bin/sh\n\n", "f() {\n  cat <<END\ntext\nEND\n}\n", "f\n"),
        ):  # fmt: skip
            self.assertEqual(section(of_text(before + wanted + after, "code"), name), wanted)

    def test_line_numbers_are_the_files_own(self):
        code = file("a.py", "import a\r\n\f\r\ndef f(url):\r\n    pass\r\n")
        self.assertIn("def f(url) (line 3,", part(code, outline=True).content)
        self.assertIn("lines 3-4", part(code, sections=("f",)).hint)
        self.assertIn("no section is named", part(code, sections=("url",)).hint)

    def test_only_a_line_feed_starts_a_line(self):
        for name in ("a.log", "a.txt", "a.js"):
            log = file(name, "10%\r20%\r\r\n\f\n\rone\u2028two\nfailed\n")
            self.assertEqual(log.text, "10% 20%\n\none two\nfailed\n")
            self.assertIn("4: failed", part(log, grep=("failed",)).content)
        self.assertEqual(file("a.txt", "one\rtwo\n").text, "one\ntwo\n")
        self.assertEqual(file("a.csv", 'a,b\r1,"x\ny"\r').text, 'a,b\n1,"x\ny"\n')

    def test_a_long_method_keeps_its_name(self):
        signature = (
            "func (c *Client) send(request *Request, deadline time.Time) (r *Response, e error)"
        )
        outline = part(file("a.go", signature + " {\n}\n"), outline=True).content
        self.assertIn("func (c *Client) send(…)", outline)

    def test_comments_in_plain_text_are_no_headings(self):
        text = "# Title\n## Part\n\nText.\n\n# Older entries are gone.\n# Ask for them.\n"
        self.assertEqual(
            [one.title for one in file("a.txt", text).structure.headings], ["Title", "Part"]
        )

    def test_the_files_of_a_diff(self):
        files = {
            "a.js": "diff --git a/src/a.js b/src/a.js\nindex 1..2\n--- a/src/a.js\n+++ b/src/a.js\n@@ -1 +1 @@\n--- x\n+++ y\n",
            "gone.c": "diff --git a/gone.c b/gone.c\n--- a/gone.c\n+++ /dev/null\n@@ -1 +0 @@\n-x\n",
            "a b.png": "diff --git a/a b.png b/a b.png\nBinary files differ\n",
            "한": 'diff --git "a/\\355\\225\\234" "b/\\355\\225\\234"\nnew mode 100755\n',
            "ba.js": "diff -u old/ba.js new/ba.js\n--- old/ba.js\t2024\n+++ new/ba.js\t2025\n@@ -1 +1 @@\n-x\n",
        }
        diff = file("changes", "".join(files.values()))
        self.assertEqual({name: section(diff, name) for name in files}, files)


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


class Tables(unittest.TestCase):
    def test_the_header(self):
        for name, above, header, row in (
            ("a.csv", "Report, 2024\n\n,,,\n", "id,name,size,note", '1,"a, b",3,"two\nlines"'),
            ("a.csv", "제목;;\n;;\n", "이름;값;비고", "a;1,5;2,5"),
            ("a.tsv", "# made by x\n", "\tvalue", 'a\t5" disk'),
            ("export", "", "id|name|size", "1|a|3"),
        ):
            table = file(name, above + header + f"\n{row}" * 4 + "\n")
            self.assertEqual(table.text[slice(*table.structure.header)], header)
            self.assertEqual(table.text[slice(*table.structure.rows[-1])], row)

    def test_a_log_has_none(self):
        self.assertIsNone(file("log", "2024-01-01 10:00,123 a, b\n" * 9).structure.header)


class Grep(unittest.TestCase):
    def test_lines_count_and_case(self):
        log = file("a.log", "a\nError: x.y\nb\nc\nd\ne\nf\nerror xzy error\n")
        found = part(log, grep=("error",))
        self.assertEqual(
            found.content, "1- a\n2: Error: x.y\n3- b\n4- c\n--\n6- e\n7- f\n8: error xzy error"
        )
        self.assertEqual(found.hint, '2 lines hold "error"')
        self.assertEqual(part(log, grep=(" error",)).hint, '1 line holds " error"')
        for texts, count in ((("Error",), "1 line"), (("x.y",), "1 line"), (("a", "b"), "2 lines")):
            self.assertTrue(part(log, grep=texts).hint.startswith(count))

    def test_a_mention_in_disguise(self):
        for text, form, wanted in (
            ("Use the **force** [flag](http://a.example).", "html", "the force flag"),
            ("Don’t go.", "html", "don't"),
            ("Set max\\_retries.", "html", "max_retries"),
            ("It is wrapped\n   here.", "text", "wrapped here"),
            ("[page 1]\n\nA con-\nnection.", "text", "connection"),
            ("[page 1]\n\n신청서를 제\n출한다.", "text", "제출"),
            ("[page 1]\n\nA well-\nknown\n\n[page 2]\n\nlamp.", "text", "well-known lamp"),
            (json.dumps({"a": "등대"}), "data", "등대"),
            ('{"a": "http:\\/\\/b"}', "data", "http://b"),
        ):
            self.assertIn("1 line holds", part(of_text(text, form), grep=(wanted,)).hint, text)

    def test_labels_and_headers(self):
        page = of_text("# T\n\n## A\n\nsea\n\n## B\n\n| k | v |\n| --- | --- |\n| a | 1 |\n| sea | 2 |", "html")  # fmt: skip
        self.assertEqual(
            part(page, grep=("sea",), sections=("B",)).content,
            "[T > B | offset 56]\n- | k | v |\n: | sea | 2 |",
        )
        table = file("a.csv", 'id,note\n1,calm\n2,"rough\nsea"\n')
        self.assertEqual(part(table, grep=("sea",)).content, '1- id,note\n3: 2,"rough\nsea"')
        data = file("a.json", json.dumps({"a": [{"b": 1}, {"b": "sea"}]}, indent=1))
        self.assertIn("[/a/1]\n", part(data, grep=("sea",)).content)

    def test_every_match_comes_once_along_the_offsets(self):
        for seed in range(60):
            rng = random.Random(seed)
            gaps = ["\n", "\n\n", " ", "\n## H\n", "x" * 400, "y" * 1100]
            text = "".join(f"{rng.choice(gaps)}<hit{n}>{rng.choice(gaps)}" for n in range(30))
            page, room = file(rng.choice(["a.log", "a.md"]), text), rng.choice([1200, 3000])
            seen, offset = "", 0
            while offset is not None:
                found = part(page, room, grep=("<hit",), offset=offset)
                self.assertLessEqual(len(found.content), room)
                seen, offset = seen + found.content, found.next_offset
            self.assertEqual([n for n in range(30) if f"<hit{n}>" not in seen], [], seed)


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
