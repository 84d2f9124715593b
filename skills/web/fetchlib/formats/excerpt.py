"""The first lines of an error's body, which often say what to change."""

from __future__ import annotations

import re
from collections.abc import Callable

from fetchlib.base.records import Download, Form, Request
from fetchlib.base.sanitize import one_line
from fetchlib.errors import Failure
from fetchlib.formats import plain
from fetchlib.markup.blocks.flatten import flatten
from fetchlib.markup.parse.tree import Element, parse
from fetchlib.markup.repair.visibility import Visibility

_LINES = 8
_CHARACTERS = 500
# What the usual servers and frameworks say of a missing page adds nothing to its status.
_STOCK = r"""(?ix)
    \W* (?: (?:error|response|code|http|status|message|detail|404|page|file|not|found) \W+ )*
        (?:error|response|404|found) \W*                         # Error 404: page not found
  | (?:nginx|openresty|apache) (?: /.* | \ server\ at\ .* )?     # nginx/1.24
  | cannot\ get\ /\S*
  | the\ requested\ (?:url|resource) (?:\ \S+)? \ was\ not\ found\ on\ th(?:is|e)\ server\b.*
  | error\ code\ explanation:\ .*nothing\ matches\ the\ given\ uri\.
"""
_FURNITURE = ("nav", "header", "footer", "aside")


def _is_furniture(element: Element | None) -> bool:
    while element and element.tag not in _FURNITURE:
        element = element.parent
    return element is not None


def _lines_of_page(html: str) -> list[str]:
    """Return the page's blocks from the first heading on, without menus."""
    tree = parse(html)
    blocks = [
        block
        for block in flatten(tree, Visibility(tree))[0]
        if not all(run.link for run in block.runs) and not _is_furniture(block.element)
    ]
    first = next((index for index, block in enumerate(blocks) if block.level), 0)
    return [block.text for block in blocks[first:]]


def first_lines(body: Download, masked: Callable[[str], str]) -> str:
    try:
        source = plain.read(body, Request(deadline=0))
        text = masked(source.text)
        lines = _lines_of_page(text) if source.form is Form.HTML else text.splitlines()
    except Failure:
        return ""
    shown = [one_line(line, _CHARACTERS) for line in lines if any(map(str.isalnum, line))]
    if all(re.fullmatch(_STOCK, line) for line in shown):
        return ""
    excerpt = "\n".join(shown[:_LINES])
    return excerpt if len(excerpt) <= _CHARACTERS else excerpt[:_CHARACTERS] + "…"
