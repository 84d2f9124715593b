"""An OpenAPI 3 or Swagger 2 spec in JSON, written out with a section for each operation and schema.

Writing out all of a large spec takes seconds. So every section gets its heading, but only those
that were named, or that may answer a question, get their text.
"""

from __future__ import annotations

import json
from collections.abc import Container, Iterable, Iterator
from itertools import zip_longest

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.records import Form
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import clean
from fetchlib.base.sections import Section, named_section, nest
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import over_limit
from fetchlib.markdown.write import code_block, code_span
from fetchlib.output.openapi.keywords import Object, as_list, as_object, line, literal, words
from fetchlib.output.openapi.operations import LEVEL, METHODS, OperationWriter, prose, servers
from fetchlib.output.openapi.references import NOTE
from fetchlib.output.openapi.schemas import Schemas
from fetchlib.text.document import Document, Wanted, of_text
from fetchlib.text.names import words_of
from fetchlib.text.structure import structure_of

_CANDIDATES = 100  # sections that are written out for each question
_GROUP_LEVEL = LEVEL - 1  # of a tag's heading


class _Chapter(NamedTuple):
    heading: Section
    blocks: Iterable[str]  # made when they are read
    value: object = None  # in the JSON


def _heading(level: int, title: str, *names: str) -> Section:
    return named_section(level, clean(title), list(names), 0, 0)


def _by_tag(spec: Object, writer: OperationWriter, asked: set[str]) -> dict[str, list[_Chapter]]:
    """An operation stands under the tag that was asked for, or else under its first."""
    groups: dict[str, list[_Chapter]] = {}
    for holder in ("paths", "x-ms-paths", "webhooks", "x-webhooks"):
        is_hook = holder.endswith("webhooks")
        for path, value in as_object(spec.get(holder)).items():
            item = writer.schemas.resolved(value)
            methods = {key: as_object(item[key]) for key in item if key in METHODS}
            if NOTE in item:  # it is in another file
                methods["any"] = {}
            for method, operation in methods.items():
                heading = _heading(LEVEL, "")
                terms = (clean(words(operation.get(key))) for key in ("summary", "operationId"))
                heading.name_operation(method, f"webhook {path}" if is_hook else path, *terms)
                tags = ["Webhooks"] if is_hook else []
                tags += filter(None, map(words, as_list(operation.get("tags"))))
                tag = min(tags, key=lambda tag: words_of(tag) not in asked, default="Operations")
                blocks = writer.blocks(item, operation, is_sent_to_us=is_hook)
                groups.setdefault(tag, []).append(_Chapter(heading, blocks, operation))
    return groups


def _schema(schemas: Schemas, name: str) -> Iterator[str]:
    shape = schemas.shape(schemas.schemas[name])
    yield line(code_span(name), [shape.kind, *shape.facts], shape.description)
    yield schemas.fields(shape._replace(name=""), 0)


def _chapters(spec: Object, asked: set[str]) -> Iterator[_Chapter]:
    writer = OperationWriter(spec)
    if servers(spec):
        listed = "\n".join(f"- {server}" for server in servers(spec))
        yield _Chapter(_heading(_GROUP_LEVEL, "Servers (base URL)"), [listed])
    if writer.security_schemes:
        written = json.dumps(writer.security_schemes, ensure_ascii=False, indent=1)
        heading = _heading(_GROUP_LEVEL, "Security schemes (authentication)", "Security schemes")
        yield _Chapter(heading, [code_block(written, "json")])
    tags = {words(tag.get("name")): tag for tag in map(as_object, as_list(spec.get("tags")))}
    for tag, operations in _by_tag(spec, writer, asked).items():
        yield _Chapter(_heading(_GROUP_LEVEL, tag), [prose(tags.get(tag, {}).get("description"))])
        yield from operations
    if writer.schemas.schemas:
        yield _Chapter(_heading(_GROUP_LEVEL, "Schemas"), [])
    for name, schema in writer.schemas.schemas.items():
        heading = _heading(LEVEL, f"schema {words(name)}", name)
        yield _Chapter(heading, _schema(writer.schemas, name), schema)


def _written_out(spec: Object, chapters: list[_Chapter], chosen: Container[Section]) -> Document:
    """Of the operations and schemas that are not chosen, only the headings are written."""
    info = as_object(spec.get("info"))
    title = f"# {words(info.get('title')) or 'API'} {words(info.get('version'))}"
    parts = [clean(f"{title}\n\n{prose(info.get('description'), 1)}").rstrip() + "\n\n"]
    headings, size = structure_of(parts[0], Form.HTML).sections, len(parts[0])
    for heading, blocks, _ in chapters:
        first_line = f"{'#' * heading.level} {heading.title}"
        heading.start, heading.body, heading.end = size, size + len(first_line), 0
        headings.append(heading)
        is_written = heading in chosen or heading.level == _GROUP_LEVEL
        body = clean("\n\n".join(filter(None, blocks))) if is_written else ""
        parts.append(f"{first_line}\n\n{body}".rstrip() + "\n\n")
        size += len(parts[-1])
        if size > MAX_PAGE:
            raise over_limit("20 MB of text, with its $refs resolved")
    headings[0].end = size
    nest(headings, size)
    document = of_text("".join(parts), Form.API)
    document.structure.sections = headings
    return document


def _likely_answers(chapters: list[_Chapter], wanted: Wanted) -> Iterator[Section]:
    from fetchlib.find.relevance import Candidate, scores

    candidates = [Candidate(" ".join(one.heading.terms), literal(one.value)) for one in chapters]
    for question, expected in zip_longest(wanted.questions, wanted.expected, fillvalue=""):
        scored = zip(scores(candidates, question, expected), chapters)
        best = sorted(scored, key=lambda pair: -pair[0])[:_CANDIDATES]
        yield from (chapter.heading for _, chapter in best)


def rewrite(document: Document, wanted: Wanted) -> Document | None:
    """Return None if the text is no spec, or if the names are pointers into its JSON."""
    names, questions = wanted.names, wanted.questions
    spec = as_object(Reply.parse(document.text).value)
    if not (spec.keys() & {"openapi", "swagger"} and spec.keys() & {"paths", "webhooks"}):
        return None
    starts = {name.lstrip("#").removeprefix("/").partition("/")[0] for name in names}
    if names and starts <= spec.keys() | {""}:
        return None
    chapters = list(_chapters(spec, set(map(words_of, names))))
    bare = _written_out(spec, chapters, ()).structure
    named = [heading for name in names or questions for heading in bare.named(name)]
    chosen = {under for one in named for under in bare.sections_between(one.start, one.end)}
    if questions and not (names or (named and bare.operation_named(questions))):
        chosen.update(_likely_answers(chapters, wanted))
    return _written_out(spec, chapters, chosen)
