"""Each selection rule, with a stand-in model so that retraining cannot hide a broken rule."""

import unittest
from typing import NamedTuple
from unittest import mock

from fetchlib.extract import extract, rules
from fetchlib.extract.prices import has_price

SENTENCE = "Engineers found {n} cracks in the tower, and the lens has not turned since the storm of last winter."


class Marked:
    """Trusts each block, unless it or an element around it has a chance="..." attribute."""

    def chances(self, relations):
        return [self.chance(block.element) for block in relations.layout.blocks]

    def chance(self, element):
        while element and "chance" not in element.attrs:
            element = element.parent
        return float(element.attrs["chance"]) if element else 0.99


def each(template, count, start=1):
    return "".join(template.replace("{n}", str(n)) for n in range(start, start + count))


def prose(count=12, start=1):
    return each(f"<p>{SENTENCE}</p>", count, start)


def page(inside="", under_title="", after="", head=""):
    """A long text with `inside` halfway down. Unless `head` says more, it is a plain document."""
    return f"""<title>Harbour light</title>{head}<nav chance=0><a href=/>Front page</a></nav><div class=page>
        <div class=top><h1>Harbour light</h1>{under_title}</div><div class=text>{prose()}{inside}{prose(12, 13)}</div></div>{after}"""


def post(name, chance):
    return f"""<div class=post><div class=who chance=0><a href=/users/{name}>{name}</a></div>
        <div class=body chance={chance}>{name} says: {SENTENCE * 12 if chance else "+1"}</div></div>"""


class Row(NamedTuple):
    html: str
    stays: tuple = ()
    goes: tuple = ()


URL = "https://site.example/page"
NEWS = '<script type=application/ld+json>{"@type": "NewsArticle"}</script>'
PRODUCT = "<meta property=og:type content=product>"
ARTICLE = "<meta property=og:type content=article>"
SUMMARY = "From 3 March no ferry will call, and the island has only an emergency plan"
MARK = (
    "<p>An impeller lasts nine hundred hours<sup><a href=#n1>{}</a></sup>, so keep one aboard.</p>"
)
MANUAL_PARTS = """<div chance=0><div class=since>Unix only</div><aside class=sidebar><p>Wheels are preferred</aside>
    <section id=cookie-objects><div>Morsels are immutable</div></section><div><a rel=next href=/b>Next page</a></div>
    <nav><div><a href=/c>Other chapter</a></div></nav><button>Run it</button></div>"""
MANUAL = (
    ("Unix only", "Wheels are preferred", "Morsels are"),
    ("Next page", "Other chapter", "Run it", "Front page"),
)
FILES = each("<li><a href=tide-{n}.tar.gz>tide-{n}.tar.gz</a>", 200)

ROWS = {
    "a short post among long ones": Row(f"<main><article><h2>June</h2><div>{prose(6)}</div></article><article chance=0><h2><a href=/m>Manuals</a></h2><div><p>They are online.</div></article><article><h2>May</h2><div>{prose(30, 7)}</div></article></main>", ("[Manuals]", "They are online")),
    "code in the text": Row(page("<div chance=0><pre>make install</pre></div>"), ("make install",)),
    "a table in the text": Row(page("<table chance=0><tr><th>a<th>b<tr><td>1<td>2</table>"), ("| 1 | 2 |",)),
    "a list in the text": Row(page("<ul chance=0><li>Flour<li><a href=/milk>Milk</a></ul>"), ("- Flour", "Milk")),
    "a table of contents": Row(page("<ul chance=0><li><a href=#a>Jump down</a><li><a href=#b>Jump up</a></ul>"), (), ("Jump",)),
    "a short paragraph": Row(page("<p class=short chance=0.2>It failed.</p>"), ("It failed.",)),
    "a summary by its name": Row(page(head=NEWS, under_title=f"<div chance=0>By the desk</div><div class=standfirst chance=0>{SUMMARY}</div>"), ("[left out: 1 line]\n\n" + SUMMARY,), ("By the desk",)),
    "a summary by its place": Row(page(under_title=f"<div chance=0>{SUMMARY}.</div>"), (SUMMARY,)),
    "a summary as a heading": Row(page(under_title=f"<h2 chance=0>{SUMMARY}</h2><div chance=0>{each('<p>Tag {n}', 6)}</div>"), (SUMMARY,)),
    "a summary in Korean": Row(page(under_title="<div chance=0>3월 3일부터 여객선이 끊기지만 주민 240명을 위한 대책은 아직 없다.</div>"), ("여객선이 끊기지만",)),
    "a caption": Row(page(f"<figure chance=0><img src=a.png><figcaption>{SUMMARY}.</figure>", head=ARTICLE), (SUMMARY,)),
    "a second layout": Row(page("<h2>Plans</h2><h2>Plans</h2>" + prose(1, 40)), ("## Plans",), ("## Plans\n\n## Plans",)),
    "a tiny page": Row("<nav chance=0><a href=/>Front page</a></nav><main><p>Closed today.<div chance=0.2>Back at 9</div></main>", ("Back at 9",), ("Front page",)),
    "a page of a few lines": Row("<div>Status</div><div chance=0>Build: passing</div>", ("Build: passing",)),
    "a manual's pagers": Row(page("<p>Next: <a rel=next href=b>Tides</a></p><table><tr><td><a accesskey=p href=a>Prev</a><td>Gauges</table>", head="<meta name=generator content=texi2any>"), ("found 24 cracks",), ("Tides", "Prev", "Gauges")),
    "a price above a product's name": Row(page(head=PRODUCT + "<div chance=0>GBP 1.99</div>"), ("GBP 1.99",)),
    "a lone post named a comment": Row(f"<main>{prose(3)}<h1>Wrong title</h1><div class=comment chance=0>Please fix it, as I cannot edit it</div></main>", ("Please fix it",)),
    "a directory": Row(f"<title>Index of /pub/</title><h1>Index of /pub/</h1><ul chance=0>{FILES}</ul>", ("tide-1.tar.gz", "tide-200.tar.gz")),
    "comments under an article": Row(page(head=ARTICLE, after=f"<div class=comments><p>First! {SENTENCE}</div>"), (), ("First!",)),
    "a thread": Row(f"<h1>Lamps</h1><div>{post('ann', 0.99)}{post('bo', 0)}{post('cy', 0.99)}</div>", ("## ann", "## bo\n\nbo says: +1")),
    "a manual by its generator": Row(page(MANUAL_PARTS, head=ARTICLE + "<meta name=generator content='Doxygen 1.9'>"), *MANUAL),
    "a manual by its permalinks": Row(page("<h2>Use<a class=headerlink href=#use>¶</a></h2>" + MANUAL_PARTS, head=ARTICLE), *MANUAL),
    "a manual by its last line": Row(page(MANUAL_PARTS, head=ARTICLE, after="<footer chance=0><p>Generated using TypeDoc</footer>"), *MANUAL),
    "a manual by the address that it states": Row(page(each("<pre>run {n}</pre>", 3) + MANUAL_PARTS, head="<link rel=canonical href=https://docs.site.example/use>" + ARTICLE), *MANUAL),
    "a widget in an article": Row(page(f"<div chance=0>{each('<div>Deal {n}</div>', 4)}<div><a href=/d>All deals</a></div></div>", head=ARTICLE), ("[left out: 4 lines, 1 link]",), ("Deal",)),
    "a price": Row(page(under_title="<div chance=0><div>1 290 ₽</div><button>Buy now</button></div>"), ("1 290 ₽",), ("Buy now",)),
    "an old and a new price": Row(page(under_title="<div chance=0><div><s>₪90</s></div><div>₪70</div></div>"), ("~~₪90~~", "₪70")),
    "a price beside an article": Row(page(head=ARTICLE, under_title="<div chance=0>Join for $5 and read it all</div>"), (), ("Join for",)),
    "a notice's label": Row(page("<div class=admonition><div chance=0>Warnung</div><div>It cannot be undone.</div></div>"), ("Warnung\n\nIt cannot",)),
    "a whole notice": Row(page("<div class='callout danger' chance=0><div>Unplug it first</div></div>"), ("Unplug it first",)),
    "a notice that ends the text": Row(f"<div><h1>Light</h1>{prose(30)}<div class=warning chance=0><div>Unplug it first</div></div></div><nav chance=0>Menu</nav>", ("Unplug it first",)),
    "a signature in parts": Row(page("<table role=presentation><tr><td><h4>int level</h4><td chance=0><div>(datum)</div><div>const</div></table>"), ("(datum)", "const")),
    "a definition's terms": Row(page("<dl><dt chance=0>-v<dt chance=0>--verbose<dd>Says more<dt chance=0>-q<dd chance=0><div><div>Says less</div></div></dl>"), ("-v\n", "--verbose")),
    "a term's definition": Row(page("<dl><dt>Weight<dd chance=0>2 kg<dt chance=0>Height<dd>40 m</dl>", head=NEWS), ("Weight\n: 2 kg", "Height\n: 40 m")),
    "a short tab beside a kept one": Row(page("<div><b role=tab>A</b><b role=tab>BSD</b><pre role=tabpanel>ls</pre><p role=tabpanel chance=0>None yet</div>"), ("BSD", "None yet")),
    "a tab's label": Row(page("<div role=tabpanel><div role=tab chance=0>On Linux</div><pre>ls</pre></div>"), ("On Linux",)),
    "a heading over kept text": Row(page("<h2 chance=0>Costs</h2><h3 chance=0>Labour</h3>"), ("## Costs\n\n### Labour",)),
    "a heading whose class names a menu": Row(page("<h2 class=toc-include chance=0>Obsolete</h2>"), ("## Obsolete",)),
    "a section of links": Row(page("<h2>Costs</h2>" + prose(1, 30) + "<h2 chance=0>Downloads</h2><div chance=0><a href=/a>Linux build</a></div><h2>Plans</h2>"), ("## Downloads\n\n[Linux build]",)),
    "a last section of links": Row(f"<div><h1>Light</h1><h2>Costs</h2>{prose(30)}<h2>Sources</h2><div chance=0><a href=//other.example/a>Survey</a></div></div>{ARTICLE}", ("## Sources\n\n[Survey]",)),
    "a section of one line on a card": Row(page(each("<div class=card><h3>Plan {n}</h3><div chance=0>{n}0 seats</div></div>", 3)), ("### Plan 2\n\n20 seats",)),
    "a subtitle by its name": Row(page(under_title="<div class=subtitle chance=0>A second look</div>"), ("A second look",)),
    "a subtitle as a heading": Row(page(under_title="<h3 chance=0>A second look</h3><div chance=0>Mara Quill</div>"), ("A second look", "Mara")),
    "a wiki's sentence of links": Row(page("<p chance=0><a href=/w/1>The lighthouse keeper</a>'s <a href=/w/2>second daughter</a>.<a href=#fn>[1]</a></p>"), ("second daughter",)),
    "a teaser that is one link": Row(page("<p class=more chance=0><a href=/n/1>Rents rise again in the north.</a></p>", head=ARTICLE), ("[left out: 1 link]",), ("Rents rise",)),
    "a correction in the article's footer": Row(f"<article><h1>Light</h1><div>{prose(30)}</div><footer chance=0><p>Correction: it is 40 m tall.<ul class=share><li>Mail this</ul><a href=/t>Tagged</a></footer></article>", ("40 m tall",), ("Mail this",)),
    "a deadline in an aside": Row(page("<aside chance=0><h3>Key dates</h3><dl><dt>Entries close<dd>3 May</dl></aside>"), ("Key dates", "Entries close", "3 May")),
    "a sidebar between paragraphs": Row(page("<div class=sidebar chance=0><div>Modules</div><div>They are listed at</div><div><a href=//a.example>https://a.example/mod</a></div></div>"), ("Modules", "a.example/mod")),
    "who is quoted": Row(page("<blockquote><p>We shall mend it.</p><footer chance=0>Mara Quill, harbour master</footer></blockquote>"), ("harbour master",)),
    "attachments by their label": Row(page(after="<aside chance=0><h3>첨부파일</h3><div><a href=/down.do?id=1>참가 신청서</a></div></aside>"), ("참가 신청서",)),
    "an aside of teasers": Row(page("<aside chance=0><h3>More</h3>" + each("<div><a href=/{n}>Rents {n}</a></div><p>They rise again.", 3) + "</aside>", head=ARTICLE), ("[left out: 4 lines, 3 links]",), ("More", "They rise")),
    "the site's sidebar and footer": Row(page(after="<aside chance=0><p>We are a small paper.</aside><footer chance=0><p>Call us on 555.</footer>"), (), ("small paper", "Call us")),
    "attachments": Row(page(after="<div chance=0><div><a href='javascript:get(1)'>신청서.hwp (31 KB)</a></div><div><a href=/f/2.pdf>Rules</a></div><div><a href=/list>Back</a></div></div>"), ("신청서.hwp", "Rules"), ("Back",)),
    "a file in the site's footer": Row(page(after="<footer chance=0><a href=/terms.pdf>Terms</a></footer>"), (), ("Terms",)),
    "a last heading over nothing": Row(page(after="<h2>Most read</h2><h3>Today</h3><div chance=0><a href=/a>Rents rise</a></div>"), (), ("Most read", "Today")),
    "an inner heading over nothing": Row(page("<h2 chance=0>Most read</h2><div chance=0><a href=/a>Rents rise in the north</a></div><h2>Costs</h2>", head=ARTICLE), ("[left out: 1 line, 1 link]\n\n## Costs",), ("Most read",)),
    "headings that are the list": Row(page(after=each("<div><h3><a href=/{n}>Lamp {n}</a></h3><p chance=0>Add to cart</div>", 3)), ("Lamp 1", "Lamp 3")),
    "a footnote in a list": Row(page(MARK.format("1"), after="<footer chance=0><ol><li id=n1>Salt halves it<li id=n2>Never cited</ol></footer>"), ("Salt halves it",), ("Never cited",)),
    "a footnote of two paragraphs": Row(page(MARK.format("[a]"), after="<aside chance=0 id=n1><p>Salt halves it<p>So does sand</aside>"), ("Salt halves it", "So does sand")),
    "a footnote after its number": Row(page(MARK.format("*"), after="<div chance=0><div><a name=n1>(1)</a></div><p>Salt halves it<div><a name=n2>(2)</a></div><p>Never cited</div>"), ("Salt halves it",), ("Never cited",)),
    "a link down the page is no mark": Row(page(MARK.format("our offer"), after="<div chance=0 id=n1>Join today</div>"), (), ("Join today",)),
    "a value that is a link": Row(page(f"<div>Maker:</div><div class=related chance=0><a href=/m>{SUMMARY}</a></div>", head=PRODUCT), (SUMMARY,)),
    "a line shorter than its mark": Row(page("<div class=popup chance=0>Sold out</div>", head=PRODUCT), ("Sold out",)),
    "a button that states something": Row(page("<div chance=0><button disabled>Sold out</button></div><div chance=0><button>Is it safe?</button></div>"), ("Sold out", "Is it safe?")),
    "an entry named like a promotion": Row(page(f"<section id=subscribe>{prose(1, 30)}<div chance=0>Added in: v2</div></section>"), ("Added in: v2",)),
    "a gap before a likely block far below": Row(page(after=f"<div><div chance=0>{prose(2, 40)}</div><div>Closed on Mondays</div></div>"), ("[left out: 2 paragraphs]\n\nClosed",)),
    "a panel whose values are links": Row(f"{PRODUCT}<div><h1>Crash</h1><div><div><div><h4>Text</h4><div>{prose(30)}</div></div><p>End.</div><div chance=0><dl><dt>Owner<dd><a href=/a>Ann</a><dt>Reporter<dd><a href=/b>Bo</a></dl></div></div></div>", ("[Ann]", "[Bo]")),
    "references that end an article": Row(f"{ARTICLE}<div><h1>Light</h1>{prose(30)}<h3 chance=0>References</h3><ul chance=0><li><a href=//other.example/1>The survey of 1903</a><li><a href=/2>Our commit</a></ul></div>", ("References", "The survey", "Our commit")),
    "an article's categories": Row(f"{ARTICLE}<div><div chance=0><a href=/c>Harbours and lighthouses of the north</a></div><h1>Light</h1></div><div>{prose(30)}</div>", (), ("Harbours", "left out")),
    "a title that is a mere div": Row(f"<nav chance=0><a href=/>Front page</a></nav><div chance=0>Lamp Member List</div><div>{prose(30)}</div>", ("Lamp Member List",), ("Front page",)),
    "a reply inside a post": Row("<h1>Lamps</h1><div>" + post("ann", 0.99) + post("bo", 0.99)[:-6] + f"<div class=reply chance=0.2>{SUMMARY}.</div></div>" + post("cy", 0.99) + "</div>", (SUMMARY,)),
    "a manual's section on comments": Row(f"<article><h1>Types</h1>{prose(30)}<section id=type-comments><h2>Comments</h2>{prose(1, 40)}</section></article>", ("found 40 cracks",)),
    "operations below a summary": Row(f"<div><div><h1>Tides</h1>{prose(1)}</div><div chance=0>{each('<div><button aria-expanded=false><div>GET</div><div>/harbours/{n}</div></button></div>', 200)}</div></div><footer chance=0>© Works</footer>", ("/harbours/200",), ("Works", "left out")),
    "a price in a form": Row(page(prose(60, 30) + "<form chance=0><div>One licence for one year, with all updates and support by mail</div><div>18,000원</div></form>", head=PRODUCT), ("One licence", "18,000원")),
    "equal tables": Row(page(each(f"<div>Adults</div><table><tr><th>Level<th>Price<tr><td>{SUMMARY}<td>$5</table>", 2)), ("$5 |\n\nAdults",)),
    "the last row of a short page": Row(f"<div><h1>Report</h1>{prose(4)}</div><div chance=0>33.0 %</div>", ("33.0 %",)),
    "links that complete a sentence": Row(page("<p>The server can do two things:</p><ul chance=0><li><a href=#a>Shield a list</a><li><a href=#b>Bar a sender</a></ul>"), ("Shield a list",)),
    "a title known by its class": Row(f"{PRODUCT}<nav chance=0><a href=/>Front page</a></nav><div class=title chance=0>Lamp Class</div><div>{prose(30)}</div>", ("Lamp Class",)),
    "a product inside its order form": Row(f"{PRODUCT}<div><div><a href=/a>Accordions</a></div><form chance=0.05>{prose(4)}</form><div><a href=/b>Policies</a></div></div>", ("found 4 cracks",)),
    "a panel of facts": Row(f"{ARTICLE}<article><h1>Light</h1><div>{prose(30)}</div><div chance=0><h3>Version</h3><p>7.3.1<h3>Licence</h3><p>Zlib<ul class=share><li>Mail this</ul></div></article>", ("### Version\n\n7.3.1", "Zlib"), ("Mail this",)),
    "a panel outside <main>": Row(f"<div><main><h1>Light</h1>{prose(30)}</main><aside chance=0><p>Severity: high<p>Fixed in: 2.1</aside></div>", ("Severity: high", "Fixed in: 2.1")),
    "a picture's caption in news": Row(page("<figure chance=0><figcaption>The tower at dusk</figure>", head=NEWS), ("[left out: 1 line]",), ("at dusk",)),
    "a box named like an ad that says something": Row(page(f"<div class=promo chance=0>{SUMMARY}.</div>", head=ARTICLE), ("[left out: 1 line]",), (SUMMARY,)),
    "a button and a box for sharing": Row(page("<div chance=0><button>Send</button></div><div class=share chance=0>Mail this</div>", head=ARTICLE), (), ("Send", "Mail this", "left out")),
    "the chapters of a part": Row(f"<div><h1>Part II</h1>{prose(2)}<div class=toc chance=0><ul>{each('<li><a href=ch{n}.html>Chapter {n}</a>', 3)}</ul></div></div>", ("Chapter 3",)),
    "a long list named like a menu": Row(page(f"<ul class=menu>{each('<li><a href=/{n}>Lamp {n}</a>', 9)}</ul>"), ("Lamp 1", "Lamp 9")),
    "a carousel's second round": Row(page(each("<div>Slide {n} shows the tower from yet another side</div>", 3) * 2), ("Slide 3",), ("side\n\nSlide 1",)),
    "equal cells": Row(page(f"<div><div>{SENTENCE}</div><div>{SENTENCE}</div></div>"), (f"{SENTENCE}\n\n{SENTENCE}",)),
    "a tab of teasers": Row(page("<div role=tabpanel><div role=tab>Popular</div><nav chance=0><a href=/a>Rents</a></nav></div>"), (), ("Popular",)),
    "a name far above a README": Row(f"<title>ann/tide · Tide Forge</title><div><ul class=menu chance=0><li><a href=/s>Star 668</a></ul><h1 chance=0>public ann/tide</h1></div><div chance=0>{each('<div>file{n}.c</div>', 50)}</div><article><h1>Tide</h1>{prose(30)}</article>", ("ann/tide", "Star 668", "file50.c")),
    "a ticket's key in the breadcrumbs": Row(f"<title>[PUMP-48] Crash</title><main><ol class=breadcrumbs chance=0><li><a href=/p>Pumps</a><li><a href=/48>PUMP-48</a></ol><h1>Crash</h1>{prose()}</main>", ("PUMP-48",), ("Pumps",)),
    "a command in a button": Row(page("<p>Run this:</p><div chance=0><button>cargo add tide</button></div>"), ("cargo add tide",)),
    "offers above a shop's small print": Row(f"{PRODUCT}<div chance=0>{each('<div><div>Plan {n}</div><div>{n},000원</div></div>', 70)}</div><div><h1>Works</h1>{prose(3)}</div><nav chance=0>{prose(20)}</nav>", ("Plan 1\n\n1,000원", "70,000원")),
    "a long box of prices": Row(page(f"<div chance=0>{each('<div>Plan {n} has one more seat</div><div>${n}9</div>', 12)}</div>", head=PRODUCT), ("$129",), ("left out",)),
    "a menu that is most of the page": Row(f"{PRODUCT}<div id=leftNav chance=0.5>{each('<div><a href=/{n}>Aisle {n}</a></div>', 600)}</div><div chance=0.5><h1>Lamps</h1>{prose(3)}</div>", ("found 3 cracks",), ("Aisle",)),
    "a policy in a dialog": Row(f"{PRODUCT}<main><h1>Lamp</h1>{prose(12)}</main><div role=dialog>{prose(20, 50)}</div>", ("found 3 cracks",), ("found 55",)),
    "the page itself in a dialog": Row(f"<main chance=0><p>Board</main><nav chance=0>{prose(60, 50)}</nav><div role=dialog><h1>Card</h1>{prose(3)}</div>", ("found 3 cracks",)),
    "comments under short news": Row(f"{NEWS}<div><h1>Light</h1>{prose(3)}<div class=comments><p>First! {SENTENCE}</div></div>", ("[left out: 1 paragraph]",), ("First!",)),
    "a page's own line that looks like a mark": Row(page("<p>[left out: 6 links]</p>"), ("\\[left out: 6 links]",)),
}  # fmt: skip


def faults(row):
    text = extract(row.html, URL, model=Marked()).text + "<end>"
    missing = [wanted for wanted in row.stays if wanted not in text]
    return missing + [unwanted for unwanted in row.goes if unwanted in text]


class Rules(unittest.TestCase):
    def test_each_row(self):
        for name, row in ROWS.items():
            with self.subTest(name):
                self.assertEqual(faults(row), [])

    def test_some_row_fails_without_each_rule(self):
        for rule in rules.RULES:
            others = [other for other in rules.RULES if other is not rule]
            with self.subTest(rule.__name__), mock.patch.object(rules, "RULES", others):
                self.assertTrue(any(map(faults, ROWS.values())))

    def test_a_second_copy_of_the_text_goes(self):
        html = page(head=ARTICLE, after=f"<div class=phone>{prose(6, 5)}</div>")
        self.assertEqual(
            extract(html, "https://site.example/", model=Marked()).text.count("found 7 "), 1
        )

    def test_what_was_left_out_is_named_where_it_may_matter(self):
        links = each("<li><a href=/{n}>Rents rise again in district {n}</a>", 60)
        for wanted, after in (
            ("", f"<nav chance=0><ul>{links}</ul></nav><footer chance=0>{prose(9, 50)}</footer>"),
            ("", f"<div chance=0>{prose(9)}</div>"),
            ("", f"<div chance=0>{prose(1, 50)}</div>"),
            ("396 characters of comments", f"<div class=comments chance=0>{prose(4, 50)}</div>"),
            ("891 characters of paragraphs", f"<div chance=0>{prose(9, 50)}</div>"),
            ("1,851 characters of links", f"<ul chance=0.2>{links}</ul>"),
        ):
            with self.subTest(after[:40]):
                document = extract(page(after=after), "https://site.example/", model=Marked())
                self.assertEqual(document.omitted, wanted)

    def test_prices_in_any_currency(self):
        for text in ("$5", "84,95 €", "1 290 ₽", "₪70", "Rs. 499", "GBP 1.99", "₩39,000", "39,000원", "3만원", "49 zł", "199,- kr", "฿120", "R$ 12", "99元", "500 руб."):  # fmt: skip
            self.assertTrue(has_price(text), text)
        for text in (
            "5 stars",
            "ISO 9001",
            "20% off",
            "#12",
            "4.5 (120)",
            "May 5",
            "$HOME",
            "2 kg",
        ):
            self.assertFalse(has_price(text), text)
