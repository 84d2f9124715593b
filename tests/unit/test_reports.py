"""Pages that programs write: diffs, coverage and test reports, and tables of figures."""

import unittest

from fetchlib.extract import extract
from fetchlib.markup.fragment import markdown_of

BASE = "https://site.example/page"
CHANGE = "7 7  if lit:\n8   -    turn(1)\n  8 +    turn(2)"


def table(*rows, name="diff"):
    lines = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table class={name}>{''.join(lines)}</table>"


class Reports(unittest.TestCase):
    def check_listing(self, html, listing):
        self.assertEqual(markdown_of(html, BASE), f"```\n{listing}\n```")

    def test_a_diff_of_boxes_keeps_its_indentation(self):
        self.check_listing(
            "<div><div class=head>--- <a href=/a>a/x</a><br>+++ b/x</div>\n"
            "<div class=hunk>@@ -1,2 +1,2 @@</div>\n<div> # a*b</div>"
            "<div>-&nbsp;&nbsp;- one</div><div class=add>+  - two</div></div>",
            "--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n # a*b\n-  - one\n+  - two",
        )

    def test_a_box_that_is_only_named_like_a_hunk_stays_text(self):
        html = "<div><div class=chunk>One</div><div class=chunk>Two</div></div>"
        self.assertEqual(markdown_of(html, BASE), "One\n\nTwo")

    def test_each_layout_of_a_diff_gives_the_same_lines(self):
        old, new = "    turn(<del>1</del>)", "    turn(<ins>2</ins>)"
        hunk = ("7\n8\n", f"if lit:\n{old}\n", "\n|\n", "7\n8\n", f"if lit:\n{new}\n")
        layouts = {
            "inline": [(7, 7, "if lit:"), (8, "", old), ("&nbsp;", 8, new)],
            "signed": [(7, 7, " if lit:"), (8, "", "-" + old), ("", 8, "+" + new)],
            "side by side": [(7, "if lit:", 7, "if lit:"), (8, old, 8, new)],
            "with links": [("", 7, "if lit:", "", 7, "if lit:"), ("n", 8, old, "n", 8, new)],
            "a hunk in a row": [[f"<pre>\n{column}</pre>" for column in hunk]],
        }
        for name, rows in layouts.items():
            with self.subTest(name):
                self.check_listing(table(*rows), CHANGE)

    def test_a_file_that_is_added_or_deleted(self):
        self.check_listing(table(("", 1, "a:"), ("", 2, "  b")), "  1 +a:\n  2 +  b")
        self.check_listing(table((1, "a:", "", ""), (2, "  b", "", "")), "1   -a:\n2   -  b")

    def test_a_table_of_differences_stays_a_table(self):
        rows = [("Port", "Old", "New", "Why"), ("Leith", 3, 4, "dredged"), ("Oban", 5, 6, "tide")]
        for name in ("diff", "difficulty"):
            self.assertIn("| Leith | 3 | 4 | dredged |", markdown_of(table(*rows, name=name), BASE))

    def test_coverage_keeps_the_number_and_state_of_each_line(self):
        title = "<title>Coverage for lamp</title>"
        line = "<p class='{}'><span><a href=#t>{}</a></span><span>{}</span><span>{}</span></p>"
        lines = [("par run", 1, "if lit:", "never true"), ("mis", 2, "  go()", ""), ("", 3, "", "")]
        self.check_listing(
            title + "<main>" + "".join(line.format(*one) for one in lines) + "</main>",
            "1 partial | if lit: [never true]\n2  missed |   go()\n3         |",
        )
        counts = "<span>2x</span>\n<span class=cline-no>&nbsp;</span>"
        columns = table(("1\n2", counts, "<pre>if (lit)\n  go()</pre>"), name="lines")
        self.check_listing(f"{title}<pre>{columns}</pre>", "1 2x | if (lit)\n2 0x |   go()")
        counted = "<pre><span class=lineNum>9 </span><span class=lineNoCov>0 : go()</span></pre>"
        self.check_listing(title + counted, "9 0 : go()")
        self.check_listing(counted, "0 : go()")

    def test_a_bar_or_a_few_details_in_a_cell_leave_the_table_whole(self):
        bar = "<table><tr><td><img src=red.png width=30></table>"
        html = table(("File", "", "Lines"), ("lamp.c", bar, "30 %"), name="files")
        self.assertIn("| lamp.c | 30 % |", markdown_of(html, BASE))
        details = "<table><tr><th>Now:<td>1/s<tr><th>Peak:<td>4/s</table>"
        html = f"<table><tr><th>Server<th>Rate<th>State<tr><td>web<td>1{details}<td>UP</table>"
        self.assertIn("| web | 1; Now: 1/s; Peak: 4/s | UP |", markdown_of(html, BASE))

    def test_lines_of_source_in_cells_keep_their_indentation(self):
        row = "<tr><td>\n<a>{}</a>\n<a>{}</a></td><td class=source><a>{}</a> {}\n</td>"
        rows = row.format("a1", "ann", 7, "if lit:") + row.format("b2", "bo", 8, "  go()")
        self.check_listing(f"<table>{rows}</table>", "a1 ann | 7 if lit:\nb2 bo | 8   go()")

    def test_only_true_titles_head_the_columns(self):
        totals = "<thead><tr><th>File<th>Lines</thead><tfoot><tr><th>Total<th>5</tfoot>"
        self.assertEqual(
            markdown_of(f"<table>{totals}<tbody><tr><td>lamp.c<td>5</table>", BASE),
            "| File | Lines |\n| --- | --- |\n| lamp.c | 5 |\n| Total | 5 |",
        )
        message = "<tr><th>{}<th>By {}<tr><td colspan=2>{}"
        messages = message.format(1, "Ann", "Why?") + message.format(2, "Bo", "Tides.")
        self.assertIn(
            "--- |\n| 1 | By Ann |\n| Why?", markdown_of(f"<table>{messages}</table>", BASE)
        )
        repeated = "<table>" + "<tr><th>Port<th>Depth<tr><td>Leith<td>3" * 2 + "</table>"
        self.assertIn("| Port | Depth |\n| --- |", markdown_of(repeated, BASE))

    def test_a_table_that_a_script_would_fill_gets_a_note(self):
        text = "<h1>Report</h1><p>Two tests took 157 ms, and one of them failed on this run.</p>"
        head = "<table><thead><tr><th>Result<th>Test</thead>{}</table>"
        rows, script = "<tr><td>Failed<td>test_lamp<tr><td>Passed<td>test_horn", "<script></script>"
        for html, has_note in (
            (head.format("<tbody></tbody>") + script, True),
            (head.format(""), False),
            (head.format("") + script, False),
            (head.format("").replace("<table", "<table id=results") + script, True),
            (head.format(rows) + script, False),
            (head.format("") + f"<table>{rows}</table>{script}", False),
        ):
            with self.subTest(html):
                self.assertEqual("no rows" in str(extract(text + html, BASE).notes), has_note)
