"""HTML to a Markdown document: tree, blocks, kept blocks, Markdown."""

from __future__ import annotations

import gc
from functools import cache

from fetchlib.extract import byline, rules
from fetchlib.extract.assemble import document_of
from fetchlib.extract.model import Model, load
from fetchlib.extract.page import Reading
from fetchlib.extract.scores import Scores, score
from fetchlib.markup.blocks import Block
from fetchlib.text.document import Document

_SHORT = 3000  # text size above which a page is itself, and no wall, error or shell
_HIDDEN_NOTE = "the page hides this text until its scripts run, so a reader may never see it"


@cache
def _trained() -> Model:
    from fetchlib.extract import weights

    return load(vars(weights))


def _in_place_of(page: Reading, scores: Scores, full: bool) -> tuple[list[Block], str]:
    """What a short page carries as data, if anything. Raises for a page that is not the page."""
    from fetchlib.extract import embedded, stand_ins

    if page.layout.total < _SHORT:
        stand_ins.refuse_bot_wall(page)
    blocks, note = embedded.blocks_of(page, scores)
    if not blocks:
        stand_ins.refuse_empty(page, scores, full)
    return blocks, note


def _described(document: Document, page: Reading, scores: Scores) -> Document:
    author, published = page.metadata.author(), page.metadata.published()
    if scores.kin:
        author = author or byline.author(scores.kin)
        published = published or byline.published(scores.kin)
    return document._replace(author=author, published=published)


def _extract(page: Reading, model: Model, full: bool, links: bool, with_rest: bool) -> Document:
    scores = score(page, model)
    embedded: list[Block] = []
    note = ""
    if scores.likely < _SHORT:
        embedded, note = _in_place_of(page, scores, full)
    if page.was_hidden and not embedded:
        note = _HIDDEN_NOTE
    visible = page.blocks + embedded
    if full:
        shown = visible
    elif embedded or not scores.kin:
        shown = embedded
    else:
        shown = rules.main_content(scores.kin, scores.chances)
    document = document_of(page, visible, shown, links, with_rest)
    return _described(document, page, scores)._replace(notes=list(filter(None, [note])))


def extract(
    html: str,
    url: str,
    full: bool = False,
    links: bool = True,
    with_rest: bool = False,
    model: Model | None = None,
    with_links: bool = False,
) -> Document:
    """`with_rest` also renders the visible text that was left out; `with_links` lists all links."""
    was_collecting = gc.isenabled()
    gc.disable()  # it would walk the growing tree again and again, which is slower than linear
    try:
        page = Reading(html, url)
        document = _extract(page, model or _trained(), full, links, with_rest)
        if with_links:
            from fetchlib.extract.links import links_of

            document = document._replace(links=links_of(page.tree, page.base))
        page.release()
        return document
    finally:
        if was_collecting:
            gc.enable()
