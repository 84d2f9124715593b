"""Find the panel of each label in a row of tabs.

`PanelFinder.pairs` tries four ways, the surest first:

    by reference   <a href=#mac>macOS</a>          ...  <div id=mac>
    by key         <li data-tab=m>macOS</li>       ...  <div data-tab=m>
    in turn        <label>macOS</label><div>...</div><label>Linux</label><div>...</div>
    by position    the second label of the row     ...  the second of as many boxes after it

Keys are tried whole, and then word by word. One that several labels share is ignored.
A wrong label is worse than none. So the boxes must also look like panels (`_are_panels`), and
pairing by position is given up when the selected label would get a closed panel.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count, islice, takewhile

from fetchlib.markup.parse.tree import HEADINGS, NEVER_SHOWN, Element, Tree
from fetchlib.markup.repair.tab_rows import (
    MOST_NODES,
    TabRow,
    control_of,
    has_tab_class,
    is_selected,
    role,
)
from fetchlib.markup.repair.visibility import Visibility

_REFERENCES = ("aria-controls", "data-bs-target", "data-target", "href")
_KEY_ATTRIBUTES = ("data-", "id", "href", "rel", "for", "value", "name", "panel", "tab", "title")
_QUOTED_ARGUMENT = r"""['"]#?([\w-]{1,60})['"]"""  # London, in onclick="show(event, 'London')"
_BOX_FOR_PANELS = r"(?i)tabs?[-_]{0,2}(?:contents|panels|panes)|switcher"
_STATE_WORDS = frozenset("active selected current show hidden hide block none d is".split())
_CONTROLS = NEVER_SHOWN.union(["button", "select", "svg"])
_NEVER_A_PANEL = _CONTROLS.union(HEADINGS, "a input label tbody td th tr".split())
_LONGEST_TOOLTIP = 20  # characters
_NEAR = 4  # levels between labels or panels and the box around both
_MOST_BOXES_OPENED = 12  # in the search for panels with keys

Pairs = dict[Element, Element]  # from labels to their panels
_KeysOf = Callable[[list[Element]], set[str]]


def _is_toolbar(box: Element) -> bool:
    """Whether it has nothing to read but its buttons, as "Copy" between labels and panels."""
    nodes = islice(box.walk(lambda inner: inner.tag in _CONTROLS), MOST_NODES)
    size = sum(len(node.strip()) for node in nodes if isinstance(node, str))
    most = _LONGEST_TOOLTIP if box.find("button") else 0
    return size <= most and role(box) != "tabpanel" and not box.find("img", "pre")


def _possible_panels(nodes: list[Element | str], most: int) -> list[Element]:
    boxes = (node for node in nodes[:MOST_NODES] if not isinstance(node, str))
    fitting = (box for box in boxes if box.tag not in _NEVER_A_PANEL and not _is_toolbar(box))
    return list(islice(fitting, most))


def _kind(box: Element) -> list[str]:
    return [role(box)] if role(box) else [box.tag, *box.get("class").split()[:1]]


def _leading_series(boxes: list[Element]) -> list[Element]:
    """The first box and its likes, without the other text that may follow the panels."""
    return list(takewhile(lambda box: _kind(box) == _kind(boxes[0]), boxes))


def _are_alike(boxes: list[Element]) -> bool:
    """Whether several boxes have one tag, and share a word in their classes or have none."""
    words = [set(re.findall(r"[a-z]+", box.get("class"))) - _STATE_WORDS for box in boxes]
    if len(boxes) < 2 or len({box.tag for box in boxes}) > 1:
        return False
    return bool(set.intersection(*words)) or not any(words)


def _is_like_row(box: Element, row: TabRow) -> bool:
    """Whether it is, or starts with, another row of labels."""
    near = [box, *islice(box.first_elements(), 2)]
    return "class" in row.box.attrs and _kind(row.box) in map(_kind, near)


def _fill_a_box_for_panels(boxes: list[Element]) -> bool:
    parent = boxes[0].parent or boxes[0]
    is_named = re.search(_BOX_FOR_PANELS, parent.get("class")) is not None
    return is_named and parent.child_elements() == boxes


def _keys(elements: list[Element]) -> set[str]:
    """The values by which a script may know a label or a panel."""
    keys = set()
    for element in elements:
        for name, value in element.attrs.items():
            if name.startswith(_KEY_ATTRIBUTES) and name != "tabindex":
                keys.add(value.strip().lstrip("#.").casefold())
            elif name == "onclick":
                keys.update(re.findall(_QUOTED_ARGUMENT, value.casefold()))
    return keys - _STATE_WORDS - {"", "true", "false", "inactive"}


def _key_words(elements: list[Element]) -> set[str]:
    """The words in their keys, by which `id=tab-mac` meets `id=pane-mac`."""
    return {word for key in _keys(elements) for word in re.findall(r"[^\W_]+", key[:60])}


def _sole_owners(keys_by_label: dict[Element, set[str]]) -> dict[str, Element]:
    """Return each key that just one of the labels has, with that label."""
    owners: dict[str, Element | None] = {}  # None: several have it, as with data-group=os
    for element, its_keys in keys_by_label.items():
        for key in its_keys:
            owners[key] = None if key in owners else element
    return {key: owner for key, owner in owners.items() if owner}


def _matched(labels_by_key: dict[str, Element], boxes: list[Element], keys_of: _KeysOf) -> Pairs:
    """Pair each box with a label, if its keys point to exactly one label."""
    pairs: Pairs = {}
    for box in boxes:
        keys = keys_of([box]) | set(box.get("class").casefold().split())
        labels = {labels_by_key[key] for key in keys if key in labels_by_key}
        if len(labels) == 1:
            pairs.setdefault(labels.pop(), box)  # a later box with this key is another set's
    return pairs


class PanelFinder:
    def __init__(self, tree: Tree, visibility: Visibility, named: list[Element]) -> None:
        self._tree = tree
        self._visibility = visibility
        self._places: dict[Element | str, int] = {}
        self.taken: set[Element] = set()  # the labels and panels of the rows so far
        panels = named + [box for box in tree.with_attribute["role"] if role(box) == "tabpanel"]
        self._by_label_id = {panel.attrs.get("aria-labelledby"): panel for panel in panels}

    def pairs(self, row: TabRow) -> Pairs:
        """Labels whose panel is not in the page are left out. No element is paired twice."""
        pairs = (
            self._by_reference(row)
            or self._by_key(row, _keys)
            or self._by_key(row, _key_words)
            or self._in_turn(row)
            or self._by_position(row)
        )
        has_words = any(label.short_text().strip() for label in row.labels)
        if not has_words and not any(panel.find("pre") for panel in pairs.values()):
            return {}  # the dots under a slide show
        if any(self.place(panel) is None for panel in pairs.values()):
            return {}
        if not pairs or not self.taken.isdisjoint([*pairs, *pairs.values()]):
            return {}
        self.taken.update(row.labels, pairs.values())
        return pairs

    def place(self, element: Element) -> int | None:
        """Its index among its parent's children, or None if an earlier repair took it out."""
        if element.parent and element not in self._places:
            self._places.update(zip(element.parent.children, count()))
        return self._places.get(element)

    def _after(self, element: Element, most: int) -> list[Element]:
        """The siblings after it that could be panels."""
        place = self.place(element)
        if place is None or not element.parent:
            return []
        return _possible_panels(element.parent.children[place + 1 : place + 1 + MOST_NODES], most)

    def _next_boxes(self, row: TabRow, most: int) -> list[Element]:
        """The first boxes that follow the labels, looking outwards until there are some."""
        around = [row.labels[-1], row.box]
        if row.is_called_tabs():
            outer = row.box.ancestors(_NEAR - 1)
            around += takewhile(lambda box: role(box) != "tabpanel", outer)
        return next(filter(None, (self._after(box, most) for box in around)), [])

    def _open_one(self, panels: list[Element]) -> Element | None:
        shown = [panel for panel in panels if not self._visibility.is_closed(panel)]
        if len(shown) != 1:
            shown = list(filter(is_selected, panels))
        return shown[0] if len(shown) == 1 else None

    def _are_panels(self, boxes: list[Element]) -> bool:
        """They are declared so; or they are alike, and are named so or have just one open."""
        if all(role(box) == "tabpanel" for box in boxes):
            return True
        if not _are_alike(boxes):
            return False
        is_named = all(map(has_tab_class, boxes)) or _fill_a_box_for_panels(boxes)
        return is_named or self._open_one(boxes) is not None

    def _target(self, label: Element) -> Element | None:
        """The box that the label points to, or that points to the label."""
        for part in control_of(label):
            targets = [self._tree.by_id.get(part.get(name).lstrip("#")) for name in _REFERENCES]
            if "id" in part.attrs:
                targets.append(self._by_label_id.get(part.attrs["id"]))
            for target in targets:
                if not target or target.tag in _NEVER_A_PANEL or target in self.taken:
                    continue
                if target not in (label, *label.ancestors()) and label not in target.ancestors():
                    return target
        return None

    def _by_reference(self, row: TabRow) -> Pairs:
        pairs = {label: panel for label in row.labels if (panel := self._target(label))}
        if len(set(pairs.values())) < len(pairs):  # a script fills one panel for them all
            selected = row.selected()
            pairs = {label: panel for label, panel in pairs.items() if label is selected}
        is_whole = len(pairs) == len(row.labels) > 1
        if is_whole and row.is_called_tabs() and all("aria-controls" in tab.attrs for tab in pairs):
            return pairs
        return pairs if self._are_panels(list(pairs.values())) else {}

    def _by_key(self, row: TabRow, keys_of: _KeysOf) -> Pairs:
        """A label's words count as a key too, for `<div data-lang=python>` under "Python"."""
        if not (row.is_called_tabs() or keys_of is _keys):
            return {}  # mere buttons need a whole key
        labels_by_key = _sole_owners(
            {
                label: keys_of(control_of(label)) | {label.short_text().strip().casefold()}
                for label in row.labels
            }
        )
        most = 2 * len(row.labels)  # further boxes would be another set's
        groups = deque([self._next_boxes(row, most)])  # of siblings
        for _ in range(_MOST_BOXES_OPENED):
            if not groups:
                break
            siblings = [box for box in groups.popleft() if box not in self.taken]
            pairs = _matched(labels_by_key, siblings, keys_of)
            if len(pairs) > 1 and self._keys_hold(row, pairs, siblings):
                return {label: pairs[label] for label in row.labels if label in pairs}
            groups += (_possible_panels(box.children, most) for box in siblings[:2])
        return {}

    def _keys_hold(self, row: TabRow, pairs: Pairs, siblings: list[Element]) -> bool:
        """Keys can match by chance, as when labels count from 1 and panels from 0."""
        panels = list(pairs.values())
        if len(pairs) < len(row.labels):
            like_them = [box for box in siblings if _kind(box) == _kind(panels[0])]
            return len(like_them) == len(panels) and self._are_panels(panels)
        is_another_row = _kind(panels[0]) == _kind(row.labels[0]) and panels[0].tag != "div"
        if is_another_row:
            return False
        return self._are_panels(panels) or (row.is_called_tabs() and _are_alike(panels))

    def _in_turn(self, row: TabRow) -> Pairs:
        labels = row.labels
        panels = [box for one in labels if one.tag == "label" for box in self._after(one, 1)]
        is_whole = len(set(panels)) == len(labels) and self._are_panels(panels)
        return dict(zip(labels, panels)) if is_whole else {}

    def _levels(self, row: TabRow) -> Iterator[list[Element]]:
        """The boxes after the row, then those in the first of them, and so on inwards."""
        most = len(row.labels) + 1  # so that one box too many shows
        boxes = self._next_boxes(row, most)
        depth = _NEAR if row.is_called_tabs() else 2
        for _ in range(depth):
            if not boxes:
                return
            if boxes[0].attrs and _kind(boxes[0]) == _kind(row.labels[0]):
                return  # these are the labels of an inner set
            yield boxes
            boxes = _possible_panels(boxes[0].children, most)

    def _lone_panel(self, row: TabRow) -> Element | None:
        """The one box after the row, where a script may swap each tab's text in."""
        boxes = self._next_boxes(row, 2)
        if len(boxes) != 1 or not row.is_called_tabs():
            return None
        if boxes[0].find("pre"):
            return boxes[0]
        is_more_controls = boxes[0].find("select") or _is_like_row(boxes[0], row)
        return boxes[0] if has_tab_class(row.box) and not is_more_controls else None

    def _by_position(self, row: TabRow) -> Pairs:
        labels, selected = row.labels, row.selected()
        are_controls = role(labels[0]) == "tab" or labels[0].tag in ("button", "label")
        are_links = has_tab_class(row.box) and control_of(labels[0])[-1].tag == "a"
        if not (selected or are_controls or are_links):
            return {}
        lone = self._lone_panel(row)
        for boxes in self._levels(row):
            series = boxes if len(boxes) == len(labels) else _leading_series(boxes)
            if len(series) == len(labels) and self._are_panels(series):
                pairs, shown = dict(zip(labels, series)), self._open_one(series)
                is_contradicted = selected and shown and pairs[selected] is not shown
                return {} if is_contradicted else pairs
            if role(boxes[0]) == "tabpanel":
                lone = boxes[0] if len(series) == 1 else None
                break
            if boxes[0].tag in ("div", "section") and _are_alike(series):
                lone = None  # they may be the panels, though their number is wrong
        return {selected: lone} if selected and lone else {}
