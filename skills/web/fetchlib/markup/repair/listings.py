"""Give code and preformatted text the elements that a reader takes them for."""

from __future__ import annotations

from itertools import islice

from fetchlib.markup.parse.tokenizer import unescape
from fetchlib.markup.parse.tree import HEADINGS, Element, Tree

_MOST_PATH_NODES = 150


def open_script(script: Element) -> None:
    """A highlighter shows the text of `<script type=syntaxhighlighter>` as a listing."""
    code = script.text().strip().removeprefix("<![CDATA[").removesuffix("]]>")
    script.tag = "pre"
    script.children = [unescape(code)]


def _heading_tag(node: Element | str, before: Element | str) -> str:
    """Return h2 for `<h2>`, or for `<span class=h2>` at the start of a line."""
    if isinstance(node, str):
        return ""
    if node.tag in HEADINGS:
        return node.tag
    starts_line = not isinstance(before, str) or before.rstrip(" ").endswith("\n")
    name = node.attrs.get("class", "")
    return name if name in HEADINGS and starts_line else ""


def split_at_headings(tree: Tree, pre: Element) -> None:
    """An older RFC is one <pre> a page, with its headings inside. Make it headings and <pre>s."""
    nodes = pre.children
    tags = [_heading_tag(node, before) for node, before in zip(nodes, ["\n", *nodes])]
    if not any(tags):
        return
    pre.tag, pre.children = "div", []
    part = tree.add("pre", pre)
    for node, tag in zip(nodes, tags):
        if isinstance(node, str) and part.tag != "pre" and node.count("\n") < 2 and node.isspace():
            part.children.append(" ")  # a long heading goes on in the next line
            continue
        is_next_section = tag and not isinstance(node, str) and node.find("a")
        if part.tag != (tag or "pre") or is_next_section:
            part = tree.add(tag or "pre", pre)
        if tag and not isinstance(node, str):
            node.tag = "span"
        part.adopt([node])


def join_path(row: Element) -> None:
    """An endpoint may be drawn as a row of boxes: "/", "v1", "/", "{id}". Make it one line."""
    nodes = list(islice(row.walk(lambda inner: inner.tag == "svg"), _MOST_PATH_NODES))
    if len(nodes) == _MOST_PATH_NODES:
        return
    if any(not isinstance(node, str) and node.tag not in ("div", "span") for node in nodes):
        return
    text = "".join(node.strip() for node in nodes if isinstance(node, str))
    if text.startswith(("/", "http")) and " " not in text:
        row.children = [text]
