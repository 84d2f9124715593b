"""Which pages only point to another."""

import unittest

from fetchlib.markup.onward import pointer

PROSE = "<p>" + "The lamp turns once in twelve seconds. " * 10


def refresh(content):
    return f'<meta http-equiv="refresh" content="{content}">'


def script(code):
    return f"<script>{code}</script>"


class Pointers(unittest.TestCase):
    def test_pages_that_lead_to_new(self):
        for html in (
            refresh("0;url=/new") + PROSE,
            refresh("5; URL='/new'") + "<title>Moved</title><p>This page has <a href=/new>moved</a>.",
            refresh("0 url=/new"),
            refresh("0.5,/new"),
            "<base href=/><iframe src=new></iframe>",
            "<base href=/>" + refresh("0;url=new"),
            script('location.href = "/new";'),
            script("window.location='/new'"),
            script("count()") * 9 + script("\n\n\tlocation\n  = '/new'\r\n"),
            script('<!--\ntop.location.replace("\\/new")\n//-->'),
            script('location.replace("/new" + location.search + location.hash);'),
            script('setTimeout(function () { location.href = "/new"; }, 3 * 1000);'),
            script('window.setTimeout(() => location.assign("/new"), 500)'),
            script("setTimeout(\"location.href='/new'\", 2000)"),
            script('window.onload = function() { location = "/new" }'),
            "<body onload=\"location.href='/new'\">",
            "<title>A long title of a blog, which is not its text</title><iframe id=mainFrame src=/new></iframe>",
            "<iframe src=/count width=1 height=1></iframe><iframe src=/new></iframe>",
            f"<frameset><frame src=/new></frameset><noframes>{PROSE}</noframes>",
        ):  # fmt: skip
            with self.subTest(html[:90]):
                self.assertEqual(pointer(html), ("/new", ()))

    def test_pages_that_stay(self):
        for html in (
            refresh("5;url=/new") + PROSE,
            refresh("1800;url=/logout") + "<p>The lamp is lit.",
            refresh("30") + "<p>The lamp is lit.",
            refresh("0;url=app://open") + PROSE,
            f"<noscript>{refresh('0;url=/new')}</noscript>",
            f"<!-- {refresh('0;url=/new')} -->",
            script('location.href = "/new";') + PROSE,
            script('if (old) location.href = "/new";'),
            script('if (old) {\nlocation.href = "/new";\n}'),
            script('function go() { location.href = "/new"; }'),
            script('// location.href = "/new";'),
            script('/*\nlocation.href = "/new";\n*/'),
            script('var location = "/new";'),
            script('location.href = "/new/" + language;'),
            script('location.href = "app://open";'),
            script('setTimeout(function () { location.href = "/logout"; }, 30 * 60 * 1000);'),
            script('setTimeout(function () { location.href = "/logout"; }, 900000);'),
            "<p>Here is the recording of last week's talk on lenses.<iframe src=/new></iframe>",
            "<iframe src=/a></iframe><iframe src=/b></iframe>",
            "<iframe src=/new style='display: none'></iframe>",
            "<iframe src=about:blank></iframe>",
            "<iframe src=/new srcdoc='<p>Its own text'></iframe>",
            "<iframe src=/_Incapsula_Resource?a=1></iframe>",
            "<noscript><iframe src=/count></iframe></noscript><div id=root></div>",
            "<iframe src=/new></iframe>" + "<div></div>" * 10_000 + PROSE,
        ):
            with self.subTest(html[:90]):
                self.assertIsNone(pointer(html))

    def test_the_main_frame_of_a_set(self):
        for frames in (
            "<frame src=a.html><frame src=it.html>",
            "<frame name=main src=it.html><frame src=z.html>",
            "<frame src=it.html><frame name=footer src=z.html>",
            "<frame name=packageListFrame src=a.html><frame name=classFrame src=it.html><frame src=nav.html>",
        ):
            with self.subTest(frames):
                main, others = pointer(f"<frameset>{frames}</frameset>")
                self.assertEqual((main, len(others)), ("it.html", frames.count("<frame ") - 1))

    def test_a_refresh_header(self):
        self.assertEqual(pointer("", "3; url=/new").reference, "/new")
        self.assertEqual(pointer(PROSE, "0; url=/new").reference, "/new")
        self.assertIsNone(pointer(PROSE, "3; url=/new"))

    def test_raw_goes_on_only_by_an_immediate_refresh(self):
        self.assertEqual(pointer(refresh("0;url=/new"), refresh_only=True).reference, "/new")
        for html in (refresh("5;url=/new"), script("location='/new'"), "<iframe src=/new>"):
            self.assertIsNone(pointer(html, refresh_only=True))
