"""Put "Linux" and "Windows" each over its own panel; in a row above all panels, they mislead."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, filterfalse, groupby, islice, takewhile

from fetchlib.markdown.write import missing_tabs
from fetchlib.markup.parse.tree import HEADINGS, NEVER_SHOWN, TAB_LABEL, TAB_LINE, Element, Tree
from fetchlib.markup.repair.visibility import Visibility

_TAB_NAME = r"(?:(?<![a-zA-Z])t|T)ab(?!l[eo]|oo|index)"
_PANEL_NAME = r"(?i)pane|content"
_SELECTED_NAME = r"(?i)(?<![a-z:\[])(?<!not-)(?:active|selected|current)(?![a-z:\]=])"
_EVERYTHING = r"(?i)(?:all|전체)\b"  # the other tabs then show parts of this one
_REFERENCES = ("aria-controls", "data-bs-target", "data-target", "href")
_STATED = ("aria-label", "title", "alt")
_STATES = frozenset("active selected current show hidden hide block none d is".split())
_CONTROLS = NEVER_SHOWN.union(["button", "select", "svg"])
_NO_PANEL = _CONTROLS.union(HEADINGS, "a input label tbody td th tr".split())
_MORE_THAN_A_LABEL = (*HEADINGS, "pre", "table", "ul", "ol")
_MOST_NODES = 100  # of one label, and siblings that are searched
_LONGEST_LABEL, _LONGEST_TOOLTIP, _MOST_PARTS = 60, 20, 25
_NOWHERE = 1 << 30  # the place of an element that an earlier repair took out
_NEAR = 4  # levels between labels or panels and the box around both

Pairs = dict[Element, Element]  # from labels to their panels


def _role(element: Element) -> str:
    return element.attrs.get("role", "")


def _is_named(element: Element) -> bool:
    return re.search(_TAB_NAME, element.attrs.get("class", "")) is not None


def _with_parts(label: Element) -> list[Element]:
    return [label, *islice(label.first_elements(), _MOST_PARTS)]


def _is_empty(panel: Element) -> bool:
    return not panel.short_text().strip() and not panel.find("img", "iframe", "svg", "pre")


def _possible_panels(nodes: list[Element | str], most: int) -> list[Element]:
    boxes = (node for node in nodes if not isinstance(node, str) and node.tag not in _NO_PANEL)
    return list(islice(filterfalse(_is_toolbar, boxes), most))


def _is_toolbar(box: Element) -> bool:
    nodes = islice(box.walk(lambda inner: inner.tag in _CONTROLS), _MOST_NODES)
    size = sum(len(node.strip()) for node in nodes if isinstance(node, str))
    most = _LONGEST_TOOLTIP if box.find("button") else 0
    return size <= most and _role(box) != "tabpanel" and not box.find("img", "pre")


def _is_title(part: Element) -> bool:
    return part.tag in HEADINGS or (part.tag == "div" and "title" in part.get("class"))


def _kind(box: Element) -> list[str]:
    return [_role(box)] if _role(box) else [box.tag, *box.get("class").split()[:1]]


def _are_alike(boxes: list[Element]) -> bool:
    names = [set(re.findall(r"[a-z]+", box.get("class"))) - _STATES for box in boxes]
    is_one_tag = len({box.tag for box in boxes}) == 1 < len(boxes)
    return is_one_tag and bool(set.intersection(*names) or not any(names))


def _is_selected(element: Element) -> bool:
    states = map(element.get, ("aria-selected", "aria-current", "data-active"))
    names = f"{element.get('class')} {element.get('data-state')}"
    return "true" in states or re.search(_SELECTED_NAME, names) is not None


def _selected(labels: list[Element]) -> Element | None:
    found = [label for label in labels if any(map(_is_selected, _with_parts(label)[:2]))]
    return found[0] if len(found) == 1 else None


def _leads_away(label: Element) -> bool:
    addresses = (part.get("href") for part in _with_parts(label))
    return any(address and not address.startswith(("#", "javascript:")) for address in addresses)


def _is_plain(label: Element) -> bool:
    parts = _with_parts(label)
    return len(parts) < _MOST_PARTS and not any(part.tag in _MORE_THAN_A_LABEL for part in parts)


def _may_be_label(element: Element) -> bool:
    if _role(element) in ("tab", "tabpanel") or re.search(_PANEL_NAME, element.get("class")):
        return False
    if not _is_plain(element) or _leads_away(element):
        return False
    return len(element.short_text().strip()) <= _LONGEST_LABEL


def _rows(tree: Tree, named: list[Element]) -> Iterator[tuple[Element, list[Element]]]:
    """Each row of labels, after the element that holds it."""
    declared: defaultdict[Element, list[Element]] = defaultdict(list)
    for tab in tree.with_attribute["role"]:
        if _role(tab) == "tab" and tab.parent:
            lists = (outer for outer in tab.ancestors(2 * _NEAR) if _role(outer) == "tablist")
            row = tab.parent.parent if tab.parent.tag == "li" else None
            declared[next(lists, row or tab.parent)].append(tab)
    yield from declared.items()
    buttons = Counter(button.parent for button in tree.by_tag["button"])
    boxes = [box for box, number in buttons.items() if number > 1]
    for element in filter(_is_named, named):
        boxes += [element, element.parent, *element.child_elements()[:1]]
    for box in dict.fromkeys(boxes):
        if box and 1 < len(box.children) < _MOST_NODES:
            items = [item for item in box.child_elements() if item.tag not in NEVER_SHOWN]
            labels = [item for item in items if item.tag == "label"] or items
            has_twins = len({label.tag for label in labels}) < len(labels)
            if has_twins and all(map(_may_be_label, labels)):
                labels = [label for label in labels if label.short_text().strip()]
                if len(labels) > 1 and len({label.tag for label in labels}) == 1:
                    yield box, labels


class _Tabs:
    def __init__(self, tree: Tree, visibility: Visibility, named: list[Element]) -> None:
        self._tree = tree
        self._visibility = visibility
        self._places: dict[Element | str, int] = {}
        self.taken: set[Element] = set()
        panels = named + [box for box in tree.with_attribute["role"] if _role(box) == "tabpanel"]
        self._by_label_id = {panel.attrs.get("aria-labelledby"): panel for panel in panels}

    def _place(self, element: Element) -> int:
        if element.parent and element not in self._places:
            self._places.update(zip(element.parent.children, count()))
        return self._places.setdefault(element, _NOWHERE)

    def _after(self, element: Element, most: int) -> list[Element]:
        parent = element.parent or element
        start = self._place(element) + 1
        return _possible_panels(parent.children[start : start + _MOST_NODES], most)

    def _open_one(self, panels: list[Element]) -> Element | None:
        shown = [panel for panel in panels if not self._visibility.is_closed(panel)]
        if len(shown) != 1:
            shown = list(filter(_is_selected, panels))
        return shown[0] if len(shown) == 1 else None

    def _are_panels(self, boxes: list[Element]) -> bool:
        if all(_role(box) == "tabpanel" for box in boxes):
            return True
        return _are_alike(boxes) and bool(all(map(_is_named, boxes)) or self._open_one(boxes))

    def _target(self, label: Element) -> Element | None:
        for part in _with_parts(label)[:2]:
            targets = [self._tree.by_id.get(part.get(name).lstrip("#")) for name in _REFERENCES]
            for target in [*targets, self._by_label_id.get(part.attrs.get("id", " "))]:
                if not target or target.tag in _NO_PANEL or target in self.taken:
                    continue
                if target not in (label, *label.ancestors()) and label not in target.ancestors():
                    return target
        return None

    def _by_reference(self, labels: list[Element]) -> Pairs:
        pairs = {label: panel for label in labels if (panel := self._target(label))}
        if len(set(pairs.values())) < len(pairs):  # a script fills one panel for them all
            selected = _selected(labels)
            pairs = {label: panel for label, panel in pairs.items() if label is selected}
        is_declared = all("aria-controls" in tab.attrs and _role(tab) == "tab" for tab in pairs)
        is_whole = is_declared and len(pairs) == len(labels) > 1
        return pairs if is_whole or self._are_panels(list(pairs.values())) else {}

    def _in_turn(self, labels: list[Element]) -> Pairs:
        """Each <label> is followed by its panel."""
        panels = [box for one in labels if one.tag == "label" for box in self._after(one, 1)]
        is_whole = len(set(panels)) == len(labels) and self._are_panels(panels)
        return dict(zip(labels, panels)) if is_whole else {}

    def _by_position(self, row: Element, labels: list[Element]) -> Pairs:
        selected = _selected(labels)
        is_declared = _role(labels[0]) == "tab"
        if not (selected or is_declared or labels[0].tag in ("button", "label")):
            return {}
        is_stated = is_declared or any(map(_is_named, (labels[0], *labels[0].ancestors(2))))
        outside = takewhile(lambda box: _role(box) != "tabpanel", row.ancestors(_NEAR - 1))
        around = (labels[-1], row, *(outside if is_stated else ()))
        most = len(labels) + 1
        level = next(filter(None, (self._after(box, most) for box in around)), [])
        is_lone = is_stated and len(level) == 1 and (_is_named(row) or level[0].find("pre"))
        lone = {selected: level[0]} if selected and is_lone else {}
        for _ in range(_NEAR if is_stated else 2):
            if not level or (level[0].attrs and _kind(level[0]) == _kind(labels[0])):
                break  # at the labels of an inner set
            series = level if len(level) == len(labels) else list(next(groupby(level, _kind))[1])
            if len(series) == len(labels) and self._are_panels(series):
                pairs, shown = dict(zip(labels, series)), self._open_one(series)
                return {} if selected and shown and pairs[selected] is not shown else pairs
            if _role(level[0]) == "tabpanel":
                return {selected: level[0]} if selected and len(series) == 1 else {}
            if level[0].tag in ("div", "section") and _are_alike(series):
                lone = {}  # they may be the panels all the same
            level = _possible_panels(level[0].children[:_MOST_NODES], most)
        return lone

    def pairs(self, row: Element, labels: list[Element]) -> Pairs:
        pairs = self._by_reference(labels) or self._in_turn(labels)
        pairs = pairs or self._by_position(row, labels)
        has_words = any(label.short_text().strip() for label in labels)
        if not has_words and not any(panel.find("pre") for panel in pairs.values()):
            return {}  # the dots under a slide show
        if _NOWHERE in map(self._place, pairs.values()):
            return {}
        return pairs if self.taken.isdisjoint([*pairs, *pairs.values()]) else {}

    def _words(self, label: Element) -> str:
        nodes = islice(label.walk(self._is_unread), _MOST_NODES)
        pieces = "".join(node if isinstance(node, str) else "\n" for node in nodes).split("\n")
        text = " ".join(dict.fromkeys(map(str.strip, pieces)))  # a bold copy may keep its width
        stated = (part.get(name) for part in _with_parts(label) for name in _STATED)
        return " ".join(text.split()) or next(filter(None, stated), "")

    def _is_unread(self, element: Element) -> bool:
        return element.tag in ("svg", "select") or self._visibility.hides(element)

    def _wrap(self, panel: Element) -> Element:
        """A label goes beside its panel, since inside a <pre> it would be a line of code."""
        parent = panel.parent or panel
        wrapper = self._tree.new("div", {"role": "tabpanel"}, parent)
        parent.children[self._place(panel)] = wrapper
        wrapper.adopt([panel])
        panel.attrs = {**panel.attrs, "role": "tabpanel"}
        return wrapper

    def _put_label(self, label: Element, panel: Element, wrapper: Element) -> None:
        line, words = self._tree.new("div", {"role": "tab"}, wrapper), self._words(label)
        wrapper.children.insert(0, line)
        first = next(filter(Element.has_own_text, panel.first_elements()), panel)
        if _is_title(first) and first.short_text().strip() == words:
            if first.tag in HEADINGS:
                return
            first.tag = "template"  # a copy of the label, for print
        if _is_plain(label):
            line.attrs[TAB_LINE] = TAB_LABEL
            self._tree.add("b", line).children.append(words)
        else:
            line.adopt(label.children)
            label.children = []

    def rewrite(self, labels: list[Element], pairs: Pairs) -> None:
        missing, wrapper, shown = [], None, self._words(next(iter(pairs)))
        for label in labels:
            panel = pairs.get(label)
            if panel and not _is_empty(panel):
                wrapper = self._wrap(panel)
                self._put_label(label, panel, wrapper)
            elif _leads_away(label) or not _is_plain(label):
                continue
            else:
                missing.append(self._words(label))
            label.tag = "template"
        is_filter = len(pairs) == 1 and re.match(_EVERYTHING, shown)
        if any(missing) and not is_filter:
            note = self._tree.add("div", wrapper or self._wrap(next(iter(pairs.values()))))
            note.attrs = {"role": "tab", TAB_LINE: ""}
            note.children.append(missing_tabs(filter(None, missing)))


def label_panels(tree: Tree, visibility: Visibility, named: list[Element]) -> None:
    """`named` are the elements that may have "tab" in a class name."""
    tabs = _Tabs(tree, visibility, named)
    sets = []
    for row, labels in _rows(tree, named):
        pairs = tabs.pairs(row, labels)
        if pairs:
            tabs.taken.update(labels, pairs.values())
            sets.append((labels, pairs))
    for labels, pairs in sets:
        tabs.rewrite(labels, pairs)
