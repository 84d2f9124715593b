"""Put each tab's label over its own panel. In a row above all the panels, labels mislead.

`tab_rows` finds the rows of labels, `tab_pairs` finds their panels, and `variants` finds the boxes
that carry a label themselves. This module then rewrites the tree:

    <li>Linux</li><li>macOS</li>      <div role=tabpanel><div role=tab><b>Linux</b></div>
    <div>apt</div>               ->     <div role=tabpanel>apt</div></div>
    <div hidden>brew</div>            <div role=tabpanel><div role=tab><b>macOS</b></div>
                                        <div role=tabpanel hidden>brew</div></div>

The role makes a hidden panel count as visible. The old labels become <template>, which never
shows. All rows are paired before any is rewritten, since pairing looks at the page's own layout.
"""

from __future__ import annotations

import re
from itertools import islice

from fetchlib.markdown.write import missing_tabs
from fetchlib.markup.parse.tree import HEADINGS, TAB_LABEL, TAB_LINE, Element, Tree
from fetchlib.markup.repair import variants
from fetchlib.markup.repair.tab_pairs import Pairs, PanelFinder
from fetchlib.markup.repair.tab_rows import MOST_NODES, is_plain, leads_away, parts_of, rows_in
from fetchlib.markup.repair.visibility import Visibility

_EVERYTHING = r"(?i)(?:all|전체)\b"  # beside such a tab, the others only filter its panel
_NAMES_OF_AN_ICON = ("aria-label", "title", "alt")


def _is_empty(panel: Element) -> bool:
    return not panel.short_text().strip() and not panel.find("img", "iframe", "svg", "pre")


class _Rewriter:
    def __init__(self, tree: Tree, visibility: Visibility, finder: PanelFinder) -> None:
        self._tree = tree
        self._visibility = visibility
        self._finder = finder

    def _is_unread(self, element: Element) -> bool:
        return element.tag in ("svg", "select") or self._visibility.hides(element)

    def _words(self, label: Element) -> str:
        """What the label shows, or the name of its icon."""
        nodes = islice(label.walk(self._is_unread), MOST_NODES)
        pieces = "".join(node if isinstance(node, str) else "\n" for node in nodes).split("\n")
        text = " ".join(dict.fromkeys(map(str.strip, pieces)))  # a bold copy may keep its width
        names = (part.get(name) for part in parts_of(label) for name in _NAMES_OF_AN_ICON)
        return " ".join(text.split()) or next(filter(None, names), "")

    def _wrap(self, panel: Element) -> Element:
        """Return a new box around the panel. Inside a <pre>, a label would be a line of code."""
        parent, place = panel.parent or panel, self._finder.place(panel)
        wrapper = self._tree.new("div", {"role": "tabpanel"}, parent)
        if place is not None:
            parent.children[place] = wrapper
            wrapper.adopt([panel])
        panel.attrs = {**panel.attrs, "role": "tabpanel"}
        return wrapper

    def put_label(self, panel: Element, words: str, card: Element | None = None) -> Element:
        """Return the box around label and panel. A `card` is a label too rich for one line."""
        wrapper = self._wrap(panel)
        line = self._tree.new("div", {"role": "tab"}, wrapper)
        wrapper.children.insert(0, line)
        first = next(filter(Element.has_own_text, panel.first_elements()), panel)
        if first.short_text().strip() == words:
            if first.tag in HEADINGS:
                return wrapper  # the panel's own heading says it
            if first.tag == "div" and "title" in first.get("class"):
                first.tag = "template"  # a copy of the label, for print
        if card:
            line.adopt(card.children)
            card.children = []
        else:
            line.attrs[TAB_LINE] = TAB_LABEL
            self._tree.add("b", line).children.append(words)
        return wrapper

    def rewrite_row(self, labels: list[Element], pairs: Pairs) -> None:
        """Move the labels to their panels, and name those that have none after the last."""
        first_label, first_panel = next(iter(pairs.items()))
        is_filter = len(pairs) == 1 and re.match(_EVERYTHING, self._words(first_label))
        missing = []
        last = None
        for label in labels:
            panel, words = pairs.get(label), self._words(label)
            if panel and not _is_empty(panel):
                last = self.put_label(panel, words, None if is_plain(label) else label)
            elif leads_away(label) or not is_plain(label):
                continue  # it says something where it stands
            elif words:
                missing.append(words)
            label.tag = "template"
        if missing and not is_filter:
            note = self._tree.add("div", last or self._wrap(first_panel))
            note.attrs = {"role": "tab", TAB_LINE: ""}
            note.children.append(missing_tabs(missing))


def label_panels(tree: Tree, visibility: Visibility, named: list[Element]) -> None:
    """`named` are the elements whose class or tag may call them tabs, or name a system."""
    finder = PanelFinder(tree, visibility, named)
    paired = [(row, pairs) for row in rows_in(tree, named) if (pairs := finder.pairs(row))]
    rewriter = _Rewriter(tree, visibility, finder)
    own_labels = variants.own_labels(tree, named, finder.taken)
    for row, pairs in paired:
        rewriter.rewrite_row(row.labels, pairs)
    for box, words in own_labels.items():
        rewriter.put_label(box, words)
