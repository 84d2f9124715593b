"""Code comes out whole and alone, and a name stays apart from its type."""

import unittest

from fetchlib.markup.fragment import markdown_of

BASE = "https://site.example/"
CODE = "```js\nf()\ng()\n```"


class Rows(unittest.TestCase):
    def check(self, *rows):
        for html, expected in rows:
            with self.subTest(html=html):
                self.assertEqual(markdown_of(html, BASE), expected)


class Code(Rows):
    def test_the_language_is_said_once(self):
        self.check(
            ("<div class=language-js><span class=lang>js</span><pre>f()\ng()</pre></div>", CODE),
            (
                "<div><div><span>JavaScript</span><button>Copy</button></div><pre lang=js>f()\ng()</pre></div>",
                CODE,
            ),
            ("<pre><div>js</div><div><code>f()\ng()</code><a href=/play>Try</a></div></pre>", CODE),
            ("<div>TypeScript</div><pre lang=js>f()\ng()</pre>", "TypeScript\n\n" + CODE),
            ("<p>js</p><pre lang=js>f()\ng()</pre>", "js\n\n" + CODE),
        )

    def test_what_shares_a_frame_with_code(self):
        lines = "<div class=line>f()</div><span class=error>No f.</span><div class=line>g()</div>"
        versions = "<code class=language-js>f()\ng()</code><code class=language-ts>h()\ni()</code>"
        self.check(
            (
                "<pre lang=js><div>app.js</div><code class=language-js>f()\ng()</code></pre>",
                "app.js\n\n" + CODE,
            ),
            (f"<pre><code class=language-js>{lines}</code></pre>", CODE + "\n\nNo f."),
            (f"<pre>{versions}</pre>", CODE + "\n\n```ts\nh()\ni()\n```"),
            ("<pre><span>$ </span><code>ls</code></pre>", "```\n$ ls\n```"),
        )

    def test_a_listing_in_a_script(self):
        script = "<script type={} class='brush: js'><![CDATA[f()\ng()]]></script>"
        self.check((script.format("syntaxhighlighter"), CODE), (script.format("module"), ""))

    def test_headings_inside_a_pre(self):
        heading = "<span class=h2><a href=#s>1</a>.  Long</span>\n    <span class=h2>title</span>"
        self.check(
            (f"<pre>a\n{heading}\n\n  b</pre>", "```\na\n```\n\n## 1. Long title\n\n```\n  b\n```"),
            ("<pre>tag <span class=h2>b</span></pre>", "```\ntag b\n```"),
        )

    def test_a_fixed_field_shows_its_value(self):
        self.check(
            ("Run<input readonly value='npm i'>once", "Run `npm i` once"),
            ("a<input value=b><input readonly type=password value=c>", "a"),
            ("a<input readonly hidden value=b><input disabled type=submit value=c>", "a"),
        )

    def test_code_in_a_div(self):
        self.check(
            ("<div class=language-js>f()\ng()</div>", CODE),
            ("<div class=code>f()<br>&nbsp;g()</div>", "```\nf()\n g()\n```"),
            ("<div class=language-en>Good\nday</div>", "Good day"),
        )


class Names(Rows):
    def test_a_field_and_its_type(self):
        self.check(
            ("<div><span class=a>id</span><span class=b>uuid</span></div>", "id uuid"),
            ("<p><span>id</span><span>string</span><span>required</span>", "id string required"),
            ("<p><span class=a>light</span><span class=b>house</span>", "lighthouse"),
            ("<h2><span class=a>L</span><span class=b>amp</span></h2>", "## Lamp"),
        )

    def test_a_status_code_stays_with_its_words(self):
        self.check(
            (
                "<button><svg><path/></svg><b>409</b><div><p>Taken</p></div></button>",
                "**409** Taken",
            )
        )

    def test_a_method_stays_with_its_path(self):
        self.check(("<button><span>post</span><span>/lockers</span></button>", "post /lockers"))

    def test_a_path_in_pieces_is_one_line(self):
        pieces = "<div><div>/</div> <div>v1</div> <div>/</div> <div>{id}</div></div>"
        self.check((pieces, "/v1/{id}"), ("<div><div>Home</div><div>/</div></div>", "Home\n\n/"))
