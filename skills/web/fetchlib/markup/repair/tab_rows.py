"""Find the rows of labels that may be tabs, and tell what a label says of itself.

A row is declared (`role=tab`), or guessed: short siblings of one tag, in a box that has "tab" in
a class name or holds several buttons. A wrong guess does no harm, since it finds no panels.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from fetchlib.base.typed import NamedTuple
from fetchlib.markup.parse.tree import HEADINGS, NEVER_SHOWN, Element, Tree

MOST_NODES = 100  # of one label, and siblings that are searched
_MOST_PARTS = 25  # elements in one label
_LONGEST_LABEL = 60  # characters
_FARTHEST_LIST = 8  # levels between a declared tab and its tablist
_TAB_NAME = r"(?:(?<![a-zA-Z])t|T)ab(?!l[eo]|oo|index)"  # nav-tabs, codeTab; not table or stable
_PANEL_NAME = r"(?i)pane|content"
# "is-active" or "on", but not "inactive", "not-active", or Tailwind's "active:bold"
_SELECTED_NAME = (
    r"(?i)(?<![a-z:\[])(?<!not-)(?:active|selected|current|cur|this)(?![a-z:\]=])|(?<!\S)on(?!\S)"
)
_MORE_THAN_A_LABEL = (*HEADINGS, "pre", "table", "ul", "ol")


class TabRow(NamedTuple):
    box: Element
    labels: list[Element]

    def selected(self) -> Element | None:
        """The label of the open tab, if exactly one says that it is."""
        found = [label for label in self.labels if any(map(is_selected, control_of(label)))]
        return found[0] if len(found) == 1 else None

    def is_called_tabs(self) -> bool:
        """Whether the page says so, by a role or a class. Otherwise these may be mere buttons."""
        first = self.labels[0]
        return role(first) == "tab" or any(map(has_tab_class, (first, *first.ancestors(2))))


def role(element: Element) -> str:
    return element.attrs.get("role", "")


def has_tab_class(element: Element) -> bool:
    return re.search(_TAB_NAME, element.attrs.get("class", "")) is not None


def is_selected(element: Element) -> bool:
    states = map(element.get, ("aria-selected", "aria-current", "data-active"))
    names = f"{element.get('class')} {element.get('data-state')}"
    return "true" in states or re.search(_SELECTED_NAME, names) is not None


def parts_of(label: Element) -> list[Element]:
    return [label, *islice(label.first_elements(), _MOST_PARTS)]


def control_of(label: Element) -> list[Element]:
    """The label and its first child. In `<li><a>`, either may hold the state and the target."""
    return [label, *islice(label.first_elements(), 1)]


def leads_away(label: Element) -> bool:
    """Whether it is a link to another page, and so has no panel here."""
    addresses = (part.get("href") for part in parts_of(label))
    return any(address and not address.startswith(("#", "javascript:")) for address in addresses)


def is_plain(label: Element) -> bool:
    """Whether it is a few words, and not a card with a heading or a list."""
    parts = parts_of(label)
    return len(parts) < _MOST_PARTS and not any(part.tag in _MORE_THAN_A_LABEL for part in parts)


def _may_be_label(element: Element) -> bool:
    if role(element) in ("tab", "tabpanel"):
        return False  # a declared tab has its row already
    if re.search(_PANEL_NAME, element.get("class")):
        return False
    if not is_plain(element) or leads_away(element):
        return False
    return len(element.short_text().strip()) <= _LONGEST_LABEL


def _declared_rows(tree: Tree) -> Iterator[TabRow]:
    by_box: defaultdict[Element, list[Element]] = defaultdict(list)
    for tab in tree.with_attribute["role"]:
        if role(tab) == "tab" and tab.parent:
            lists = (outer for outer in tab.ancestors(_FARTHEST_LIST) if role(outer) == "tablist")
            around_item = tab.parent.parent if tab.parent.tag == "li" else None
            by_box[next(lists, around_item or tab.parent)].append(tab)
    return (TabRow(box, labels) for box, labels in by_box.items())


def _labels_in(box: Element) -> list[Element]:
    """Its children, if they look like a row of labels."""
    if not 1 < len(box.children) < MOST_NODES:
        return []
    items = [item for item in box.child_elements() if item.tag not in NEVER_SHOWN]
    items = [item for item in items if item.tag == "label"] or items  # these may stand among panels
    has_twins = len({item.tag for item in items}) < len(items)
    if not has_twins or not all(map(_may_be_label, items)):
        return []
    labels = [item for item in items if item.short_text().strip()]
    is_one_tag = len({label.tag for label in labels}) == 1
    return labels if is_one_tag and len(labels) > 1 else []


def rows_in(tree: Tree, named: list[Element]) -> Iterator[TabRow]:
    """The declared rows come first. `named` are the elements with "tab" somewhere in a class."""
    yield from _declared_rows(tree)
    buttons = Counter(button.parent for button in tree.by_tag["button"])
    boxes = [box for box, number in buttons.items() if number > 1]
    for element in filter(has_tab_class, named):
        boxes += [element, element.parent, *element.child_elements()[:1]]
    for box in dict.fromkeys(boxes):
        if box and (labels := _labels_in(box)):
            yield TabRow(box, labels)
