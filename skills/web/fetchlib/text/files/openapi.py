"""An OpenAPI 3 or Swagger 2 spec in JSON, written out with a section for each operation."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable, Iterator
from math import log
from typing import NamedTuple

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.records import Form
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import clean
from fetchlib.base.sections import METHODS, Section, named_section, nest
from fetchlib.errors import over_limit
from fetchlib.markdown.nest import nested
from fetchlib.markdown.write import code_block
from fetchlib.text.document import Document, Wanted, of_text, without_link_targets
from fetchlib.text.files.json_schemas import (
    UNRESOLVED,
    Object,
    Schemas,
    Shape,
    as_list,
    as_object,
    words,
)
from fetchlib.text.structure import structure_of

_CANDIDATES, _MOST_WORDS = 100, 60  # for each question
_LONG = 10_000  # characters of JSON at which a word in it tells half as much
_REQUEST_SIZE, _RESPONSE_SIZE = 5000, 2000  # characters up to which nested schemas are opened
_GROUP, _MEMBER = 2, 3  # levels of headings


class _Chapter(NamedTuple):
    heading: Section
    blocks: Iterable[str]  # made when they are read
    value: object = None  # in the JSON


def _prose(value: object, level: int) -> str:
    return nested(value, level) if isinstance(value, str) else ""


def _flag(owner: Object, name: str) -> str:
    return name if owner.get(name) is True else ""


def _heading(level: int, title: str, *names: str) -> Section:
    return named_section(level, clean(title), list(names), 0, 0)


def _servers(*owners: Object) -> list[str]:
    """Those of the first owner that has any."""
    for owner in owners:
        urls = [words(as_object(server).get("url")) for server in as_list(owner.get("servers"))]
        if urls:
            return urls
    spec = owners[-1]
    scheme = words(next(iter(as_list(spec.get("schemes"))), ""))
    address = words(spec.get("host")) + words(spec.get("basePath"))
    return [f"{scheme}://{address}" if scheme and spec.get("host") else address]


def _security(choices: object) -> str:
    def scheme(name: str, scopes: object) -> str:
        return " ".join([words(name), *map(words, as_list(scopes))])

    ways = [
        " and ".join(map(scheme, way, way.values())) for way in map(as_object, as_list(choices))
    ]
    return " or ".join(way or "none" for way in ways) if choices != [] else "none"


class _Writer:
    def __init__(self, spec: Object) -> None:
        self._spec = spec
        self._schemas = Schemas(spec)

    def _bodies(self, holder: Object) -> list[tuple[str, Shape]]:
        """Its schemas, each with the media types that share it. Swagger 2 has one, with none."""
        if "schema" in holder:
            return [("", self._schemas.shape(holder["schema"]))]
        bodies: list[tuple[str, object]] = []
        for media, content in as_object(holder.get("content")).items():
            schema = as_object(content).get("schema")
            if bodies and bodies[-1][1] == schema:
                media = f"{bodies.pop()[0]}, {media}"
            bodies.append((words(media), schema))
        return [(media, self._schemas.shape(schema)) for media, schema in bodies]

    def _message(self, label: str, holder: Object, most: int | None) -> Iterator[str]:
        """With `most` None, a schema that has a name is only named."""
        for media, shape in self._bodies(holder) or [("", self._schemas.shape(holder))]:
            facts = [shape.name and f"schema {shape.name}", media, _flag(holder, "required")]
            line = shape.line(label, *facts, description=words(holder.get("description")))
            fields = "" if most is None and shape.name else self._schemas.fields(shape, most or 0)
            yield f"{line.rstrip('.:')}:\n{fields}" if fields else line

    def _parameter(self, parameter: Object) -> str:
        shape = (self._bodies(parameter) or [("", self._schemas.shape(parameter))])[0][1]
        facts = ["required" if _is_required(parameter) else "", _flag(parameter, "deprecated")]
        facts.append(f"in {words(parameter.get('in')) or '?'}")
        description = words(parameter.get("description")) or shape.description
        line = shape.line(f"- `{words(parameter.get('name'))}`", *facts, description=description)
        return f"{line}\n{self._schemas.fields(shape, _RESPONSE_SIZE)}".strip().replace(
            "\n", "\n  "
        )

    def _required(self, parameters: list[Object], body: Object) -> str:
        names = [f"`{words(one.get('name'))}`" for one in parameters if _is_required(one)]
        for _, shape in self._bodies(body)[:1]:
            names += [
                f"{label} (body)"
                for label, schema, is_required in shape.members
                if is_required and "read-only" not in self._schemas.shape(schema).facts
            ]
            if any(label.startswith(("option", "also")) for label, _, _ in shape.members):
                names.append("what the body's chosen option requires")
        return ", ".join(names)

    def _operation(self, item: Object, operation: Object) -> Iterator[str]:
        resolved = self._schemas.resolved
        given = map(
            resolved, as_list(item.get("parameters")) + as_list(operation.get("parameters"))
        )
        by_name = {(words(p.get("name")) or id(p), words(p.get("in"))): p for p in given}
        parameters = [one for one in by_name.values() if one.get("in") != "body"]
        in_body = (one for one in by_name.values() if one.get("in") == "body")
        body = next(in_body, resolved(operation.get("requestBody")))
        facts = {
            "Status": _flag(operation, "deprecated"),
            "Required": self._required(parameters, body),
            "Id": words(operation.get("operationId")),
            "Server": _servers(operation, item, self._spec)[0],
            "Security": _security(operation.get("security", self._spec.get("security"))),
        }
        yield words(operation.get("summary") or item.get("summary"))
        yield "; ".join(f"{label}: {fact}" for label, fact in facts.items() if fact)
        yield _prose(operation.get("description") or item.get("description"), _MEMBER)
        if parameters:
            yield "\n".join(["Parameters:", *map(self._parameter, parameters)])
        if body:
            yield from self._message("Request body", body, _REQUEST_SIZE)
        for status, value in as_object(operation.get("responses")).items():
            response, most = resolved(value), _RESPONSE_SIZE if status[:1] == "2" else None
            headers = ", ".join(map(words, as_object(response.get("headers"))))
            label = f"Response {words(status)}" + (headers and f", with headers {headers}")
            if not status.startswith("x-"):
                yield from self._message(label, response, most)

    def _operations(self) -> dict[str, list[_Chapter]]:
        """By their first tag."""
        groups: dict[str, list[_Chapter]] = {}
        for holder in ("paths", "x-ms-paths", "webhooks", "x-webhooks"):
            is_hook = holder.endswith("webhooks")
            for path, value in as_object(self._spec.get(holder)).items():
                item = self._schemas.resolved(value)
                methods = {key: as_object(item[key]) for key in item if key in METHODS}
                if UNRESOLVED in item:
                    methods["any"] = {"summary": item[UNRESOLVED]}
                for method, operation in methods.items():
                    heading = _heading(_MEMBER, "")
                    terms = (clean(words(operation.get(key))) for key in ("summary", "operationId"))
                    heading.name_operation(method, f"webhook {path}" if is_hook else path, *terms)
                    tags = ["Webhooks"] if is_hook else as_list(operation.get("tags"))
                    group = groups.setdefault(words(tags[0] if tags else "") or "Operations", [])
                    group.append(_Chapter(heading, self._operation(item, operation), operation))
        return groups

    def _schema(self, name: str, schema: object) -> Iterator[str]:
        shape = self._schemas.shape(schema)
        yield shape.line(f"`{words(name)}`", description=shape.description)
        yield self._schemas.fields(shape._replace(name=""), 0)

    def sections(self) -> Iterator[_Chapter]:
        spec, components = self._spec, as_object(self._spec.get("components"))
        schemes = as_object(components.get("securitySchemes") or spec.get("securityDefinitions"))
        if schemes:
            written = code_block(json.dumps(schemes, ensure_ascii=False, indent=1), "json")
            yield _Chapter(_heading(_GROUP, "Security schemes (authentication)"), [written])
        tags = {words(tag.get("name")): tag for tag in map(as_object, as_list(spec.get("tags")))}
        for tag, operations in self._operations().items():
            description = _prose(tags.get(tag, {}).get("description"), _MEMBER)
            yield _Chapter(_heading(_GROUP, tag), [description])
            yield from operations
        schemas = as_object(components.get("schemas") or spec.get("definitions"))
        if schemas:
            yield _Chapter(_heading(_GROUP, "Schemas"), [])
        for name, schema in schemas.items():
            heading = _heading(_MEMBER, f"schema {words(name)}", name)
            yield _Chapter(heading, self._schema(name, schema), schema)


def _is_required(parameter: Object) -> bool:
    return parameter.get("required") is True or parameter.get("in") == "path"


def _written_out(spec: Object, sections: list[_Chapter], chosen: Container[Section]) -> Document:
    """Of the operations and schemas that are not chosen, only the headings."""
    info, servers = as_object(spec.get("info")), ", ".join(filter(None, _servers(spec)))
    opening = [
        f"# {words(info.get('title')) or 'API'} {words(info.get('version'))}",
        servers and f"Servers (base URL): {servers}",
        _prose(info.get("description"), 1),
    ]
    parts = [clean("\n\n".join(filter(None, opening))) + "\n\n"]
    headings, size = structure_of(parts[0], Form.HTML).sections, len(parts[0])
    for heading, blocks, _ in sections:
        line = f"{'#' * heading.level} {heading.title}"
        heading.start, heading.body, heading.end = size, size + len(line), 0
        headings.append(heading)
        blocks = blocks if heading in chosen or heading.level == _GROUP else ()
        body = without_link_targets(clean("\n\n".join(filter(None, blocks))))
        parts.append(f"{line}\n\n{body}".rstrip() + "\n\n")
        size += len(parts[-1])
        if size > MAX_PAGE:
            raise over_limit("20 MB of text, with its $refs resolved")
    headings[0].end = size
    nest(headings, size)
    document = of_text("".join(parts), Form.API)
    document.structure.sections = headings
    return document


def _likeliest(sections: list[_Chapter], question: str) -> list[Section]:
    """Those whose JSON has the question's rarest words. Writing out all would take seconds."""
    asked = re.findall(r"[^\W_]+", question.lower())[:_MOST_WORDS]
    titles = [" ".join(section.heading.terms).lower() for section in sections]
    texts = [json.dumps(section.value, ensure_ascii=False).lower() for section in sections]
    scores = [0.0] * len(sections)
    for stem in {word[: 5 if word.isascii() else 2] for word in asked}:
        for field in (titles, texts):
            holders = [index for index, text in enumerate(field) if stem in text]
            for index in holders:
                scores[index] += log(1 + len(sections) / len(holders)) / (
                    1 + len(field[index]) / _LONG
                )
    best = sorted(range(len(sections)), key=lambda index: -scores[index])[:_CANDIDATES]
    return [sections[index].heading for index in best]


def rewrite(document: Document, wanted: Wanted) -> Document | None:
    """With the sections that are named, or else those that may answer.

    None if the text is no spec, or the names are pointers into its JSON.
    """
    names, questions = wanted.names, wanted.questions
    spec = as_object(Reply.parse(document.text).value)
    if not (spec.keys() & {"openapi", "swagger"} and spec.keys() & {"paths", "webhooks"}):
        return None
    starts = {name.lstrip("#").removeprefix("/").partition("/")[0] for name in names}
    if names and starts <= spec.keys() | {""}:
        return None
    sections = list(_Writer(spec).sections())
    bare = _written_out(spec, sections, ()).structure
    named = [heading for name in names or questions for heading in bare.named(name)]
    chosen = {under for one in named for under in bare.sections_between(one.start, one.end)}
    if not (names or bare.operation_named(questions)):
        for words_of_answer in filter(None, [*questions, *wanted.expected]):
            chosen.update(_likeliest(sections, words_of_answer))
    return _written_out(spec, sections, chosen)
