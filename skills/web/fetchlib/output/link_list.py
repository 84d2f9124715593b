"""--list-links: a page's links with their text, or those that match a question."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from fetchlib.base.sanitize import one_line
from fetchlib.markdown.inline import Link
from fetchlib.output.parts import Part, Selection, View
from fetchlib.text.document import Document

_BY_CONTEXT = 0.4  # what a word beside a link counts, against one in its text or URL
_SPELT_OUT = 2  # what it adds that a link holds the question as it was written
_WEAKEST = 0.5  # of the best score
_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]"})


def _distinct(links: Sequence[Link]) -> list[Link]:
    """A link without text, such as a picture, is left out where another names its URL."""
    named = {link.url for link in links if link.text}
    first: dict[tuple[str, str], Link] = {}
    for link in links:
        if link.text or link.url not in named:
            first.setdefault((link.url, link.text), link)
    return list(first.values())


def _row(link: Link) -> str:
    url = link.url
    if url.count("(") != url.count(")"):
        url = url.replace("(", "%28").replace(")", "%29")
    return f"- [{link.text.translate(_ESCAPES)}]({url})\n" if link.text else f"- <{url}>\n"


def _scores(links: list[Link], question: str) -> list[float]:
    from fetchlib.find.terms import query_terms, terms

    wanted = set(query_terms(question))
    spelling = question.strip().casefold()
    labels = [f"{link.text} {unquote(link.url.split('://')[-1])}" for link in links]
    matches = [
        dict.fromkeys(wanted.intersection(terms(link.context)), _BY_CONTEXT)
        | dict.fromkeys(wanted.intersection(terms(label)), 1.0)
        for link, label in zip(links, labels)
    ]
    spread = Counter(term for match in matches for term in match)
    rarity = {term: math.log(1 + len(links) / count) for term, count in spread.items()}
    scores = [math.fsum(rarity[term] * match[term] for term in match) for match in matches]
    bonus = _SPELT_OUT * (max(scores, default=0) or 1)
    return [
        score + bonus if spelling in label.casefold() else score
        for score, label in zip(scores, labels)
    ]


def _matching(links: list[Link], questions: Sequence[str]) -> list[Link]:
    """The best first."""
    merits: dict[Link, float] = {}
    for question in questions:
        scores = _scores(links, question)
        best = max(scores, default=0)
        for link, score in zip(links, scores):
            if score and score >= _WEAKEST * best:
                merits[link] = max(merits.get(link, 0), score / best)
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _whole_rows(text: str, start: int, max_chars: int) -> int:
    """Where the part ends. A URL that is cut is of no use, so one row is shown in any case."""
    if not max_chars:
        return start
    end = text.rfind("\n", start, start + max_chars) + 1
    return end or text.find("\n", start) + 1 or start


def _counted(count: int) -> str:
    return "1 link" if count == 1 else f"{count:,} links"


def _found(links: list[Link], selection: Selection) -> View:
    matching = _matching(links, selection.find)
    text = "".join(map(_row, matching))
    asked = ", ".join(f'"{one_line(question, 80)}"' for question in selection.find)

    def part(max_chars: int) -> Part:
        content = text[: _whole_rows(text, 0, max_chars)]
        shown = content.count("\n")
        hint = f"{len(matching):,} of the page's {_counted(len(links))} match {asked}"
        if not matching:
            hint += "; try other words, or drop --find to see them all"
        elif shown < len(matching):
            hint += f"; these are the best {shown:,}, and a larger --max-chars shows more"
        return Part(content, content, hint=hint)

    return View(part)


def _all(links: list[Link], offset: int) -> View:
    text = "".join(map(_row, links))
    start = text.rfind("\n", 0, offset) + 1

    def part(max_chars: int) -> Part:
        end = _whole_rows(text, start, max_chars)
        content = text[start:end]
        shown = content.count("\n")
        if shown == len(links):
            return Part(content, content, hint=f"the page has {_counted(shown)}")
        hint = f"{shown:,} of {_counted(len(links))}"
        if end == len(text):
            return Part(content, content, start, None, f"{hint}; the list ends here")
        return Part(content, content, start, end, hint, f"--find WORDS, or --offset {end}")

    return View(part)


def links_of(document: Document, selection: Selection) -> View:
    links = _distinct(document.links)
    if selection.find and links:
        return _found(links, selection)
    return _all(links, selection.offset or 0)
