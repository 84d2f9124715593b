"""Blocks that mislead without each other: a term and its definition, and the like."""

from __future__ import annotations

from itertools import filterfalse

from fetchlib.extract.groups import SENTENCE, Layout
from fetchlib.extract.relations import ALL_LINKS, CHROME
from fetchlib.extract.rules.choice import Choice
from fetchlib.markup.parse.tree import Element

_NOTICE_NAMES = frozenset(
    "admonition callout warning caution danger important note deprecated deprecation stab "
    "portability unstable experimental versionadded versionchanged".split()
)
_MOST_NOTICE_BLOCKS = 12
_SHORT_PANEL = 5  # blocks, with its label
_NOTICE_REACH = 3  # blocks to the kept text on either side
_SIGNATURE_SIZE = 3 * SENTENCE


def keep_notices(choice: Choice) -> None:
    """A warning in the text stays, and with its label: without that it reads as ordinary prose."""
    kept, container = choice.kept, choice.container()
    for group in choice.layout.groups[1:]:
        if _NOTICE_NAMES.isdisjoint(group.names) or len(group.span()) > _MOST_NOTICE_BLOCKS:
            continue
        above = kept[max(group.start - _NOTICE_REACH, 0) : group.start]
        below = kept[group.end : group.end + _NOTICE_REACH]
        is_inside = any(below) or (container.index > 0 and group.start in container.span())
        in_text = any(above) and is_inside and not choice.odd_regions[group.start] & CHROME
        is_links = choice.relations.link_shares[group.end - 1] > ALL_LINKS
        if (in_text and not is_links) or choice.has_kept(group.span()):
            choice.keep(group.span())


def keep_rows_whole(choice: Choice) -> None:
    """A signature may be set as the cells of a short row, and part of it would pass for all."""
    layout = choice.layout
    for row in layout.tree.by_tag["tr"]:
        span = layout.span_of(row)
        size = layout.size_before[span.stop] - layout.size_before[span.start]
        if size < _SIGNATURE_SIZE and choice.has_kept(span):
            choice.keep(span)


def _entries(layout: Layout, parent: Element) -> list[tuple[list[range], list[range]]]:
    """Among the element's children, the terms and the definitions that belong together."""
    entries: list[tuple[list[range], list[range]]] = []
    for child in parent.children:
        if isinstance(child, str):
            continue
        if child.tag == "dt":
            if not entries or entries[-1][1]:
                entries.append(([], []))
            entries[-1][0].append(layout.span_of(child))
        elif child.tag == "dd" and entries:
            entries[-1][1].append(layout.span_of(child))
    return entries


def keep_definitions(choice: Choice) -> None:
    """A definition without its term reads as more of the one before; a bare term says nothing."""
    layout = choice.layout
    terms = layout.tree.by_tag["dt"]
    # Inner lists first, since a term kept there makes the definition around it a kept one.
    for parent in reversed(dict.fromkeys(term.parent for term in terms if term.parent)):
        for own_terms, definitions in _entries(layout, parent):
            if any(map(choice.has_kept, own_terms + definitions)):
                for span in own_terms + list(filterfalse(choice.has_kept, definitions)):
                    choice.set_span(span, is_kept=True)


def keep_tab_labels(choice: Choice) -> None:
    """A label stays if and only if its panel does, and a short panel stays with its set."""
    layout, kept = choice.layout, choice.kept
    panels = {index: one.tab_panel for index, one in enumerate(layout.blocks) if one.tab_panel}
    for index in panels:
        kept[index] = False
    sets = {panel.parent for panel in panels.values() if choice.has_kept(layout.span_of(panel))}
    for index, panel in panels.items():
        span = layout.span_of(panel)
        if panel.parent in sets and len(span) <= _SHORT_PANEL and not choice.has_kept(span):
            choice.keep(span)
        kept[index] = choice.has_kept(span) if len(span) > 1 else kept[index - 1]
