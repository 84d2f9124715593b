"""Compose declarative shadow DOM: an element shows its template, with its children in the slots."""

from __future__ import annotations

from collections import defaultdict

from fetchlib.markup.parse.tree import Element, Tree


def _is_shadow_root(element: Element) -> bool:
    attrs = element.attrs
    return element.tag == "template" and ("shadowrootmode" in attrs or "shadowroot" in attrs)


def _compose(host: Element, root: Element, slots: list[Element]) -> None:
    by_slot: defaultdict[str, list[Element | str]] = defaultdict(list)
    for child in host.children:
        if child is not root:
            by_slot["" if isinstance(child, str) else child.get("slot")].append(child)
    for slot in slots:
        nodes = by_slot.pop(slot.get("name"), [])
        if any(not isinstance(node, str) or node.strip() for node in nodes):
            slot.children = []
            slot.adopt(nodes)
    root.tag = "span"
    host.children = [root]


def fill_slots(tree: Tree) -> None:
    slots: defaultdict[Element | None, list[Element]] = defaultdict(list)
    for slot in tree.by_tag["slot"]:
        slots[next(filter(_is_shadow_root, slot.ancestors()), None)].append(slot)
    roots: dict[Element, Element] = {}
    for root in filter(_is_shadow_root, tree.by_tag["template"]):
        if root.parent:
            roots.setdefault(root.parent, root)
    for host, root in roots.items():
        if host is tree.root:  # a stray template must not stand for the whole page
            root.tag = "span"
        else:
            _compose(host, root, slots[root])
