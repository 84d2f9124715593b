"""--list-links: a page's links with their text, or those that match a question."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from urllib.parse import unquote

from fetchlib.base.sanitize import one_line
from fetchlib.markdown.inline import Link
from fetchlib.output.parts import Part, Selection, View
from fetchlib.text.document import Document

_SPELT_OUT = 2  # times the best score, added for a link that has the question as it was written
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


def _scores(links: list[Link], question: str, expect: str) -> list[float]:
    from fetchlib.find import relevance

    labels = [f"{link.text} {unquote(link.url.split('://')[-1])}" for link in links]
    candidates = [relevance.Candidate(label, link.context) for label, link in zip(labels, links)]
    scores = relevance.scores(candidates, question, expect)
    spelling = question.strip().casefold()
    bonus = _SPELT_OUT * (max(scores, default=0) or 1)
    return [
        score + bonus if spelling in label.casefold() else score
        for score, label in zip(scores, labels)
    ]


def _matching(links: list[Link], selection: Selection) -> list[Link]:
    """Return the links that fit any of the questions, the best first."""
    merits: dict[Link, float] = {}
    for question, expect in zip_longest(selection.find, selection.expect, fillvalue=""):
        scores = _scores(links, question, expect)
        best = max(scores, default=0)
        for link, score in zip(links, scores):
            if score and score >= _WEAKEST * best:
                merits[link] = max(merits.get(link, 0), score / best)
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _whole_rows(text: str, start: int, max_chars: int) -> int:
    """Return where the part ends. A URL that is cut is of no use, so one row always fits."""
    if not max_chars:
        return start
    end = text.rfind("\n", start, start + max_chars) + 1
    return end or text.find("\n", start) + 1 or start


def _counted(count: int) -> str:
    return "1 link" if count == 1 else f"{count:,} links"


def _found(links: list[Link], selection: Selection) -> View:
    matching = _matching(links, selection)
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
