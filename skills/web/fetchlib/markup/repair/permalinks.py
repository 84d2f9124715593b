"""Turn a reference's flat run of bold, self-linked names into terms and definitions.

    <div><b><a name=tunnel></a><a href=#tunnel>timeout tunnel</a></b> TIME</div>    a term
    <pre>Set the inactivity time ...</pre> <table>...</table>                       its definition

Left as bold lines, all the entries would be one section, and none could be asked for by name.
"""

from __future__ import annotations

from fetchlib.markup.parse.tree import HEADINGS, Element, Tree

_LEAST_TERMS = 3  # on a page
_LONGEST_TERM = 400  # characters


def _line_of(bold: Element) -> Element | None:
    """Return the short line that this bold text opens, if it has an anchor and links to one."""
    line = bold.parent
    links_to_anchor = any(link.get("href").startswith("#") for link in bold.child_elements())
    if not (line and links_to_anchor and line.tag in ("div", "p") and line.children[0] is bold):
        return None
    return line if len(line.text()) <= _LONGEST_TERM else None


def _is_blank(node: Element | str) -> bool:
    return not node.strip() if isinstance(node, str) else node.tag == "a" and not node.children


def _add_definitions(tree: Tree, parent: Element, terms: set[Element]) -> None:
    """Wrap what follows each term, up to the next term or heading."""
    nodes, parent.children = parent.children, []
    holder: Element | None = parent  # None between a term and its definition
    for node in nodes:
        is_heading = not isinstance(node, str) and (node.tag in HEADINGS or node.find(*HEADINGS))
        if node in terms or is_heading:
            holder = parent if is_heading else None
            parent.adopt([node])
            continue
        if not holder and not _is_blank(node):
            holder = tree.add("dd", parent)
        (holder or parent).adopt([node])


def mark_entries(tree: Tree, anchored: list[Element]) -> None:
    """`anchored` are the bold elements that hold a named anchor."""
    terms = set(filter(None, map(_line_of, anchored)))
    if len(terms) < _LEAST_TERMS:
        return
    for term in terms:
        term.tag = "dt"
    for parent in filter(None, {term.parent for term in terms}):
        _add_definitions(tree, parent, terms)
