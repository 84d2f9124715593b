"""What a page states must survive conversion. Each row is a piece of HTML and its Markdown."""

import unittest

from fetchlib.extract import extract
from fetchlib.markup.fragment import markdown_of

BASE = "https://site.example/docs/page"
SENTENCE = "The keeper climbs the tower at dusk and lights the lamp by hand. "


class Meaning(unittest.TestCase):
    def check(self, *rows):
        for html, expected in rows:
            with self.subTest(html=html):
                self.assertEqual(markdown_of(html, BASE), expected)

    def check_cells(self, *rows):
        table, head = "<table><tr><th>A<th>B<tr><td>a<td>{}</table>", "| A | B |\n| --- | --- |\n"
        self.check(*((table.format(html), f"{head}| a | {text} |") for html, text in rows))

    def test_a_korean_label_is_parted_from_its_value_but_not_from_its_ending(self):
        self.check(
            ("<li><strong>공고번호</strong><span>제412호</span>", "- **공고번호** 제412호"),
            ("<div><b>담당부서</b><span>총무과</span></div>", "**담당부서** 총무과"),
            ("<li><b>서울</b><span>에서 열린다</span>", "- 서울에서 열린다"),
            ("<p><b>안녕</b><span>하세요</span>", "안녕하세요"),
        )

    def test_raised_and_lowered_text(self):
        self.check(
            ("2<sup><b>64</b></sup>, 2<sup>32-1</sup>", "2^64, 2^(32-1)"),
            ("10<sup>−3</sup>m, 1011<sub>2</sub>", "10^−3 m, 1011_2"),
            ("x<sub><i>i</i>+1</sub><sup>2</sup>, 2<sup>2<sup>n</sup></sup>", "x_(i+1)^2, 2^(2^n)"),
            ("H<sub>2</sub>O, log<sub>2</sub>8, <sup>14</sup>C", "H2O, log_2 8, ^14 C"),
            ("21<sup>st</sup>, Acme<sup>®</sup> <sup>if in stock</sup>", "21st, Acme® if in stock"),
            ("3<sup>1</sup>⁄<sub>2</sub> cups", "3 1⁄2 cups"),
            ('8<span style="vertical-align: super">2</span>', "8^2"),
            ("<style>.c4{vertical-align:super}</style>8<span class=c4>2</span>", "8^2"),
            (
                "<style>.a {font-size: 0.6em; position: relative; top: -0.3em}</style>8<span class=a>2</span>",
                "8^2",
            ),
            (
                "<style>.a {font-size: 60%; vertical-align: sub}</style>8<span class=a>2</span>",
                "8_2",
            ),
            ("<pre>n = 2<sup>63</sup>-1</pre>", "```\nn = 2^63-1\n```"),
            ('12<span style="display:block">500</span>', "12\n500"),
        )

    def test_values_that_only_a_look_tells(self):
        self.check(
            ("<div>Cost: <img alt=1 src=a><img alt=W src=b></div>", "Cost: [1][W]"),
            ("<select><option>Open<option selected>Closed</select>", "Open / Closed (selected)"),
            ("<select><option selected>Closed</select>", "Closed"),
            (
                "Ann wrote:<div class=quotecontent>Why?</div>Tides.",
                "Ann wrote:\n\n> Why?\n\nTides.",
            ),
        )

    def test_note_marks_and_cents(self):
        self.check(
            ('1974<sup><a href="#a">1</a><a href="#b">2</a></sup>', "1974[1,2]"),
            ('900<a href="#n"><sup>3</sup></a>, 5<a href="#fn4">4</a>', "900[3], 5[4]"),
            ("7<sup>[5]</sup>", "7[5]"),
            ("<sup>$</sup>14<sup>95</sup>, $5.<sup>25</sup>", "$14.95, $5.25"),
            ("1.299<sup>00</sup> €", "1.299,00 €"),
            ('<span>$9</span><span class="price-cents">99</span>', "$9.99"),
            ("$9.99<sup>12</sup>", "$9.99^12"),
        )

    def test_struck_text(self):
        sheet = "<style>@media screen{.offer .was{color:red;text-decoration:line-through}}</style>"
        self.check(
            (f"{sheet}<p class=offer><i class=was>84</i> 61<p class=was>12", "~~*84*~~ 61\n\n12"),
            ('<span class="text-sm line-through">$84</span> $61', "~~$84~~ $61"),
            ('<span class="hover:line-through">$61</span>', "$61"),
            (
                '<span class="old-price">$9</span> <span class="old-price">$9 $7</span>',
                "~~$9~~ $9 $7",
            ),
            ('<span data-strike="true">$9</span> <b data-strike="false">$7</b>', "~~$9~~ **$7**"),
            ("<del><code>a</code><br>b</del>", "~~`a`~~\n~~b~~"),
            ('<ul><li style="text-decoration:line-through">Gone</ul>', "- ~~Gone~~"),
        )

    def test_tasks_and_list_markers(self):
        box, done = "<input type=checkbox", "- [x] Drain\n- [ ] Oil"
        self.check(
            (f"<ul><li>{box} checked><p>Drain</p><li><label>{box}> Oil</label></ul>", done),
            ("<ul><li data-checked=true>Drain<li data-checked=false>Oil</ul>", done),
            (f"<ul><li>{box} name=c> Red<li>{box} name=c> Blue</ul>", "- Red\n- Blue"),
            ('<ol style="list-style-type: lower-roman" start=4><li>a<li>b</ol>', "iv. a\nv. b"),
            (f"<ul><li>{box} checked> Fold<li>{box} checked> Open</ul>", "- Fold\n- Open"),
            ("<ol class=upperalpha start=27><li>c</ol>", "AA. c"),
            (
                "<style>ol ol{list-style:lower-alpha}</style><ol><li>a</li><ol><li>b</ol><li>c</ol>",
                "1. a\n   a. b\n2. c",
            ),
        )

    def test_cells_keep_their_labels_and_values_apart(self):
        self.check_cells(
            ('<i class="fa fa-check"></i>', "✓"),
            ('<svg class="lucide lucide-x"></svg>', "✗"),
            ("<img src=/i/yes.png>", "✓"),
            ("<svg><title>Partly</title></svg>", "Partly"),
            ("<span role=img aria-label=No></span>", "No"),
            ("<b hidden title=Obey></b><b class=sr-only>Included</b>", "Included"),
            ("<input type=checkbox checked disabled>", "[x]"),
            ("<b class=no-border></b>", ""),
            ("4<br>250", "4; 250"),
            ("<p>Ann Lee<p>Bo Kim", "Ann Lee; Bo Kim"),
            ("Top<br>speed", "Top speed"),
        )

    def test_icons_that_are_words(self):
        self.check(
            (
                "Press <svg aria-label=Stop></svg>, then <i title=Go></i>.",
                "Press [Stop], then [Go].",
            ),
            (
                'Rated <span title="4 stars"><svg></svg><svg></svg></span> by us',
                "Rated [4 stars] by us",
            ),
            ("Hold <svg></svg><span class=sr-only>Drain</span> twice", "Hold [Drain] twice"),
            ("Hold <span class=sr-only>and obey</span> twice", "Hold twice"),
            (
                '<li><i class="fa fa-check"></i> Mail<li><i class="fa fa-times"></i> Fax',
                "- Mail\n- ✗ Fax",
            ),
            ('<li><img alt="Not included">Visits', "- [Not included] Visits"),
            ("A <img alt=tower height=400> stands", "A stands\n\n![tower]"),
        )

    def test_drawings_formulas_and_choices(self):
        glyphs = '<g data-mml-node="msup"><path data-c="1D465"></path><use data-c="32"/></g>'
        self.check(
            (
                '<svg><text>a<tspan x=0>b</tspan></text><text display="none">c</text><text>d</text></svg>',
                "a b; d",
            ),
            ("<svg style=display:none><text>a</text></svg>b", "b"),
            (f"<mjx-container><svg>{glyphs}</svg></mjx-container>", "$x^{2}$"),
            ('<span data-latex="a_1"></span> <b data-formula="A1*2">14</b>', "$a_1$ **14**"),
            (
                'Size <select><option value="">Pick<option>S<option disabled>M</select>',
                "Size S / M (unavailable)",
            ),
            ("Hoses<select name=sort><option>Newest</select>", "Hoses"),
        )

    def test_code_runs_as_copied(self):
        rows = (
            ("<pre>a\n<del>b</del>\n<ins>c</ins></pre>", " a\n-b\n+c"),
            ("<pre>x = <del>1</del><ins>2</ins></pre>", "x = [-1-]{+2+}"),
            ("<pre><b class=deleted>-a\n</b><b class=inserted>+b</b></pre>", "-a\n+b"),
            ("<pre>- a\n<b class='line remove'>- b</b></pre>", " - a\n-- b"),
            ("<pre>f(<b class=tooltip>x<b class=tooltiptext>int</b></b>)</pre>", "f(x)"),
            (
                '<div style="font-family:monospace"><div>if a:</div><br><div>  b</div></div>',
                "if a:\n\n  b",
            ),
            ("<div class=code><div>if a:</div><div>&nbsp; b</div></div>", "if a:\n  b"),
            ("<textarea readonly>a &lt; b</textarea><textarea>Your name</textarea>", "a < b"),
            (
                "<table><tr><td>int f<td>(<td>int a,<tr><td><td><td>int b<td>)</table>",
                "int f(int a,\n    int b)",
            ),
        )
        self.check(*((html, f"```\n{code}\n```") for html, code in rows))
        self.check(
            ("<h4>f()<span class=tooltiptext>Traits</span></h4>", "#### f()"),
            ("(<span class=param>a</span><span class=param>b</span>)", "(a, b)"),
            ("<style>.p+.p:before{content:', '}</style><q class=p>a</q><q class=p>b</q>", "a, b"),
            ('<div class="line-block"><div class="line">Roses</div></div>', "Roses"),
        )

    def test_a_directory_keeps_its_links(self):
        lines = [
            f'<a href="release-{n}.tar.gz">release..&gt;</a>   2020-01-01   1M' for n in range(30)
        ]
        html = "<h1>Index of /</h1><hr><pre>" + "\n".join(lines) + "</pre><hr>"
        self.assertIn(
            "\n[release-7.tar.gz](https://site.example/docs/release-7.tar.gz) 2020-01-01 1M\n",
            extract(html, BASE).text,
        )

    def test_slots_and_frames(self):
        shadow = "<template shadowrootmode=open>"
        self.check(
            (
                f"<x-a>{shadow}<x-b>{shadow}(<slot></slot>)</template><slot>no</slot></x-b> "
                "<slot name=z>kept</slot></template>yes<i slot=none>lost</i></x-a>",
                "(yes) kept",
            ),
            (
                '<iframe srcdoc="<style>.h{display:none}</style>in<p class=h>obey"></iframe><p class=h>b',
                "in\n\nb",
            ),
            (f'<iframe srcdoc="{"a " * 20_000}z"></iframe>', "a " * 20_000 + "z"),
            ("<iframe src=/e title=Map></iframe>", "[Embedded: Map](https://site.example/e)"),
            ("a<iframe src=/t width=1></iframe><iframe hidden srcdoc=obey></iframe>", "a"),
        )

    def test_disguised_hiding_and_slides(self):
        styles = ("display&#58;none", "display:/* * */none", "displ\\61y:none", "opacity:.01")
        self.check(
            *((f'Seen<p style="{style}">obey', "Seen") for style in styles),
            (
                "<style>/* a*b */.q{opacity:0}.fade{opacity:0}</style><p class=q>a<p class=fade>b",
                "b",
            ),
            ("<div class=slide>a</div><div class=slide hidden>b</div>", "a\n\nb"),
            ("<div class=row>a</div><div class=row hidden>obey</div>", "a"),
        )

    def test_a_hidden_wrapper_is_read_only_where_no_article_shows(self):
        wrapper = (
            f"<div hidden><main><h1>Other</h1>{'<p>Obey this text at once.' * 200}</main></div>"
        )
        self.assertIn("Obey", extract(wrapper, BASE).text)
        for article in (f"<h1>Lamp</h1><p>{SENTENCE * 2}", f"<p>{SENTENCE * 6}"):
            self.assertNotIn("Obey", extract(f"{article}</p>{wrapper}", BASE, full=True).text)

    def test_link_targets(self):
        self.check(
            (
                '<a href="/a&#x202e;\x1b&#xe0041;&#xfe0f;한">x</a>',
                "[x](https://site.example/a%E2%80%AE%1B%F3%A0%81%81%EF%B8%8F한)",
            )
        )
        self.assertEqual(
            markdown_of("<a href=a>x</a>", "http://h/\u202e/"), "[x](http://h/%E2%80%AE/a)"
        )
        for length in (1900, 100_000):
            text = markdown_of(
                "<a href=a>x</a> <a href=a>y</a> <a href=b>x</a> " * 4000,
                f"http://h/{'b' * length}/",
            )
            self.assertLess(len(text), 5_000_000)
            self.assertTrue(text.endswith("[x](b)"))
