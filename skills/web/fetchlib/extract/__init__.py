"""HTML to a Markdown document.

    page.py       parses the HTML, and flattens the tree into blocks
    model/        gives each block its chance of being content
    rules/        turn the chances into a reason to print or drop each block
    threads/      put a heading over each post, if the page is a thread
    marks.py      says where blocks were dropped on a guess
    assemble.py   renders the rest

A short page is first checked for being a wall or a shell (stand_ins.py), and for holding its text
only as data (embedded.py).
"""

from __future__ import annotations

import gc
from functools import cache

from fetchlib.base.typed import TYPE_CHECKING, NamedTuple
from fetchlib.extract import byline, omissions, partial, rules
from fetchlib.extract.assemble import ExtractOptions, document_of
from fetchlib.extract.groups import SENTENCE, text_size
from fetchlib.extract.marks import with_marks
from fetchlib.extract.model.chances import Model, load
from fetchlib.extract.model.scores import Scores, score
from fetchlib.extract.next_page import next_page
from fetchlib.extract.page import Reading
from fetchlib.extract.relations import Relations
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.reasons import Fate, Reason
from fetchlib.extract.threads.marks import calls_itself_a_thread, names_people
from fetchlib.markup.blocks.block import Block
from fetchlib.text.document import Document

if TYPE_CHECKING:
    from fetchlib.extract.threads.reader import Thread

_SHORT = 3000  # text size above which a page is itself, and no wall, error or shell
_HIDDEN_NOTE = "this text is from a wrapper that the page hides until its scripts have run"


class _Chosen(NamedTuple):
    visible: list[Block]  # what --full prints
    shown: list[Block]
    notes: list[str]
    reasons: dict[Block, Reason]  # empty where there was nothing to choose


class Verdict(NamedTuple):
    block: Block
    reason: Reason
    chance: float | None  # None for a block that the model does not judge


@cache
def _trained() -> Model:
    from fetchlib.extract.model import weights

    return load(vars(weights))


def _embedded_text(page: Reading, scores: Scores, full: bool) -> tuple[list[Block], str]:
    """Return the blocks that a short page carries as data, and a note on them.

    Raises for a page that only stands in for the real one.
    """
    from fetchlib.extract import embedded, stand_ins

    if page.layout.total < _SHORT:
        stand_ins.refuse_bot_wall(page)
    blocks, note = embedded.blocks_of(page, scores)
    if not blocks:
        stand_ins.refuse_empty(page, scores, full)
    return blocks, note


def _with_byline(document: Document, page: Reading, scores: Scores) -> Document:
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


def _as_thread(thread: Thread, chosen: _Chosen) -> _Chosen:
    """Put a heading over each post, and amend the reasons where the thread's reader differs."""
    from fetchlib.extract.threads.headers import with_headers

    visible, shown = with_headers(thread, chosen.shown)
    printed, reasons = set(shown), chosen.reasons
    in_posts = {thread.blocks[index] for post in thread.posts for index in post.own}
    said = {block.text for block in shown}
    for block, reason in reasons.items():
        if block in printed:
            reasons[block] = reason if reason.is_printed else Reason.POST
        elif block in in_posts:
            is_text = reason is Reason.LIKELY and text_size(block.text) > SENTENCE
            is_lost = is_text and block.text not in said
            reasons[block] = Reason.NO_POST if is_lost else Reason.POST_FRAME
        elif reason is Reason.ILLUSTRATION:
            reasons[block] = Reason.DECORATION
        elif reason.is_printed:
            reasons[block] = Reason.NO_POST
    return _Chosen(visible, shown, chosen.notes, reasons)


def _main_content(page: Reading, relations: Relations, scores: Scores) -> _Chosen:
    choice = Choice(relations, scores.chances)
    says_thread = calls_itself_a_thread(page)
    thread = _thread(page, choice, says_thread)
    rules.settle(choice, is_thread=says_thread or thread is not None)
    reasons = rules.reasons_by_block(choice)
    shown = [block for block, reason in reasons.items() if reason.is_printed]
    notes = [partial.paywall_note(page, shown, scores.likely)]
    notes.append(partial.unfilled_table_note(page, shown))
    if says_thread or thread or " comment-count=" in page.html:
        posts = [post for post in thread.posts if not post.is_comment] if thread else []
        notes.append(partial.replies_note(page, len(posts)))
    chosen = _Chosen(page.blocks, shown, notes, reasons)
    return _as_thread(thread, chosen) if thread else chosen


def _choose(page: Reading, scores: Scores, full: bool) -> _Chosen:
    if scores.likely < _SHORT:
        embedded, note = _embedded_text(page, scores, full)
        if embedded:
            visible = page.blocks + embedded
            reasons = dict.fromkeys(page.blocks, Reason.OUTSIDE)
            reasons.update(dict.fromkeys(embedded, Reason.EMBEDDED))
            return _Chosen(visible, visible if full else embedded, [note], reasons)
    if full or not scores.relations:
        chosen = _Chosen(page.blocks, page.blocks, [], {})
    else:
        chosen = _main_content(page, scores.relations, scores)
    if page.was_hidden:
        chosen.notes.append(_HIDDEN_NOTE)
    return chosen


def _extract(page: Reading, model: Model, options: ExtractOptions) -> Document:
    scores = score(page, model)
    visible, shown, notes, reasons = _choose(page, scores, options.full)
    guessed = {block for block, reason in reasons.items() if reason.fate is Fate.MARKED}
    document = document_of(page, visible, with_marks(visible, shown, guessed), options)
    document = document._replace(
        next_page=next_page(page, shown),
        notes=list(filter(None, notes)),
        omitted=omissions.summary(scores, visible, shown),
    )
    if options.with_links:
        from fetchlib.extract.links import links_of

        document = document._replace(links=links_of(page.tree, page.base))
    return _with_byline(document, page, scores)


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


def explain(html: str, model: Model | None = None) -> list[Verdict]:
    """Return each visible block with the reason why `extract` prints or drops it."""
    page = Reading(html, "http://site.invalid/page")
    scores = score(page, model or _trained())
    chances = dict(zip(page.layout.blocks, scores.chances))
    reasons = _choose(page, scores, full=False).reasons
    return [Verdict(block, reason, chances.get(block)) for block, reason in reasons.items()]
