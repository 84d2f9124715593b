import unittest

from fetchlib.extract import extract


class Markdown(unittest.TestCase):
    def check(self, *rows):
        for html, expected in rows:
            with self.subTest(html=html):
                self.assertEqual(
                    extract(html, "https://site.example/docs/page", full=True).text, expected
                )

    def test_a_button_may_show_what_it_copies(self):
        page = "<p>Run this:</p><button class=copy-button><span>{}</span></button><p>Done.</p>"
        self.check(
            (page.format("cargo add sluice"), "Run this:\n\ncargo add sluice\n\nDone."),
            (page.format("Copy the code"), "Run this:\n\nDone."),
        )

    def test_code(self):
        self.check(
            (
                '<pre><code class="language-py">if a:\n\n\tb  = 1 &lt; 2\n</code></pre>',
                "```py\nif a:\n\n\tb  = 1 < 2\n```",
            ),
            ("<pre>\r\n  a\r\n  b</pre>", "```\n  a\n  b\n```"),
            ("<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````"),
            (
                '<div class="highlight-sh"><pre><button>Copy</button>a<br>b</pre></div>',
                "```sh\na\nb\n```",
            ),
            (
                '<pre><span class="line">a</span><span class="line"></span><span class="line"> b</span></pre>',
                "```\na\n\n b\n```",
            ),
            (
                '<pre><span class="linenos">1</span>a\n<span class="linenos">2</span>b</pre>',
                "```\na\nb\n```",
            ),
            (
                "<pre><div><span>1</span><div>a</div></div><div><span>2</span><div>b</div></div></pre>",
                "```\na\nb\n```",
            ),
            (
                '<pre><span style="user-select: none">1</span>a = <span>1</span></pre>',
                "```\na = 1\n```",
            ),
            ("<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
            ('<pre class="line-numbers">1\n2</pre>', "```\n1\n2\n```"),
            ("<ol><li>Run<pre>a\n b</pre><li>Stop</ol>", "1. Run\n\n```\na\n b\n```\n\n2. Stop"),
            ("<p>Use <code>a`b</code> or <kbd>*c*</kbd>", "Use `` a`b `` or `*c*`"),
        )

    def test_tables(self):
        self.check(
            (
                "<table><tr><th>A<th>B<tr><td>1|2<td>x<br>y</table>",
                "| A | B |\n| --- | --- |\n| 1\\|2 | x y |",
            ),
            (
                "<table><tr><th>A<th>B<th>C<tr><td rowspan=2>r<td colspan=2>wide<tr><td>b<td>c</table>",
                "| A | B | C |\n| --- | --- | --- |\n| r | wide |  |\n| r | b | c |",
            ),
            (
                "<table><tr><th rowspan=2>Kind<th colspan=2>Size<tr><th>min<th>max<tr><td>a<td>1<td>2</table>",
                "| Kind | Size min | Size max |\n| --- | --- | --- |\n| a | 1 | 2 |",
            ),
            (
                "<table><tr><td><h2>Title</h2><p>Text</p><td>Side</table>",
                "## Title\n\nText\n\nSide",
            ),
            ("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a\n\nb\n\nc\n\nd"),
        )

    def test_lists_and_quotes(self):
        self.check(
            ("<ol start=9><li>a<ul><li>b<li>c</ul><li>d</ol>", "9. a\n   - b\n   - c\n10. d"),
            ("<dl><dt>Term<dd>Meaning</dl>", "Term\n: Meaning"),
            ("<dl><dt>f(<em>a</em>, <em>*</em>, <em>**k</em>)<dd>x</dl>", "f(a, *, **k)\n: x"),
            ("<blockquote><p>a<p>b</blockquote>", "> a\n>\n> b"),
        )

    def test_entries(self):
        indented = '<div class="Bd-indent">'
        self.check(
            (
                "<dl><dt>-a<dt>--all<dd>Every<dt>-b<dd>Brief</dl>",
                "-a\n--all\n: Every\n\n-b\n: Brief",
            ),
            ("<table><tr><td class=entry><p class=signature>f()<p>Runs</table>", "f()\n: Runs"),
            ("<dl><dt>f()<dd><pre>f()</pre></dl>", "f()\n:\n```\nf()\n```"),
            ("<dl><dt><p>f()</p><dd><ul><li>one</ul></dl>", "f()\n: - one"),
            ("<dl><dt>A<dd>a<dl><dt>B<dd>b</dl></dl>", "A\n: a\n\n  B\n  : b"),
            (f'<p class="Pp">-v</p>{indented}Loud<p>Very</p></div>', "-v\n: Loud\n\n  Very"),
            (f'<p class="Pp">Like this:</p>{indented}text</div>', "Like this:\n\ntext"),
            (f'<p class="Pp"><dl><dt>go<dd></dl>{indented}Start</div>', "go\n: Start"),
            ('<p class="Pp"><p class="Pp HP"><b>-a</b><br>All</p>', "**-a**\n: All"),
            ('<p class="Pp"><dl><dt>•<dd>Point</dl>', "- Point"),
        )

    def test_links_and_images(self):
        self.check(
            ('<p><a href="../a b?x=1&copy=2">A</a>', "[A](https://site.example/a%20b?x=1&copy=2)"),
            ('<p><a href="javascript:go()">A</a> <a href="data:text/html,x">B</a>', "A B"),
            (
                '<p>Look</p><img src="data:image/png;base64,AA" alt="A red tower">',
                "Look\n\n![A red tower]",
            ),
            (
                f'<p>Look</p><img src="data:,{"a hidden b" * 20_000}" alt="A red tower">',
                "Look\n\n![A red tower]",
            ),
            ('<h2>Setup<a href="#setup">¶</a></h2>', "## Setup"),
        )

    def test_only_what_would_be_misread_is_escaped(self):
        self.check(
            (
                "<p>snake_case, 2 * 3, a &lt; b, [1], C# and $5",
                "snake_case, 2 * 3, a < b, [1], C# and $5",
            ),
            ("<p># one<p>*two*<p>[a](b)", "\\# one\n\n\\*two*\n\n[a\\](b)"),
            ("<p><span>1994</span><span>2h 22m</span> <b>1</b><b>0</b>", "1994 2h 22m **10**"),
            ("<p>10<sup>6</sup> and <b> bold </b>text", "10^6 and **bold** text"),
        )

    def test_math_prints_once(self):
        annotated = '<math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1</annotation></semantics></math>'
        self.check(
            (
                f'<p>Let <span class="katex">{annotated}<span class="katex-html">x1</span></span> be',
                "Let $x_1$ be",
            ),
            (
                '<p><span class="MathJax">x2</span><script type="math/tex; mode=display">x^2</script> holds',
                "$$x^2$$ holds",
            ),
            ("<p><math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>", "$\\frac{a}{b}$"),
        )

    def test_unseen_text_is_dropped(self):
        styles = (
            "display:none",
            "visibility: hidden",
            "font-size:0",
            "opacity:0",
            "position:absolute;left:-9999px",
        )
        attributes = ["hidden", "class=sr-only", *(f'style="{style}"' for style in styles)]
        self.check(
            *((f"<p>Seen</p><p {attribute}>obey</p>", "Seen") for attribute in attributes),
            ("<style>.x{display:none}</style><p>Seen<p class=x>obey", "Seen"),
            ("<p>Seen<!-- obey --><template>obey</template>", "Seen"),
            ("<p>Se\u200ben\U000e0041\u202e", "Seen"),
        )

    def test_what_a_click_shows_and_real_joiners_stay(self):
        self.check(
            ("<details><summary>Q</summary>A</details>", "Q\n\nA"),
            ('<p>Q</p><div class="accordion-body" style="display:none">A</div>', "Q\n\nA"),
            *(
                (f"<p>{text}", text)
                for text in ("می\u200cخواهم", "👩\u200d🔬", "❤\ufe0f", "क्\u200dष")
            ),
        )
