"""A server's list of files is preformatted text, but its links are what a reader comes for."""

from __future__ import annotations

from urllib.parse import unquote

from fetchlib.markup.parse.tree import Element

_CUT_SHORT = "..>"


def _file_name(link: Element) -> str:
    """The name of the file that a link leads to, if that is what the link says."""
    path = unquote(link.get("href"))
    name = path.rstrip("/").rpartition("/")[2]
    shown = link.short_text().strip()
    if shown.endswith(_CUT_SHORT) and name.startswith(shown.removesuffix(_CUT_SHORT)):
        return name + "/" if path.endswith("/") else name
    return shown if shown.rstrip("/") == name and "://" not in path else ""


def rewrite_as_lines(box: Element) -> bool:
    """If most lines of a <pre> link to a file, make it a paragraph of those lines."""
    children = box.child_elements()
    names = {link: name for link in children if link.tag == "a" and (name := _file_name(link))}
    texts = [child for child in box.children if isinstance(child, str)]
    lines = sum(text.count("\n") for text in texts) + sum(child.tag == "br" for child in children)
    if not names or 2 * len(names) + 2 < lines or len(names) > lines + 1:
        return False
    if any(sign in text for text in texts for sign in "{=(#"):
        return False  # source code whose names are links
    nodes: list[Element | str] = []
    for child in box.children:
        if isinstance(child, str):
            first, *others = child.split("\n")
            nodes.append(first)
            for line in others:
                nodes += [Element("br", {}, box), line]
        elif child.tag != "img":
            if child in names:
                child.children = [names[child]]
            nodes.append(child)
    box.tag, box.children = "p", [node for node in nodes if node]
    return True
