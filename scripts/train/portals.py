"""Made-up portal pages: a short story among many teasers, in plain markup of an older kind.

The corpus has hardly any, and on its list pages the teasers are the content. The words come from
the corpus's articles, and the markup is drawn by lot.
"""

from __future__ import annotations

import random
from html import escape, unescape

from scripts import corpus

PAGES_PER_FOLD = 40
PARAGRAPH_SIZES = range(100, 900)  # characters
TITLE_SIZES = range(25, 140)
BOXES = (
    "<div class={name}>{}</div>",
    "<div class={name}><div>{}</div></div>",
    "<div>{}</div>",
    "<table class={name}><tr><td>{}</td></tr></table>",
)
LINES = ("<p>{}</p>", "<div class={name}>{}</div>", "{}<br><br>")
HEADLINES = ("<h1>{}</h1>", "<h1>{}</h1>", "<h2>{}</h2>", "<div class={name}><b>{}</b></div>")
TEASER_HEADS = (
    "<h2>{}</h2>",
    "<h3>{}</h3>",
    "<h4>{}</h4>",
    "<div>{}</div>",
    "<b>{}</b><br>",
    "{} ",
)
NAMES = "news item text block content title col left right main anons txt b1 b2 kq zv wr".split()


def _paragraphs(sample: corpus.Sample) -> list[str]:
    return [escape(line) for line in sample.truth.splitlines() if len(line) in PARAGRAPH_SIZES]


class _PortalMaker:
    def __init__(self, articles: list[corpus.Sample], seed: str) -> None:
        self._articles = articles
        self._dice = random.Random(seed)

    def _draw(self, templates: tuple[str, ...]) -> str:
        return self._dice.choice(templates).replace("{name}", self._dice.choice(NAMES))

    def _date(self) -> str:
        return f"{self._dice.randint(10, 28)}.01.2012 {self._dice.randint(10, 23)}:30"

    def _menu(self) -> str:
        words = corpus.words(self._dice.choice(self._articles).truth)[: self._dice.randint(5, 25)]
        return f"<ul>{''.join(f'<li><a href=/{word}>{word}</a>' for word in words)}</ul>"

    def _teasers(self) -> str:
        dice = self._dice
        box, head, line = self._draw(BOXES), self._draw(TEASER_HEADS), self._draw(LINES)
        summary = dice.choice(("", "{}", "{}", "{}...", "<a href=/n>{}</a>"))
        is_dated, size = dice.random() < 0.4, dice.randint(90, 320)
        cards = []
        for other in dice.sample(self._articles, dice.randint(3, 14)):
            card = f"<div>{self._date()}</div>" if is_dated else ""
            card += head.format(f"<a href=/{other.id}>{escape(other.facts['title'])}</a>")
            text = dice.choice(_paragraphs(other))[:size].rpartition(" ")[0] + "."
            cards.append(box.format(card + line.format(summary.format(text))))
        return self._draw(BOXES).format("".join(cards))

    def page(self, story: corpus.Sample) -> tuple[str, str]:
        """Its HTML and its main text."""
        dice, title = self._dice, escape(story.facts["title"])
        paragraphs = _paragraphs(story)[: dice.randint(1, 7)]
        body = dice.choice(("{}", "<div>{}</div>")).format(
            "".join(map(self._draw(LINES).format, paragraphs))
        )
        date = dice.choice(("", f"<div>{self._date()}</div>"))
        column = self._draw(BOXES).format(self._draw(HEADLINES).format(title) + date + body)
        column += "".join(self._teasers() for _ in range(dice.randint(0, 2)))
        columns = [self._draw(BOXES).format(column), self._teasers()]
        columns.insert(dice.choice((0, 2)), dice.choice((self._menu, self._teasers))())
        html = f"<title>{title} - Portal</title>{self._menu()}<div>{''.join(columns)}</div>"
        return html + self._menu(), unescape("\n".join([title, *paragraphs]))


def pages(samples: list[corpus.Sample]) -> list[tuple[corpus.Sample, str]]:
    """Each as a sample and its HTML. All the words of a page come from one fold."""
    made = []
    for fold in range(corpus.FOLDS):
        articles = [
            sample
            for sample in samples
            if (sample.fold, sample.kind) == (fold, "article")
            and len(sample.facts["title"]) in TITLE_SIZES
            and _paragraphs(sample)
        ]
        for story in articles[:PAGES_PER_FOLD]:
            html, truth = _PortalMaker(articles, story.id).page(story)
            made.append((story._replace(truth=truth), html))
    return made
