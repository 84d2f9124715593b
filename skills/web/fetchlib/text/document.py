"""A page as Markdown, whatever it was made from."""

from __future__ import annotations

import re
from functools import cached_property

from fetchlib.base.records import DATA, HTML, Source
from fetchlib.base.sanitize import clean, one_line
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.text.scan import Structure, without_links


class Document:
    def __init__(self, text: str, form: str, title: str = "", author: str = "", published: str = "") -> None:
        self.text = text
        self.form = form
        self.title = title
        self.author = author
        self.published = published
        self.anchors: dict[str, int] = {}
        self.omitted_size = 0  # of the visible text that was left out, where that is much
        self.full_text = ""
        self.left_out: list[tuple[int, int]] = []  # ranges of full_text

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.text, is_prose=self.form != DATA, marked_only=self.form == HTML)


def _without_link_targets(structure: Structure) -> str:
    text, parts, position = structure.text, [], 0
    for fence in structure.fences:
        parts += [without_links(text[position : fence.start]), text[fence.start : fence.end]]
        position = fence.end
    return "".join(parts) + without_links(text[position:])


def from_text(source: Source, links: bool = True) -> Document:
    """Markdown, prose and data pass through, and so does HTML under --raw."""
    form = DATA if source.form == HTML else source.form
    text = clean(source.text)
    if not text.strip():
        raise Failure(UNREADABLE, "the page is empty", "Try another source.")
    if not links and form != DATA:
        text = _without_link_targets(Structure(text))
    title = source.title
    if not title and form != DATA:
        stated = re.match(r"""(?:---\n(?:.*\n){0,20}?title: *["']?(.*?)["']?\n|\s*# (.*))""", text[:2000])
        title = one_line(without_links(stated[1] or stated[2] or "")) if stated else ""
    return Document(text, form, title, source.author, source.published)
