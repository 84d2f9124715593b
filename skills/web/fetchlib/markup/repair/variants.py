"""Find the boxes that carry their own label, which only a script would show.

    <div data-moniker="net-8.0">            a passage for one version
    <div class="tool windows">              for one system, beside its likes for others
    <code-tab label="Ruby">                 a panel whose row of tabs a script builds
    <docs-tabs><dl hidden><dt>Ruby<dd>      the same, written as a list

Printed in a row and unlabelled, such passages contradict each other.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from fetchlib.markup.parse.tree import VARIANT_ATTRIBUTES, Element, Tree
from fetchlib.markup.repair.tab_rows import has_tab_class

_ALWAYS_A_VARIANT = ("data-moniker", "data-pivot")  # the others need a sibling with another value
_TITLE_ATTRIBUTES = ("label", "data-label", "data-title", "data-tab-title", "data-tab-name")
_SYSTEM = r"(?<![a-z])(?:windows|linux|mac(?:os)?|osx|unix|android|ios)(?![a-z])"
_BOXES = ("div", "section", "p", "pre", "dd")
_LONGEST_LABEL = 300  # characters


def _has_text(box: Element) -> bool:
    """Unlike a button that chooses the variant, or a link to it."""
    control = box.find("a", "button")
    text = box.short_text().strip()
    return bool(text) and not (control and control.short_text().strip() == text)


def _with_rivals(labels: dict[Element, str]) -> dict[Element, str]:
    """Those that have a sibling with another label."""
    labels = {box: words for box, words in labels.items() if words.strip() and _has_text(box)}
    by_parent = defaultdict(set)
    for box, words in labels.items():
        by_parent[box.parent].add(words)
    return {box: words for box, words in labels.items() if len(by_parent[box.parent]) > 1}


def _by_attribute(tree: Tree) -> Iterator[tuple[Element, str]]:
    for name in VARIANT_ATTRIBUTES:
        values = {box: box.get(name) for box in tree.with_attribute[name] if box.tag in _BOXES}
        if name not in _ALWAYS_A_VARIANT:
            values = _with_rivals(values)
        for box, value in values.items():
            if value.strip() and _has_text(box):
                yield box, "For " + ", ".join(value.replace(",", " ").split())


def _by_system(named: list[Element]) -> Iterator[tuple[Element, str]]:
    parents = [box.parent for box in named if "windows" in box.get("class") and box.parent]
    siblings = [box for one in dict.fromkeys(parents) for box in one.child_elements()]
    systems = {
        box: ", ".join(dict.fromkeys(re.findall(_SYSTEM, box.get("class"))))
        for box in siblings
        if box.tag in _BOXES
    }
    return ((box, f"For {words}") for box, words in _with_rivals(systems).items())


def _by_title(named: list[Element]) -> Iterator[tuple[Element, str]]:
    panels = [box for box in named if "-" in box.tag or has_tab_class(box)]
    titles = {box: next(filter(None, map(box.get, _TITLE_ATTRIBUTES)), "") for box in panels}
    for box, words in _with_rivals(titles).items():
        if box.short_text().strip() != words:  # or it is the label itself
            yield box, words


def _in_lists(named: list[Element]) -> Iterator[tuple[Element, str]]:
    """This also opens each such list, and takes its terms out."""
    for holder in (box for box in named if "-" in box.tag):
        for terms in (child for child in holder.child_elements() if child.tag == "dl"):
            terms.attrs = {}
            items = terms.child_elements()
            for term, panel in zip(items, items[1:]):
                if (term.tag, panel.tag) == ("dt", "dd"):
                    yield panel, term.short_text()
                    term.tag, panel.tag = "template", "div"


def own_labels(tree: Tree, named: list[Element], taken: set[Element]) -> dict[Element, str]:
    """Each such box with its label. `taken` are the labels and panels of ordinary tabs."""
    found = [*_in_lists(named), *_by_title(named), *_by_system(named), *_by_attribute(tree)]
    return {box: words[:_LONGEST_LABEL] for box, words in found if box not in taken}
