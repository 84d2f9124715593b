"""Refuse a short page that only stands in for the real one: a wall, an error or an empty shell."""

from __future__ import annotations

import re
from itertools import islice

from fetchlib.errors import UNREADABLE, Failure, NeedsScripts, StandIn
from fetchlib.extract.model.scores import THIN, BodyLine, Scores, lines_of
from fetchlib.extract.page import Reading
from fetchlib.extract.relations import REGIONS, Relations
from fetchlib.markup.blocks.block import CODE
from fetchlib.text import walls
from fetchlib.text.words import FULL_STOPS

_APP_ROOTS = "root app __next __nuxt ___gatsby svelte react-root main application".split()
_MOST_IN_A_SHELL = 150  # text size
_A_SENTENCE = 30  # text size
_FIRST_BLOCKS = 500
_BELOW_TITLE = 4  # blocks
_MENUS = REGIONS["nav"] | REGIONS["aside"] | REGIONS["header"]
_LEAST_SHARE = 0.3  # of the page's text that must lie outside its furniture
_PASSWORD_FIELD = r"""(?i)<input\s[^<>]{0,400}?type=["']?password"""
_RENDER_IT = "A browser or Firecrawl can render it; or try another source."


def _has_scripts(page: Reading) -> bool:
    scripts = page.tree.by_tag["script"]
    return any("json" not in script.attrs.get("type", "") for script in scripts)


def _has_empty_root(page: Reading) -> bool:
    tree = page.tree
    roots = [tree.by_id[name] for name in _APP_ROOTS if name in tree.by_id]
    roots += tree.by_tag["app-root"] + tree.by_tag["main"]
    return any(root.start == root.end for root in roots)


def _has_sentence(page: Reading) -> bool:
    paragraphs = (block.text for block in page.blocks if block.element.tag == "p")
    return any(text[-1] in FULL_STOPS and not walls.is_waiting_notice(text) for text in paragraphs)


def _has_titled_text(relations: Relations) -> bool:
    """A small ad may be a heading and one sentence, in which the model sees nothing likely."""
    title, *below = relations.layout.blocks[relations.title :][:_BELOW_TITLE]
    own = {line.block for line in lines_of(relations) if not line.is_link}
    texts = [block.text for block in below if block in own] if title in own and title.level else []
    return any(text[-1] in FULL_STOPS and not walls.is_waiting_notice(text) for text in texts)


def _asks_to_wait(relations: Relations) -> bool:
    """A menu that is still loading says nothing of the page."""
    pairs = islice(zip(relations.layout.blocks, relations.regions), _FIRST_BLOCKS)
    return any(walls.is_waiting_notice(block.text) for block, at in pairs if not at & _MENUS)


def _is_shell(page: Reading, scores: Scores) -> bool:
    substance = scores.substance
    if substance > _MOST_IN_A_SHELL:
        return False
    asks_to_wait = scores.relations is not None and _asks_to_wait(scores.relations)
    has_empty_root = _has_empty_root(page)
    if not _has_scripts(page):
        return asks_to_wait and (has_empty_root or not substance)
    if not substance or (has_empty_root and asks_to_wait):
        return True
    says_something = substance > _A_SENTENCE and _has_sentence(page)
    return (has_empty_root or asks_to_wait) and not says_something


def _asks_password(page: Reading, lines: list[BodyLine]) -> bool:
    """A login box in a sidebar or a pop-up does not count."""
    if not re.search(_PASSWORD_FIELD, page.html):
        return False
    shown = {line.block for line in lines}
    forms = page.tree.by_tag["form"]
    return not forms or any(not shown.isdisjoint(page.blocks[f.start : f.end]) for f in forms[:20])


def _refuse_lines(page: Reading, lines: list[BodyLine]) -> None:
    prose = [line for line in lines if not line.is_link or line.block.level]
    if sum(line.size for line in prose) > walls.LONGEST_STAND_IN:
        return
    if any(line.block.kind == CODE for line in lines):
        return  # a manual's page about an error, or about logging in
    headings = [line.block for line in prose if line.block.level]
    headline = min(headings, key=lambda block: block.level).text if headings else ""
    texts = [line.block.text for line in prose]
    title = page.metadata.window_title
    walls.refuse_stand_in(
        walls.Glimpse(page.url, title, headline, texts, _asks_password(page, lines))
    )


def refuse_bot_wall(page: Reading) -> None:
    text = "\n".join(block.text for block in page.layout.blocks)
    if walls.is_bot_wall(page.metadata.window_title, text, page.html):
        raise StandIn("a bot wall answered in place of the page")


def refuse_empty(page: Reading, scores: Scores, full: bool) -> None:
    """Raise for a wall, then for a shell, then for a page that has only a banner or menus.

    In that order, since a wall is no reason to start a browser, and a shell may hold a banner.
    """
    if scores.relations:
        _refuse_lines(page, [line for line in lines_of(scores.relations) if not line.is_overlay])
    if _is_shell(page, scores):
        raise NeedsScripts("the page is a JavaScript shell with no text of its own", _RENDER_IT)
    if not scores.relations:
        raise Failure(UNREADABLE, "the page has no visible text", "Try --raw, or another source.")
    if scores.substance < _MOST_IN_A_SHELL:
        _refuse_lines(page, list(lines_of(scores.relations, with_overlays=True)))
    if full or scores.likely or _has_titled_text(scores.relations):
        return
    least = page.layout.total * _LEAST_SHARE
    if scores.substance < least < THIN * 2:
        cause = "the page has only menus and small print, as a JavaScript shell does"
        remedy = "--full shows them; or try another source."
        if _has_scripts(page):
            raise NeedsScripts(cause, remedy)
        raise Failure(UNREADABLE, cause, remedy)
