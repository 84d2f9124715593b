"""Text that a page carries only as data for its scripts."""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.extract.model.scores import THIN, Scores, lines_of
from fetchlib.extract.page import Reading
from fetchlib.markup.blocks.block import PARAGRAPH, Block
from fetchlib.text.walls import is_waiting_notice
from fetchlib.text.words import ends_sentence

_AN_ARTICLE = 150  # the size of its sentences
_MUCH_MORE = 1.5  # times the text that is shown
_BEYOND_THE_TITLE = 80  # text size


def _shows_an_article(scores: Scores) -> bool:
    if not scores.relations:
        return False
    size = 0
    for line in lines_of(scores.relations):
        text = line.block.text
        is_prose = line.block.kind == PARAGRAPH and not (line.is_link or is_waiting_notice(text))
        if is_prose and (ends_sentence(text) or line.size > _AN_ARTICLE):
            size += line.size
    return size > _AN_ARTICLE


def _carried(page: Reading, substance: int) -> Iterator[tuple[str, str]]:
    """Each kind of data that the page has: its name, and its text as HTML."""
    if page.metadata.items:
        from fetchlib.markup.data.jsonld import as_html

        yield "JSON-LD", as_html(page.metadata, page.title)
    is_next = "__NEXT_DATA__" in page.tree.by_id or "__next_f" in page.html
    if is_next and substance <= _AN_ARTICLE:  # it is a rougher copy than anything shown
        from fetchlib.markup.data.nextjs import text_as_html

        yield "Next.js", text_as_html(page.tree, page.title)


def _without_repeats(blocks: list[Block]) -> list[Block]:
    """Data often holds one paragraph under several keys."""
    first = {block.text: block for block in reversed(blocks) if len(block.text) > _AN_ARTICLE}
    return [block for block in blocks if first.get(block.text, block) is block]


def blocks_of(page: Reading, scores: Scores) -> tuple[list[Block], str]:
    """Return the embedded blocks and a note on their origin, unless the page shows an article.

    No reader sees this text, so it could say anything: it serves only where there is nothing else.
    """
    if scores.substance > THIN or _shows_an_article(scores):
        return [], ""
    best: list[Block] = []
    note = ""
    least = max(_MUCH_MORE * scores.substance, len(page.title) + _BEYOND_THE_TITLE)
    for name, html in _carried(page, scores.substance):
        inner = Reading(html, page.base)
        if inner.layout.total > least:
            best, least = _without_repeats(inner.blocks), _MUCH_MORE * inner.layout.total
            note = f"the page shows no article; this text is from its embedded {name} data"
    return best, note
