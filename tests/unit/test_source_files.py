"""The structure of source code, diffs and CSV."""

import unittest

from views_of import file, part, section

from fetchlib.text.document import of_text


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

    def test_a_string_at_the_margin_ends_nothing(self):
        for before, wanted in (
            ("", 'fn f<\'a>(a: &\'a str) {\n    g(\'"\', "x\n}\nfn h() {\n");\n    r#"\n}"\nx"#;\n}\n'),
            ("#include <a>\n#include <b>\n\n", 'void f() {\n  g(R"x(\n}\n)"\ny)x");\n}\n'),
            ("using System;\n", 'void f() {\n  g(@"a\\""\n}\nb\\");\n}\n'),
            ("package a\n\n", "func f() {\n\tg(`\\`, `\n}\nx`)\n}\n"),
            ("#!/bin/sh\n\n", "f() {\n  case $a in /*) ;; esac\n  cat << 'eof'\n}\na <<b\neof\n  awk '\n}\nx\\'\n  if a; then\n  fi\n}\n"),
            ("", "f() {\ncat <<-_A\n}\n\t_A\nb=1\nexit\n}\n"),
            ("", "def f\n  g(<<~text)\nx\n  text\n  %q{\nx {}\n}\n=begin\nx\n=end\n  1\nend\n"),
            ("<?php\n", "function f() {\n  g(<<<Sql\n}\nx\nSql);\n  $a = 'x\n}\ny';\n}\n"),
            ("local a = 1\n", "function f()\n  -- it's\n  g([=[\nx]]\ny]=])\nend\n"),
            ("", "function f() {\n  a[`x${b}`] = /[`]/\n  g(`\n}\nx`)\n}\n"),
            ("", "def f\n  list << item\nend\n"),
            ("", 'function f() {\n  return /"/.test(a << b)\n}\n'),
        ):  # fmt: skip
            after = "function z() {\n  item\n  y(\"a\", 'b')\n}\n"
            self.assertEqual(section(of_text(before + wanted + after, "code"), "f"), wanted)

    def test_the_lines_of_a_hunk_start_no_file(self):
        files = {
            "a.sql": "--- a.sql\n+++ a.sql\n@@ -1,2 +1,2 @@\n\n--- old\n+++ new\n@@ -9 +9 @@\n-a\n+b\n",
            "cut": "--- cut\n+++ cut\n@@ -1,9 +1,9 @@\n-a\n",
            "last": "--- last\n+++ last\n@@ -1 +1 @@\n-a\n+b\n",
        }
        diff = file("a.diff", "".join(files.values()))
        self.assertEqual({name: section(diff, name) for name in files}, files)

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
            [one.title for one in file("a.txt", text).structure.sections], ["Title", "Part"]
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


class Tables(unittest.TestCase):
    def test_the_header(self):
        for name, above, header, row in (
            ("a.csv", "Report, 2024\n\n,,,\n", "id,name,size,note", '1,"a, b",3,"two\nlines"'),
            ("a.csv", "제목;;\n;;\n", "이름;값;비고", "a;1,5;2,5"),
            ("a.tsv", "# made by x\n", "\tvalue", 'a\t5" disk'),
            ("a.csv", "Exported by,Ann,2026-03-01\n", "id,name,size", "1,a,3"),
            ("a.csv", "Account,Main,EUR\nFrom,May,June\n", "id,name,size,note", "1,a,3,b"),
            ("a.csv", "", "name,2026-03-01", "a,3"),
            ("a.csv", "", "land,2025,2026", "a,none,few"),
            ("a.csv", "", "id,name,note,", "a,b,c,d"),
            ("a.csv", "", "size,weight", "a,1,3"),
            ("export", "", "id|name|size", "1|a|3"),
        ):
            table = file(name, above + header + f"\n{row}" * 4 + "\n")
            self.assertEqual(table.text[slice(*table.structure.header)], header)
            self.assertEqual(table.text[slice(*table.structure.rows[-1])], row)

    def test_a_log_has_none(self):
        self.assertIsNone(file("log", "2024-01-01 10:00,123 a, b\n" * 9).structure.header)
