"""A page as Markdown, whatever it was made from."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from fetchlib.base.records import Form, Request, Source
from fetchlib.base.sanitize import clean, one_line, with_own_lines
from fetchlib.base.typed import Any, NamedTuple
from fetchlib.base.urls import joined
from fetchlib.errors import ELSEWHERE, UNREADABLE, Failure
from fetchlib.markdown.inline import Link, links_in, without_links
from fetchlib.text.structure import Structure, structure_of

_STATED_TITLE = r"""(?x)
    ---\n (?:.*\n){0,20}? title:\ * ["']? (.*?) ["']? \n      # in the front matter
  | \s* \#\ (.*)                                               # a heading that opens the text
"""


class Document(NamedTuple):
    text: str
    form: Form
    structure: Structure
    title: str = ""
    author: str = ""
    published: str = ""
    anchors: Mapping[str, int] = {}
    omitted_size: int = 0  # of the visible text that was left out, where that is much
    full_text: str = ""  # all visible text, if the rest was asked for and there is any
    left_out: Sequence[tuple[int, int]] = ()  # ranges of full_text
    links: Sequence[Link] = ()  # every link, menus too, if they were asked for
    next_page: str = ""
    notes: Sequence[str] = ()  # in our words: how the text is partial or doubtful
    is_file: bool = False  # the text is a file's own, so its lines have numbers
    omitted: str = ""  # in our words: what was left out, where that may matter


class Wanted(NamedTuple):
    """What it takes to write data out for a reader; see output/rewritings.py."""

    url: str = ""
    request: Request = Request(0)
    names: Sequence[str] = ()  # of --section
    questions: Sequence[str] = ()
    expected: Sequence[str] = ()  # for each question, the words that its answer may use


def of_text(text: str, form: Form, title: str = "") -> Document:
    return Document(text, Form(form), structure_of(text, form), title)


def without_link_targets(text: str) -> str:
    parts, position = [], 0
    for fence in structure_of(text).fences:
        parts += [without_links(text[position : fence.start]), text[fence.start : fence.end]]
        position = fence.end
    return "".join(parts) + without_links(text[position:])


def stated_title(text: str) -> str:
    match = re.match(_STATED_TITLE, text[:2000])
    return one_line(without_links(match[1] or match[2] or "")) if match else ""


def _web_links(text: str, base: str) -> list[Link]:
    links = [link._replace(url=joined(base, link.url)) for link in links_in(text)]
    return [link for link in links if link.url.startswith(("http://", "https://"))]


def _anchors(source: Source, text: str) -> dict[str, int]:
    """Turn a source's anchors into offsets. It gives lines, which stay when link targets go."""
    if not source.anchor_lines:
        return {}
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    return {name: starts[line] for name, line in source.anchor_lines if line < len(starts)}


def from_source(source: Source, request: Request) -> Document:
    """Markdown, prose and data pass through, and so does HTML under --raw."""
    form = Form.DATA if source.form == Form.HTML else source.form
    has_line_numbers = source.is_file and form != Form.TABLE  # whose rows may end with a bare CR
    text = clean(with_own_lines(source.text) if has_line_numbers else source.text)
    if not text.strip():
        raise Failure(UNREADABLE, "the page is empty", ELSEWHERE)
    links = _web_links(text, source.final_url) if request.with_links else []
    title = source.title
    if form in (Form.TEXT, Form.PAGED):
        title = title or stated_title(text)
        if not request.links:
            text = without_link_targets(text)
    document = of_text(text, form, title)._replace(anchors=_anchors(source, text))
    return document._replace(
        author=source.author,
        published=source.published,
        links=links,
        next_page=source.next_page,
        is_file=source.is_file,
    )


def to_data(document: Document) -> dict[str, Any]:
    """Return it as JSON values, for the cache. Its structure follows from the text."""
    return document._replace(structure=None, form=str(document.form))._asdict()  # type: ignore[arg-type]


def _has_document_fields(data: dict[str, Any]) -> bool:
    blank = to_data(of_text("", Form.TEXT))
    if data.keys() != blank.keys():
        return False
    types = {name: list if type(value) is tuple else type(value) for name, value in blank.items()}
    return all(value is None or type(data[name]) is types[name] for name, value in blank.items())


def from_data(data: object) -> Document | None:
    """None for anything that is no document of this build."""
    if not isinstance(data, dict) or not _has_document_fields(data):
        return None
    with suppress(TypeError, ValueError):
        return Document(**data)._replace(
            form=Form(data["form"]),
            structure=of_text(data["text"], data["form"]).structure,
            left_out=[(start, end) for start, end in data["left_out"]],
            links=[Link(*link) for link in data["links"]],
        )
    return None
