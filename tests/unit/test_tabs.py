"""Each tab's label stands over its own text."""

import unittest

from fetchlib.extract import extract
from fetchlib.markup.fragment import markdown_of

BASE = "https://site.example/"
END = "\n\n[end of tabs]"
PAIRED = "[tab] **A**\n\none\n\n[tab] **B**\n\ntwo" + END
ROW = "<ul role=tablist><li role=tab aria-selected=true>A<li role=tab>B</ul>"
PANELS = "<div role=tabpanel>one</div><div role=tabpanel hidden>two</div>"


class Rows(unittest.TestCase):
    def check(self, *rows):
        for html, expected in rows:
            with self.subTest(html=html):
                self.assertEqual(markdown_of(html, BASE), expected)


class Tabs(Rows):
    def test_pairs(self):
        pages = (
            ROW + PANELS,
            "<ul><li class=tab id=a>A<li class=tab id=b>B</ul>".join(
                ("<div class=tablist>", "</div>")
            )
            + "<div class=tabpanel aria-labelledby=a>one</div><div class=tabpanel aria-labelledby=b>two</div>",
            f"<div><div>{ROW}</div><div><button></button><i hidden>Copy</i></div></div><div>{PANELS}</div>",
            "<b role=tab aria-controls=a>A</b><b role=tab aria-controls=b>B</b><p id=a>one<p id=b hidden>two",
            "<ul class=nav-tabs><li><a href=#b>B</a><li><a href=#a>A</a></ul><div class=tab-pane id=a>one</div><div class=tab-pane id=b>two</div>",
            "<i role=tab id=b>B</i><i role=tab id=a>A</i><p role=tabpanel aria-labelledby=a>one<p role=tabpanel aria-labelledby=b>two",
            "<div class=tab-set><label>A</label><div class=tab-body>one</div><label>B</label><div class=tab-body>two</div></div>",
            "<div class=tabs><label>A</label><label>B</label></div><div><p class='x active'>one<p class=x>two</div>",
            "<div><button>A</button><button>B</button></div><div><div>one</div><div class=hidden>two</div></div>",
            ROW
            + "<div role=tabpanel><div class=tab-title>A</div>one</div><div role=tabpanel>two</div>",
        )
        self.check(*((html, PAIRED) for html in pages))

    def test_keys_go_before_position(self):
        swapped = "<div class='pane active' {}>two</div><div class=pane {}>one</div>"
        for label_a, label_b, panel_a, panel_b in (
            ("data-tab=l", "data-tab=m", "data-pane=l", "data-pane=m"),
            ("onclick=show('l')", "onclick=show('m')", "id=l", "id=m"),
            ("id=tab-l", "id=tab-m", "id=pane-l", "id=pane-m"),
            ("", "", "data-lang=a", "data-lang=b"),
        ):
            row = f"<ul class=tabs><li {label_a}>A<li {label_b}>B</ul>"
            html = f"{row}<div><div>{swapped.format(panel_b, panel_a)}</div></div>"
            self.check((html, "[tab] **B**\n\ntwo\n\n[tab] **A**\n\none" + END))

    def test_keys_that_count_from_other_numbers_are_no_keys(self):
        row = "<ul class=tabs><li class=on data-n=1>A<li data-n=2>B<li data-n=3>C</ul>"
        panels = "".join(f"<div class=tab-pane data-n={n}>text{n}</div>" for n in range(3))
        self.assertIn("**A**\n\ntext0", markdown_of(row + panels, BASE))

    def test_boxes_that_carry_their_own_label(self):
        pages = (
            "<x-tabs><dl hidden><dt>A<dd>one<dt>B<dd>two</dl></x-tabs>",
            "<x-tabs><x-tab label=A>one</x-tab><x-tab label=B hidden>two</x-tab></x-tabs>",
            "<div class=tab-pane data-title=A>one</div><div class=tab-pane data-title=B>two</div>",
        )
        self.check(*((html, PAIRED) for html in pages))

    def test_variants(self):
        systems = PAIRED.replace("A", "For mac").replace("B", "For windows")
        self.check(
            ("<div class='tool mac'>one</div><div class='tool windows'>two</div>", systems),
            ("<p data-os=mac>one<p data-os=windows hidden>two", systems),
            ("<div data-moniker='v6 v7'>one</div>", "[tab] **For v6, v7**\n\none" + END),
            ("<div data-version=2>one</div><div data-version=2>two</div>", "one\n\ntwo"),
            ("<p data-os=a><button>a</button><p data-os=b><button>b</button>", "a\n\nb"),
        )

    def test_a_label_is_no_line_of_code(self):
        panels = "<pre role=tabpanel>one</pre><pre role=tabpanel hidden>two</pre>"
        self.check(
            (ROW + panels, "[tab] **A**\n\n```\none\n```\n\n[tab] **B**\n\n```\ntwo\n```" + END)
        )

    def test_missing_panels_are_named(self):
        only_a = "[tab] **A**\n\none\n\n[tabs not in the HTML: B]" + END
        second = "<ul role=tablist><li role=tab>A<li role=tab aria-selected=true>B</ul>"
        self.check(
            (ROW + "<div role=tabpanel>one</div><div role=tabpanel></div>", only_a),
            (ROW + "<div role=tabpanel>one</div>", only_a),
            (
                second + "<div><pre>two</pre></div>",
                "[tab] **B**\n\n```\ntwo\n```\n\n[tabs not in the HTML: A]" + END,
            ),
            (ROW + "<div role=tabpanel></div>" * 2, "[tabs not in the HTML: A, B]"),
        )

    def test_tabs_that_filter_one_panel_are_not_missing(self):
        self.check(
            (
                ROW.replace("A<", "All<") + "<div role=tabpanel>one</div>",
                "[tab] **All**\n\none" + END,
            )
        )

    def test_nested_sets_and_their_ends(self):
        outer = ROW.replace("A<", "X<").replace("B<", "Y<")
        self.check(
            (
                f"{outer}<div role=tabpanel>{ROW}{PANELS}<p>more</div><div role=tabpanel>y</div><p>all",
                "[tab] **X**\n\n[tab] **X › A**\n\none\n\n[tab] **X › B**\n\ntwo\n\n[tab] **X**\n\nmore\n\n[tab] **Y**\n\ny\n\n[end of tabs]\n\nall",
            ),
            (f"{ROW}{PANELS}<h2>Next</h2>", PAIRED + "\n\n## Next"),
        )

    def test_no_label_is_guessed(self):
        pages = (
            ROW + "<div role=tabpanel hidden>two</div><div role=tabpanel>one</div>",
            ROW + PANELS + "<div role=tabpanel>three</div>",
            "<div><button>A</button><button>B</button></div><div><p>one<p>two</div>",
            "<ul class=tabs><li class=active><a href=/a>A</a><li><a href=/b>B</a></ul><p class=tab>one<p class=tab>two",
        )
        for html in pages:
            with self.subTest(html=html):
                self.assertNotIn("**", markdown_of(html, BASE))

    def test_labels_and_missing_tabs_survive_extraction(self):
        prose = (
            "<p>The keeper climbs the tower at dusk and lights the lamp by hand, in all weathers."
        )
        html = (
            f"<main><h1>Lamp</h1>{prose * 2}<div>{ROW}<div role=tabpanel>{prose}</div></div></main>"
        )
        self.assertRegex(
            extract(html, BASE).text, r"\*\*A\*\*\n\nThe keeper.*\n\n\[tabs not in the HTML: B\]"
        )
