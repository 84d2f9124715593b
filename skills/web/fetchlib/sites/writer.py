"""The Markdown that a reader gives: a title, a line of facts, then sections or posts."""

from __future__ import annotations

from collections.abc import Mapping

from fetchlib.base.records import Form, Source
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import clean, one_line
from fetchlib.markdown.nest import nested
from fetchlib.markdown.write import POST_LEVEL, heading, post_heading
from fetchlib.sites.api import wrong_shape

UNKNOWN_AUTHOR = "unknown"
_LONGEST_FACT = 2000  # characters


def figure(field: Reply) -> str:
    """Return the number as text, or "" where it is missing, which is not the same as 0."""
    return "" if field.number is None else str(field.number)


class SiteWriter:
    def __init__(self, title: str) -> None:
        self.title = one_line(title)
        if not self.title:
            raise wrong_shape()
        self.notes: list[str] = []
        self._blocks = [f"# {self.title}"]
        self._next_line = 2
        self._anchor_lines: list[tuple[str, int]] = []

    def add(self, block: str) -> None:
        """Add Markdown that is ours, or has been nested already."""
        if block:
            self._blocks.append(clean(block))
            self._next_line += self._blocks[-1].count("\n") + 2

    def facts(self, facts: Mapping[str, str]) -> None:
        values = {name: one_line(value, _LONGEST_FACT) for name, value in facts.items()}
        self.add("; ".join(f"{name}: {value}" for name, value in values.items() if value))

    def section(self, title: str, body: str, anchor: str = "") -> None:
        """Add a part that is no post, such as a file. Whatever its body holds stays inside it."""
        self._start(heading(POST_LEVEL, one_line(title, _LONGEST_FACT)), anchor)
        self.add(nested(body, POST_LEVEL))

    def post(self, line: str, markdown: str, anchor: str = "") -> None:
        """Add a post that its author wrote in Markdown. `line` comes from `post_line`."""
        self._start(post_heading(line, POST_LEVEL), anchor)
        self.add(nested(markdown, POST_LEVEL))

    def html_post(
        self, line: str, html: str, base: str, anchor: str = "", level: int = POST_LEVEL
    ) -> None:
        from fetchlib.markup.fragment import markdown_of

        self._start(post_heading(line, level), anchor)
        self.add(nested(markdown_of(html, base), level, is_ours=True))

    def _start(self, heading_line: str, anchor: str) -> None:
        if anchor:
            self._anchor_lines.append((anchor, self._next_line))
        self.add(heading_line)

    def note_cut(self, what: str, shown: int, stated: int | None, has_more: bool = False) -> None:
        if stated is not None and stated > shown:
            self.notes.append(f"only {shown:,} of {stated:,} {what} are here")
        elif has_more:
            self.notes.append(f"only the first {shown:,} {what} are here")

    def source(self, address: str = "", author: str = "", published: str = "") -> Source:
        return Source(
            Form.TEXT,
            "\n\n".join(self._blocks),
            final_url=address,
            title=self.title,
            author=one_line(author),
            published=published,
            notes=tuple(self.notes),
            anchor_lines=tuple(self._anchor_lines),
        )
