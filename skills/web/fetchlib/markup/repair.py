"""Put into place what a browser's scripts or layout would: streamed chunks and the labels of tabs."""

from __future__ import annotations

import re

from fetchlib.markup.tree import Element, Tree

_REACT_SWAP = r"""\$R([CS])\(\s*["']([^"']{1,80})["']\s*,\s*["']([^"']{1,80})["']"""
_PLACEHOLDER = r"aria-busy|skeleton|spinner|animate-pulse|\b[Ll]oading"


def _move(element: Element, tree: Tree, parent: Element, attrs: dict[str, str]) -> None:
    """Hand an element's content to a new first child of `parent`, which saves a search among its old siblings."""
    moved = Element("div", attrs, parent)
    moved.children, element.children = element.children, []
    for child in moved.children:
        if not isinstance(child, str):
            child.parent = moved
    parent.children.insert(0, moved)
    tree.by_tag["div"].append(moved)
    tree.by_id[element.get("id")] = moved


def _is_inside(element: Element | None, ancestor: Element) -> bool:
    for _ in range(200):
        if element is None or element is ancestor:
            return element is ancestor
        element = element.parent
    return True


def place_streamed_chunks(tree: Tree) -> None:
    """React sends late content in hidden elements at the end of the page, for a script to move to its slot."""
    chunks = {
        name: element
        for name, element in tree.by_id.items()
        if "S:" in name and "hidden" in element.attrs
    }
    if not chunks:
        return
    slots = {name: name.replace("S:", "B:") for name in chunks}
    for script in tree.by_tag["script"]:
        for call, first, second in re.findall(_REACT_SWAP, script.text()):
            slots.update({second: first} if call == "C" else {first: second})
    for name, chunk in chunks.items():
        slot = tree.by_id.get(slots[name])
        if slot is None or slot.parent is None or _is_inside(slot, chunk):
            chunk.attrs = {}
            continue
        slot.tag = "div"
        _move(chunk, tree, slot, {})
        siblings = slot.parent.children[:200]
        for sibling in siblings[siblings.index(slot) + 1 :][:1] if slot in siblings else ():
            if not isinstance(sibling, str) and re.search(
                _PLACEHOLDER, f"{sibling.attrs} {sibling.children[:1]}"[:500]
            ):
                sibling.attrs = {"hidden": ""}


def label_tab_panels(tree: Tree) -> None:
    """Put "Linux" and "Windows" each before its own panel; in a row above all panels they would say nothing."""
    for tab in (
        element for element in tree.with_attribute["role"] if element.attrs.get("role") == "tab"
    ):
        panel = tree.by_id.get(tab.attrs.get("aria-controls") or tab.attrs.get("href", "")[1:])
        if panel and panel.attrs.get("role") == "tabpanel" and not _is_inside(panel, tab):
            _move(tab, tree, panel, {"role": "tab"})


def mark_entries(tree: Tree) -> None:
    """Give the options of a manual page the form of a definition list."""
    if any(box.attrs.get("class") == "Pp" for box in tree.by_tag["p"][:20]):
        from fetchlib.markup.man_pages import mark_mandoc_entries

        mark_mandoc_entries(tree)
    elif any("groff" in meta.attrs.get("content", "") for meta in tree.by_tag["meta"][:5]):
        from fetchlib.markup.man_pages import mark_groff_entries

        mark_groff_entries(tree)
