"""Find the page's own title, which is often not its first <h1>."""

from __future__ import annotations

import re
from itertools import product

from fetchlib.base.sanitize import one_line
from fetchlib.extract.groups import SENTENCE, PageLayout, first_target, letters
from fetchlib.markup.blocks.block import Block

_SHORTEST = 4  # characters of a title
_LONGEST = 300
_SHORTEST_OPENING = 25  # characters; a shorter one may be the site's name
_SITE_NAMES = frozenset({"logo", "brand", "branding", "sitename", "masthead"})
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+/?|/|(?:\.\./)+)(?:index\.html?)?")  # a link to it
_BETWEEN_PARTS = re.compile(r" [-|–—·•»:/]+ |[|｜]")  # as in "Settings — Quill"
_HEADINGS_COMPARED = 40
_TOP_BLOCKS = 3  # among which a site's banner stands
# The merits that are added up for each block. The one with the most is the headline.
_FIRST_LEVEL = 0.8
_ANY_LEVEL = 0.3
_IN_STATED_TITLE = 0.3
_ALL_OF_STATED_TITLE = 1.2
_OPENS_STATED_TITLE = 0.4
_LINKED = -0.3
_MOST_FOR_SITE_NAME = 0.5


def _letters(text: str) -> str:
    """Keep only letters and digits: a heading and a stated title differ in case and quotes."""
    return letters(text[:_LONGEST].lower())


def title_parts(layout: PageLayout) -> list[str]:
    """Return ["settings", "quill"] for the window's title "Settings — Quill"."""
    return list(map(_letters, _BETWEEN_PARTS.split(layout.metadata.window_title[:_LONGEST])))


def _first_headings(layout: PageLayout) -> list[int]:
    """Return the indexes of the headings, those of the highest rank first."""
    ranked = sorted((block.level, i) for i, block in enumerate(layout.blocks) if block.level)
    return [index for _, index in ranked[:_HEADINGS_COMPARED]]


def _is_banner(layout: PageLayout, index: int) -> bool:
    """Whether the heading is the site's name, over the page's own heading.

    Under the stated title "Settings — Quill", a page may have both words as headings. The upper
    one is the banner.
    """
    blocks, parts = layout.blocks, title_parts(layout)
    own = _letters(blocks[index].text)
    if own not in parts or len(parts) == 1:
        return False
    for other in _first_headings(layout):
        text = _letters(blocks[other].text)
        if other > index and text != own and text in parts:
            is_first = index < _TOP_BLOCKS and blocks[other].level <= blocks[index].level
            outranks = is_first or own == parts[-1]
            return outranks and max(layout.sizes[index + 1 : other], default=0) < 2 * SENTENCE
    return False


def names_the_site(layout: PageLayout, index: int) -> bool:
    block = layout.blocks[index]
    if block.text == layout.metadata.tags.get("og:site_name"):
        return True
    if not _SITE_NAMES.isdisjoint(layout.leaves[index].names):
        return True
    if _HOME.fullmatch(first_target(block)):
        return True
    return block.level > 0 and _is_banner(layout, index)


def headline_index(layout: PageLayout, link_shares: list[float]) -> int:
    stated = [layout.metadata.window_title, layout.metadata.tags.get("og:title", "")]
    titles = [title[:_LONGEST].lower() for title in stated]
    joined, longest = "\n".join(titles), max(map(len, titles))
    merits = []
    for index, block in enumerate(layout.blocks):
        size = len(block.text)
        is_stated = _SHORTEST <= size <= longest and block.text.lower() in joined
        if not (is_stated or block.level):
            continue
        merit = _LINKED * link_shares[index]
        if block.level:
            merit += _ANY_LEVEL
        if block.level == 1:
            merit += _FIRST_LEVEL
        if is_stated:
            merit += _IN_STATED_TITLE + _ALL_OF_STATED_TITLE * size / longest
            if size >= _SHORTEST_OPENING and titles[0].startswith(block.text.lower()):
                merit += _OPENS_STATED_TITLE
        merits.append((merit, index))
    best, best_merit = 0, 0.0
    for merit, index in sorted(merits, key=lambda pair: -pair[0])[:_HEADINGS_COMPARED]:
        if merit > best_merit and names_the_site(layout, index):
            merit = min(merit, _MOST_FOR_SITE_NAME)
        if merit > best_merit:
            best, best_merit = index, merit
    return best


def title_of(layout: PageLayout, host: str) -> str:
    """Prefer a heading that a stated title confirms, since it lacks the site's name."""
    blocks, titles = layout.blocks, layout.metadata.titles()
    site = {layout.metadata.tags.get("og:site_name", "")}
    headings: list[Block] = []  # of the highest rank that the page's own have
    for index in _first_headings(layout):
        if headings and blocks[index].level > headings[0].level:
            break
        if names_the_site(layout, index):
            site.add(blocks[index].text)
        else:
            headings.append(blocks[index])
    for heading, title in product(headings, titles):
        own, whole = _letters(heading.text), _letters(title)
        opening, *others = _BETWEEN_PARTS.split(title)
        if own and own == _letters(opening) and own not in _letters(host):
            return opening
        may_be_the_site = others and own == _letters(others[-1]) and opening not in site
        is_most_of_it = own in whole and len(own) * 3 > len(whole)
        if heading.level == 1 and is_most_of_it and not may_be_the_site:
            return one_line(heading.text)[:_LONGEST]
    titles += [one_line(block.text)[:_LONGEST] for block in headings if block.level == 1]
    return next((title for title in titles if title not in site), one_line(max(site)))
