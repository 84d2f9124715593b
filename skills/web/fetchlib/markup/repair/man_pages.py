"""Turn the indented paragraphs of a converted manual page into terms and definitions.

A manual page knows only indentation, so mandoc writes most options as a short paragraph
with something indented after it.
"""

from __future__ import annotations

from fetchlib.markup.parse.tree import Element, Tree

_LONGEST_TERM = 200  # characters
_BULLETS = ("•", "·", "*", "o", "-", "+", "—", "–")


def _is_indented(element: Element) -> bool:
    return element.tag == "div" and "Bd-indent" in element.attrs.get("class", "")


def _parts(element: Element) -> list[Element | str]:
    """Its children, less white space and the line breaks that mandoc strews between blocks."""
    return [
        child
        for child in element.children
        if (child.strip() if isinstance(child, str) else child.tag != "br")
    ]


def _reads_as_term(paragraph: Element) -> bool:
    words = " ".join(paragraph.short_text().split())
    if not words or len(words) > _LONGEST_TERM:
        return False
    return words.startswith("-") or words.endswith("...") or not words.endswith((".", ":", ","))


def _starts_as_definition(indented: Element) -> bool:
    """Whether it starts with text, and not with an example, a list or further entries."""
    first = next(iter(_parts(indented)), "")
    if isinstance(first, str):
        return bool(first) and not first.lstrip().startswith("•")
    return first.tag not in ("pre", "dl") and not _is_indented(first)


def _last_definition(element: Element) -> Element | None:
    last = next(reversed(_parts(element)), "") if element.tag == "dl" else ""
    return last if not isinstance(last, str) and last.tag == "dd" else None


def _pair_indented(parent: Element) -> None:
    """An indented box defines the paragraph before it, or goes on with the last definition."""
    before: Element | None = None
    definition: Element | None = None
    moved: set[Element | str] = set()
    for node in _parts(parent):
        if isinstance(node, str):
            before = definition = None
            continue
        if not _is_indented(node):
            definition = _last_definition(node)
        elif definition:
            definition.adopt([node])
            moved.add(node)
        elif (
            before and before.tag == "p" and _starts_as_definition(node) and _reads_as_term(before)
        ):
            before.tag, node.tag = "dt", "dd"
        before = node
    parent.children = [child for child in parent.children if child not in moved]


def _split_hanging(tree: Tree, paragraph: Element) -> None:
    """The first line of a hanging paragraph is its term."""
    nodes = paragraph.children
    tags = [getattr(node, "tag", "") for node in nodes]
    if "br" not in tags or not paragraph.short_text().lstrip().startswith("-"):
        return
    cut = tags.index("br")
    paragraph.tag, paragraph.children = "dl", []
    tree.add("dt", paragraph).adopt(nodes[:cut])
    tree.add("dd", paragraph).adopt(nodes[cut + 1 :])


def _mend_false_terms(terms: list[Element]) -> None:
    """A bullet is no term: mandoc writes many lists as definitions of one."""
    for term in terms:
        pair = _parts(term.parent) if term.parent and len(term.parent.children) < 6 else []
        if len(pair) != 2 or isinstance(pair[1], str):
            continue
        if term.short_text().strip() in _BULLETS and not term.find("b", "i", "code"):
            term.children, pair[1].tag = [], "li"


def _drop_doubled_breaks(example: Element) -> None:
    """mandoc puts a <br> on a line of its own before each indented line of an example."""
    nodes: list[Element | str] = []
    follows_break = False
    for node in example.children:
        if isinstance(node, str):
            nodes.append(node.removeprefix("\n") if follows_break else node)
            follows_break = False
        else:
            last = nodes[-1] if nodes else ""
            follows_break = node.tag == "br" and isinstance(last, str) and last.endswith("\n")
            if not follows_break:
                nodes.append(node)
    example.children = nodes


def mark_mandoc_entries(tree: Tree) -> None:
    for example in tree.by_tag["pre"]:
        _drop_doubled_breaks(example)
    _mend_false_terms(tree.by_tag["dt"])
    for parent in dict.fromkeys(box.parent for box in tree.by_tag["div"] if _is_indented(box)):
        if parent:
            _pair_indented(parent)
    for paragraph in tree.by_tag["p"]:
        if "HP" in paragraph.attrs.get("class", "").split():
            _split_hanging(tree, paragraph)
