"""Nothing inside the content is lost in silence, whatever the model thinks of it.

Pages are drawn by lot, and each line has a word of its own. No labels are needed: the tests know
which lines they put inside the text, and which of them they dressed as furniture.
"""

import random
import re
import unittest

import random_pages

from fetchlib.errors import Failure
from fetchlib.extract import explain, extract
from fetchlib.extract.rules.reasons import Fate

URL = "https://site.example/page"
OTHER_URLS = ("https://docs.other.example/api/lamps.html", "http://shop.example/blog/products/7")
PAGES = 100
HEADS = (
    "",
    "<meta property=og:type content=article>",
    "<meta property=og:type content=product>",
    '<script type=application/ld+json>{"@type": "NewsArticle"}</script>',
)
PROSE = "<p class=text>The keeper of @ climbs the tower at dusk, and lights the lamp by hand in all weathers.</p>"
LINES = (
    "<div class=#>Added in @</div>",
    "<div class=#><p>Since the storm, @ has been closed to visitors.</p></div>",
    "<div class=#><h3>On @</h3><div>See @</div></div>",
    "<p><a href=/next>Read about @ here</a></p>",
    "<div><a href=//other.example>@</a></div>",
    "<ul><li>@<li><a href=/a>@</a></ul>",
    "<dl><dt>@<dd>@</dl>",
    "<pre>run @</pre>",
    "<table><tr><th>@<th>@<tr><td>@<td>@</table>",
    "<figure><img src=a.png><figcaption>@</figcaption></figure>",
    "<aside><div>@</div><div>@</div><div>@</div><div>@</div></aside>",
    "<h2>@</h2><div>@</div>",
)
CLASSES = "meta x1 sidebar related comment hide-from-toc navigation ad016329 popup footer".split()
# What the manual says may go without a mark.
FURNITURE = (
    "<nav><a href=/a>Chrome</a> <a href=/b>Chrome</a></nav>",
    "<div><button>Chrome</button></div>",
    "<div class=share>Chrome</div>",
    "<ul><li><a href=#a>Chrome</a><li><a href=#b>Chrome</a></ul>",
)
MARK = r"\[left out: [^\]]+\]"


class Fickle:
    """A model that knows the prose, and gives every other block any chance at all."""

    def __init__(self, seed):
        self.seed = seed

    def chances(self, relations):
        dice = random.Random(self.seed)
        return [
            0.99 if block.element.get("class") == "text" else dice.choice((0, 0, 0.05, 0.3, 0.9))
            for block in relations.layout.blocks
        ]


def drawn_page(seed):
    """Return its HTML, and the words of its lines in order."""
    dice = random.Random(seed)
    kinds = (LINES, LINES, LINES, FURNITURE, [PROSE], [PROSE])
    parts = [dice.choice(dice.choice(kinds)) for _ in range(dice.randint(3, 40))]
    parts = [part.replace("class=#", f"class={dice.choice(CLASSES)}") for part in parts]
    pieces = (PROSE * 3 + "".join(parts) + PROSE * 3).split("@")
    words = [f"w{number}x" for number in range(len(pieces) - 1)]
    text = "".join(piece + word for piece, word in zip(pieces, [*words, ""]))
    body = dice.choice(("<main>{}</main>", "<article>{}</article>", "<div>{}</div>"))
    html = f"<title>Lamps</title>{dice.choice(HEADS)}<nav><a href=/>Home</a></nav>"
    return html + body.format(f"<h1>Lamps</h1>{text}") + "<footer>© Works</footer>", words


def lost_in_silence(text, words):
    """Return the words that are missing where no mark stands between their printed neighbours."""
    lost, missing, position = [], [], 0
    for word in words:
        start = text.find(word, position)
        if start < 0:
            missing.append(word)
            continue
        if not re.search(MARK, text[position:start]):
            lost += missing
        missing, position = [], start
    return lost + missing


class NoSilentLoss(unittest.TestCase):
    def test_each_line_is_printed_or_marked(self):
        marks = 0
        for seed in range(PAGES):
            html, words = drawn_page(seed)
            for model in (None, Fickle(seed)):
                text = extract(html, URL, model=model).text
                marks += len(re.findall(MARK, text))
                with self.subTest(seed=seed, model=model):
                    self.assertEqual(lost_in_silence(text, words), [])
        self.assertGreater(marks, PAGES / 2)

    def test_the_marks_count_what_was_dropped_on_a_guess(self):
        for seed in range(PAGES):
            html, _ = drawn_page(seed)
            fates = [verdict.reason.fate for verdict in explain(html, Fickle(seed))]
            marks = " ".join(re.findall(MARK, extract(html, URL, model=Fickle(seed)).text))
            with self.subTest(seed):
                self.assertEqual(sum(map(int, re.findall(r"\d+", marks))), fates.count(Fate.MARKED))

    def test_the_url_changes_nothing_but_link_targets(self):
        for seed in range(PAGES):
            html, _ = drawn_page(seed)
            texts = {extract(html, url, links=False).text for url in (URL, *OTHER_URLS)}
            with self.subTest(seed):
                self.assertEqual(len(texts), 1)

    def test_on_any_tree_no_block_between_printed_ones_is_simply_outside(self):
        for seed in range(PAGES):
            noise = random_pages.page(random.Random(seed).randrange)
            html = f"<main><h1>Lamps</h1>{PROSE * 9}<section>{noise}</section></main>"
            try:
                verdicts = explain(html, Fickle(seed))
            except Failure:
                continue
            inside = [v for v in verdicts if any(e.tag == "section" for e in v.block.element.ancestors())]  # fmt: skip
            with self.subTest(seed):
                self.assertNotIn(Fate.OUTSIDE, [verdict.reason.fate for verdict in inside])
