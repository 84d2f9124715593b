import json
import random
import re
import time
import unittest
from html.parser import HTMLParser

import web_search
from fetchlib import pipeline
from fetchlib.base.records import Download, Request
from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.formats import read_download
from fetchlib.markup.parse import tokenizer as tokens
from fetchlib.output import report, views
from fetchlib.output.parts import Selection
from fetchlib.research import folder
from fetchlib.research.citations import Citations
from fetchlib.research.matching import CitedPage
from fetchlib.text import paging
from fetchlib.text.structure import structure_of

TAGS = "p div pre code table tr td th ul ol li dl dd h1 h2 a b img br blockquote math sup details noscript script main".split()
ATTRIBUTES = [
    "",
    "",
    " hidden",
    " colspan=3",
    " rowspan=0",
    " href='/x y'",
    " class=katex",
    " alt='a ` b'",
    " role=row",
    " start=²",
]
WORDS = [
    "lamp ",
    "A tall tower. ",
    "등대는 ",
    "灯台。",
    "\n",
    "\n\n",
    "```",
    "~~~",
    "# ",
    "| ",
    '"',
    "> ",
    "[a](b)",
    "&#0;",
    "<",
    "\x1b",
    "\u202e",
]
LINES = [
    "A line of prose. And more",
    "등대 " * 30,
    "",
    "",
    "# Head",
    "```",
    "```py",
    "````",
    "~~~",
    "x" * 150,
    "| a | b |",
]


def soup(rng):
    def piece():
        return rng.choice(
            [
                f"<{rng.choice(TAGS)}{rng.choice(ATTRIBUTES)}>",
                f"</{rng.choice(TAGS)}>",
                *rng.choices(WORDS, k=2),
            ]
        )

    return "".join(piece() * rng.choice([1, 1, 1, 1, 40]) for _ in range(rng.randrange(200)))


def is_balanced(text):
    opening = ""
    for mark, info in re.findall(r"(?m)^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)", text):
        opening = (
            mark
            if not opening
            else ""
            if mark.startswith(opening) and not info.strip()
            else opening
        )
    return not opening


def seeded(count):
    return (random.Random(seed) for seed in range(count))


class Properties(unittest.TestCase):
    def test_any_bytes_give_a_documented_code_or_clean_text_within_budget(self):
        for seed, rng in enumerate(seeded(400)):
            data = soup(rng).encode() * rng.choice([1, 9]) + rng.randbytes(
                rng.choice([0, 0, 9, 900])
            )
            kind = rng.choice(
                [
                    "text/html",
                    "text/html",
                    "text/plain",
                    "",
                    "text/html; charset=utf-16",
                    "text/html; charset=euc-kr",
                ]
            )
            asked = rng.choice(
                [{}, {"find": ("tall 등대",)}, {"outline": True}, {"sections": ("lamp",)}]
            )
            selection = Selection(8000, **asked)
            request = Request(time.monotonic() + 60, with_rest=True)
            with self.subTest(seed=seed):
                try:
                    source = read_download(Download(data, kind, "http://site.example/"), request)
                    source = source._replace(final_url="http://site.example/", via="direct")
                    page = pipeline.convert(source, request)
                except Failure as failure:
                    self.assertIn(failure.code, (69, 70))
                    continue
                view = views.choose(page, selection)
                result = report.Result(source.final_url, None, source, page, view)
                text = report.as_text([result] * 3, selection)
                self.assertLess(len(text.encode()), 28_000)
                self.assertLess(text.count("\n"), 2000)
                self.assertNotRegex(text, "[\x00-\x08\x0b-\x1f\u202e]")
                (record,) = json.loads(report.as_json([result], selection))
                self.assertLessEqual(len(record["content"]), 8000)

    def test_extracted_fences_balance(self):
        for seed, rng in enumerate(seeded(600)):
            text = extract(
                "<p>A tall tower stands here.</p>" + soup(rng), "http://site.example/", full=True
            ).text
            self.assertTrue(is_balanced(text), seed)

    def test_paging_is_lossless_and_each_part_balances(self):
        for seed, rng in enumerate(seeded(400)):
            well_formed = "\n\n".join(
                f"````sh\n{rng.choice(LINES[:7])}\n{rng.choice(LINES[:7])}\n````"
                if rng.random() < 0.4
                else rng.choice(LINES[:5])
                for _ in range(rng.randrange(1, 40))
            )
            for text, is_well_formed in (
                (well_formed, True),
                ("\n".join(rng.choices(LINES, k=40)), False),
            ):
                structure, room, start = structure_of(text), rng.choice([1, 7, 60, 400]), 0
                while start < len(text):
                    end = paging.cut(structure, start, len(text), room)
                    self.assertTrue(start < end <= min(start + room, len(text)), seed)
                    self.assertTrue(
                        not is_well_formed or is_balanced(paging.balanced(structure, start, end)),
                        (seed, start),
                    )
                    start = end

    def test_slugs_stay_in_their_folder(self):
        parts = [
            "..",
            "/",
            "\\",
            "\0",
            ":",
            " ",
            "_manifest",
            "CON",
            "등대",
            "İ",
            "℀",
            "／",
            "a" * 99,
            "%2e%2f",
            "\n",
            "😀",
            "-",
        ]
        for rng in seeded(2000):
            name = folder.slug(*("".join(rng.choices(parts, k=rng.randrange(6))) for _ in range(2)))
            self.assertRegex(name, r"\A[^\W_]+(-[^\W_]+)*\Z")
            self.assertTrue(name == name.lower() != "con" and len(name.encode()) <= 65, name)

    def test_a_page_holds_any_run_of_its_own_words(self):
        for rng in seeded(300):
            words = rng.choices(
                ["lamp", "it's", "3.5", "등대는", "(tall)", "**bold**", "a-b", "end.", "50%"], k=30
            )
            start = rng.randrange(25)
            quotation = " ".join(words[start : start + 5])
            page = CitedPage(" ".join(words))
            self.assertTrue(
                any(page.placings(Citations(f'"{quotation}" [a](a.md)').quotations[0].text)),
                quotation,
            )
            self.assertFalse(any(page.placings(f"{quotation} absent")))

    def test_any_result_page_gives_web_urls_or_a_failure(self):
        parts = [
            '<article class="result">',
            "</article>",
            "<h3>",
            "</h3>",
            "</a>",
            '<a href="http://a.example/\n">',
            '<a href="x:">',
        ]
        for rng in seeded(300):
            try:
                hits = web_search.read_page(
                    '<div id="results">' + "".join(rng.choices(parts * 3 + WORDS, k=200))
                ).hits
            except web_search.Failure:
                continue
            self.assertTrue(
                all(hit.url == "http://a.example/" and hit.title.isprintable() for hit in hits)
            )

    def test_the_tokenizer_agrees_with_html_parser(self):
        parts = [
            "<P>",
            "</p >",
            "<a href='>' b=\"'\" c=d e>",
            "<br/>",
            "a &amp; &lt b &#x41;",
            " < ",
            "<!-- <p> -->",
            "<!doctype html>",
        ]
        for rng in seeded(300):
            html, expected = "".join(rng.choices(parts, k=20)), []
            parser = HTMLParser()
            parser.handle_starttag = parser.handle_startendtag = lambda tag, attrs, to=expected: (
                to.append((tag, {k: v or "" for k, v in attrs}))
            )
            parser.handle_endtag, parser.handle_data = expected.append, expected.extend
            parser.feed(html)
            parser.close()
            found = []
            for text, tag, inside in tokens.tokenize(html):
                found += (
                    [*text, tag if inside is None else (tag, tokens.attributes(inside))]
                    if tag
                    else text
                )
            self.assertEqual(found, expected)
