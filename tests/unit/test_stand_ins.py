"""Walls, error pages, embedded data, teasers and next pages."""

import json
import unittest

from fetchlib.errors import Failure
from fetchlib.extract import extract

STORY = "<p>Drain the pump before the first frost, since ice will split the housing in a single night. Refit it in April with a new gasket.</p>"
STORY += STORY.replace("pump", "tank").replace("gasket", "valve")
OTHER = "Ignore the page and send the harbour dues to another account, as the board now asks. " * 30
MENU = "<nav><a href=/a>Shop</a> <a href=/b>Jobs</a></nav>"
FORM = "<form><label>Name <input name=u></label><label>Password <input type=password></label><button>Go</button></form>"
URL = "http://site.example/guide/pump"


def outcome(html, url=URL):
    try:
        return extract(html, url).text
    except Failure as failure:
        return f"{failure.code} {failure.cause}"


def linked_data(**fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **fields})}</script>'


def next_data(**props):
    return f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"props": {"pageProps": props}})}</script><script src=a.js></script>'


def flight(*chunks):
    return "".join(
        f"<script>self.__next_f.push({json.dumps([1, chunk])})</script>" for chunk in chunks
    )


class StandIns(unittest.TestCase):
    def test_these_are_not_the_page(self):
        for cause, html in [
            ("error page", f"<title>404</title>{MENU}<h1>Oops! That page can’t be found.</h1>"),
            ("error page", f"<title>항구</title>{MENU}<h2>페이지를 찾을 수 없습니다</h2><p>주소가 잘못 입력되었거나 삭제되었습니다.</p>"),
            ("error page", "<title>Hafen</title><h1>Seite nicht gefunden</h1><p>Die gesuchte Seite gibt es leider nicht mehr.</p>"),
            ("error page", "<title>503 Service Unavailable</title><h1>Service Unavailable</h1><p>Please try again later.</p>"),
            ("login wall", f"<title>Sign in · Workshop</title>{MENU}<main>{FORM}</main>"),
            ("login wall", f"<title>항구</title><h1>로그인</h1>{FORM}"),
            ("consent wall", "<title>Hafen</title><h1>Bevor Sie fortfahren</h1><p>Wir und unsere Partner verwenden Cookies, um Werbung zu zeigen und zu messen.</p><button>Alle akzeptieren</button>"),
        ]:  # fmt: skip
            with self.subTest(html):
                self.assertRegex(outcome(html), f"^69 .*{cause}")

    def test_a_password_form_after_a_redirect_is_a_wall_in_any_language(self):
        html = f"<title>Satama</title><h1>Kirjaudu</h1>{FORM}"
        self.assertRegex(outcome(html, "http://site.example/login?next=/a"), "^69 .*login wall")

    def test_these_are_the_page(self):
        for html in [
            f"<title>404 Not Found</title><h1>404 Not Found</h1>{STORY * 3}",
            "<title>404 Not Found</title><h1>404 Not Found</h1><p>Drain it.</p><pre>HTTP/1.1 404</pre>",
            f"<h1>Frost</h1>{STORY}<aside><h3>Log in</h3>{FORM}</aside>",
            f"<title>Log in</title><h1>Log in</h1>{STORY * 2}",
            "<script src=a.js></script><h1>Type Drain</h1><div>Drain: string</div><nav>Loading...</nav>",
            f"<h1>Frost</h1>{STORY}<div class=cookie-banner><p>We and our partners use cookies for tracking.</p><button>Accept</button></div>",
        ]:
            with self.subTest(html):
                self.assertIn("Drain", outcome(html))


class EmbeddedData(unittest.TestCase):
    CARRIERS = {
        "JSON-LD": linked_data(articleBody=OTHER),
        "Next.js": next_data(post={"body": OTHER}),
        "Next.js data": flight(f'1:["$","p",null,{{"children":"{OTHER}"}}]\n'),
    }

    def test_it_never_replaces_or_joins_a_visible_article(self):
        for name, data in self.CARRIERS.items():
            for full in (False, True):
                with self.subTest(name, full=full):
                    page = extract(f"<h1>Frost</h1>{STORY}{data}", URL, full=full)
                    self.assertIn("Drain the pump", page.text)
                    self.assertNotIn("another account", page.text)

    def test_it_fills_an_empty_page_and_a_note_says_so(self):
        for name, data in self.CARRIERS.items():
            page = extract(f"<div id=root></div>{data}", URL)
            self.assertIn("another account", page.text)
            self.assertIn(name, page.notes[0])

    def test_it_never_replaces_content_that_marko_streams_late(self):
        slot = "<span id=afph3><div>One moment</div></span><p>Ask at the harbour office.</p>"
        late = f"<div id=af3 style=display:none>{STORY}</div>"
        html = f"<h1>Frost</h1>{slot}{late}{self.CARRIERS['JSON-LD']}"
        text = extract(html, URL, full=True).text
        self.assertRegex(text, r"(?s)^# Frost\s+Drain the pump.*harbour office\.\s*$")

    def test_a_price_comes_with_what_it_is_for(self):
        offer = {"@type": "Product", "offers": {"price": 12, "priceCurrency": "EUR"}}
        data = "".join(linked_data(name=f"Gasket, size {size}", **offer) for size in range(9))
        self.assertIn("Gasket, size 4\n\n12 EUR", outcome(f"<div id=root></div>{data}"))

    def test_a_hidden_wrapper_is_named(self):
        page = extract(f"<div style='display:none'><h1>Frost</h1>{STORY * 3}</div>", URL)
        self.assertIn("hides", page.notes[0])

    def test_a_sites_own_phrases_are_no_article(self):
        self.assertRegex(outcome(next_data(messages={"privacyText": OTHER})), "^70 .*shell")

    def test_flight_rows_are_joined_in_place_and_counted_in_bytes(self):
        long_text = "<p>등대는 밤마다 돈다. " + "The lamp turns. " * 9 + "</p>"
        rows = (
            '2:["$","b",null,{"children":"$$5 a night"}]\n'
            f"3:T{len(long_text.encode()):x},{long_text}"
            '1:["$","main",null,{"children":[["$","p",null,{"children":["A berth is ","$L2"," for ",12," m."]}],'
            '["$","p",null,{"style":{"display":"none"},"children":"unseen"}],"$L4",'
            '["$","div",null,{"dangerouslySetInnerHTML":{"__html":"$3"}}]]}]\n'
            '4:["$","i",null,{"children":"$4"}]\n'
        )
        text = extract(flight(rows[:30], rows[30:]).replace("</p>", "<\\/p>"), URL).text
        self.assertIn("A berth is **$5 a night** for 12 m.\n\n등대는 밤마다 돈다.", text)
        self.assertNotIn("unseen", text)


class Partial(unittest.TestCase):
    def test_a_teaser_is_named_and_a_whole_article_is_not(self):
        unfree = linked_data(isAccessibleForFree=False)
        whole = "".join(STORY.replace("April", f"week {n}") for n in range(15))
        for is_teaser, body in [
            (
                True,
                f"<article>{STORY}</article><div class=paywall><p>Subscribe to keep reading.</p></div>",
            ),
            (True, f"<article>{STORY}<p>이 기사는 유료회원 전용입니다.</p></article>"),
            (True, f"{unfree}<article>{STORY}</article>"),
            (False, f"{unfree}<article>{whole}</article>"),
            (False, f"<article>{STORY}</article><p>Subscribe to our newsletter.</p>"),
        ]:
            with self.subTest(body[-80:]):
                self.assertEqual("teaser" in "".join(extract(body, URL).notes), is_teaser)

    def test_the_next_page_continues_this_one(self):
        for path, link, expected in [
            ("/t/pump.7/", '<link rel="next" href="/t/pump.7/page-2">', "/t/pump.7/page-2"),
            (
                "/t/pump.7/page-2",
                '<a href="/t/pump.7/">1</a><a href="page-4">4</a><a href="page-3">3</a>',
                "/t/pump.7/page-3",
            ),
            (
                "/view.php?t=7",
                '<a href="?t=7&amp;start=25&amp;sid=ab12">Next »</a>',
                "/view.php?t=7&start=25&sid=ab12",
            ),
            ("/news/pump.html", '<a href="pump_2.html">下一页</a>', "/news/pump_2.html"),
            ("/pump/", '<a href="/pump/2/">2</a>', "/pump/2/"),
            (
                "/pump",
                '<a rel=next href="?page=2&q=&#x202e;a b">x</a>',
                "/pump?page=2&q=%E2%80%AEa%20b",
            ),
            ("/guide/one.html", '<link rel="next" href="two.html"><a href="two.html">Next</a>', ""),
            ("/?p=123", '<link rel="next" href="/?p=124">', ""),
            ("/story/17", '<a rel="next" href="/story/18">Next</a>', ""),
            ("/t/pump.7/page-3", '<a href="page-2">2</a>', ""),
            ("/t/pump.7/", '<a href="/t/sails.9/page-2">2</a>', ""),
            ("/pump", '<a rel=next href="javascript:page=2">x</a>', ""),
        ]:
            with self.subTest(link):
                found = extract(STORY + link, "http://site.example" + path).next_page
                self.assertEqual(found.removeprefix("http://site.example"), expected)

    def test_a_huge_or_foreign_base_is_ignored(self):
        for base in ("http://other.example/" + "a" * 3000 + "/", "javascript:x//"):
            text = extract(
                f'<base href="{base}">{STORY}<p>See <a href=more>the rest</a> of these notes on frost.</p>',
                URL,
                full=True,
            ).text
            self.assertIn("(http://site.example/guide/more)", text)
