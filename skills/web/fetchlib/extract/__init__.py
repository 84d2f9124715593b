"""HTML to a Markdown document: tree, blocks, kept blocks, Markdown."""

from __future__ import annotations

import gc
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from fetchlib.extract import byline, omissions, partial, rules
from fetchlib.extract.assemble import document_of
from fetchlib.extract.model.chances import Model, load
from fetchlib.extract.model.scores import Scores, score
from fetchlib.extract.next_page import next_page
from fetchlib.extract.options import ExtractOptions
from fetchlib.extract.page import Reading
from fetchlib.extract.relations import Relations
from fetchlib.extract.rules import story
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.threads.marks import calls_itself_a_thread, names_people
from fetchlib.markup.blocks.block import Block
from fetchlib.text.document import Document

if TYPE_CHECKING:
    from fetchlib.extract.threads.reader import Thread

_SHORT = 3000  # text size above which a page is itself, and no wall, error or shell
_HIDDEN_NOTE = "this text is from a wrapper that the page hides until its scripts have run"


class _Chosen(NamedTuple):
    visible: list[Block]
    shown: list[Block]
    notes: list[str]


@cache
def _trained() -> Model:
    from fetchlib.extract.model import weights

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
    if scores.relations:
        author = author or byline.author(scores.relations)
        published = published or byline.published(scores.relations)
    return document._replace(author=author, published=published)


def _thread(page: Reading, choice: Choice, says_thread: bool) -> Thread | None:
    if not (says_thread or names_people(choice)):
        return None
    from fetchlib.extract.threads.reader import thread_of

    return thread_of(page, choice, says_thread)


def _main_content(page: Reading, relations: Relations, scores: Scores) -> _Chosen:
    choice = Choice(relations, scores.chances)
    says_thread = calls_itself_a_thread(page)
    thread = _thread(page, choice, says_thread)
    if not (says_thread or thread):
        story.drop_comments(choice)
    shown = rules.main_content(choice)
    notes = [partial.paywall_note(page, shown, scores.likely)]
    if says_thread or thread:
        notes.append(partial.replies_note(page, len(thread.posts) if thread else 0))
    if thread:
        from fetchlib.extract.threads.headers import with_headers

        return _Chosen(*with_headers(thread, shown), notes)
    return _Chosen(page.blocks, shown, notes)


def _choose(page: Reading, scores: Scores, full: bool) -> _Chosen:
    if scores.likely < _SHORT:
        embedded, note = _in_place_of(page, scores, full)
        if embedded:
            visible = page.blocks + embedded
            return _Chosen(visible, visible if full else embedded, [note])
    if full or not scores.relations:
        chosen = _Chosen(page.blocks, page.blocks, [])
    else:
        chosen = _main_content(page, scores.relations, scores)
    if page.was_hidden:
        chosen.notes.append(_HIDDEN_NOTE)
    return chosen


def _extract(page: Reading, model: Model, options: ExtractOptions) -> Document:
    scores = score(page, model)
    visible, shown, notes = _choose(page, scores, options.full)
    document = document_of(page, visible, shown, options)
    document = document._replace(next_page=next_page(page, shown), notes=list(filter(None, notes)))
    document = document._replace(omitted=omissions.summary(scores, visible, shown))
    if options.with_links:
        from fetchlib.extract.links import links_of

        document = document._replace(links=links_of(page.tree, page.base))
    return _described(document, page, scores)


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
        options = ExtractOptions(full, links, with_rest, with_links)
        document = _extract(page, model or _trained(), options)
        page.release()
        return document
    finally:
        if was_collecting:
            gc.enable()
