"""A page that has been read, and the step from its source to its document."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from fetchlib import hints
from fetchlib.base import jobs
from fetchlib.base.records import Form, Request, Source
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.markdown.inline import Link
from fetchlib.text.document import Document, from_source

# A page with the usual parts. Converting it loads the modules, weights and patterns that they need.
_SAMPLE = """<title>A page | A site</title><meta name="author" content="A Writer">
<style>/**/ .a{display:none} .b{display:block}</style><script></script><link rel="stylesheet">
<nav><a href="/a">Home</a> <a href="/a.pdf">2</a><svg></svg></nav><p class="a">Hidden</p>
<p style="font-size:9px;left:-1px;height:0"><a href="a.pdf">a.pdf</a><sup>1</sup></p>
<main><h1>A page</h1><p class="author">By A. Writer, updated May 2, 2026
<p>It has <b>a sentence</b> &eacute;&#8217; <a href="b">a link</a> and $5 * ~2_a,
from <time datetime="2026-01-02">2 May</time>. <img src="a.png" alt="A picture">
<i class="icon-check"></i><h2 id="p1">A part 1.2</h2><button role="tab">One</button>
<button role="tab">Two</button><select><option>A</select><ul><li><code>An item</code></ul>
<pre class="c"><span class="k">A line</span> of code</pre>
<table><tr><th>A<th>B<tr><td>1<td>2</table></main>"""

Converter = Callable[[Source, Request], Document]
# Set while workers.py has processes. It takes a task and a deadline.
convert_elsewhere: Callable[[Task, float], Document | None] | None = None


class Task(NamedTuple):
    """The arguments of `extract`."""

    html: str
    url: str
    full: bool = False
    links: bool = True
    with_rest: bool = False
    with_links: bool = False


class Page(NamedTuple):
    url: Url
    source: Source
    document: Document
    setbacks: tuple[str, ...] = ()  # why each earlier way did not serve

    @property
    def notes(self) -> list[str]:
        return [*hints.on_move(self.url, self.source), *self.source.notes, *self.document.notes]

    def with_note(self, note: str) -> Page:
        return self._replace(source=self.source._replace(notes=(*self.source.notes, note)))

    def without_source_text(self) -> Page:
        return self._replace(source=self.source._replace(text=""))


def convert(source: Source, request: Request) -> Document:
    document = _converted(source, request)
    if request.with_links and source.frames:
        frames = [Link(address, "Frame") for address in source.frames]
        return document._replace(links=[*frames, *document.links])
    return document


def _converted(source: Source, request: Request) -> Document:
    if source.form != Form.HTML or request.raw:
        return from_source(source, request)
    shape = (request.full, request.links, request.with_rest, request.with_links)
    task = Task(source.text, source.final_url, *shape)
    if convert_elsewhere and (document := convert_elsewhere(task, request.deadline)):
        return document
    with jobs.turn(request.deadline):
        return extracted(task)


def extracted(task: Task) -> Document:
    from fetchlib.extract import extract

    return jobs.freeing_memory(lambda: extract(**task._asdict()))


def warm_up() -> None:
    from fetchlib.extract import linked_sheets

    import_module("fetchlib.backends.api_explorer")
    import_module("fetchlib.formats.charset")
    if not convert_elsewhere:
        document = extracted(Task(_SAMPLE, "https://example.org/"))
        _ = document.structure.sections
        linked_sheets.has_rival_prices(document.text, _SAMPLE)
