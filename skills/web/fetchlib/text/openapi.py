"""An OpenAPI 3 or Swagger 2 spec in JSON, written out with a section for each operation."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.records import API
from fetchlib.base.sanitize import clean
from fetchlib.text.document import Document, of_text
from fetchlib.text.headings import METHODS, Heading, named_heading, nest
from fetchlib.text.json_schemas import Object, Schemas, Shape, as_list, as_object, words
from fetchlib.text.nesting import nested
from fetchlib.text.scan import Structure

_REQUEST_FIELDS, _RESPONSE_FIELDS = 120, 40  # up to which nested schemas are opened
_GROUP, _MEMBER = 2, 3  # levels of headings

Section = tuple[Heading, list[str]]  # with its blocks


class Reference(NamedTuple):
    document: Document
    keys: frozenset[str]  # at the top of the JSON

    def has_values(self, names: Sequence[str]) -> bool:
        """Whether these are pointers into the JSON, and not the names of sections."""
        starts = {name.lstrip("#").removeprefix("/").partition("/")[0] for name in names}
        return bool(names) and starts <= self.keys | {""}


def _prose(value: object, level: int) -> str:
    return nested(value, level) if isinstance(value, str) else ""


def _heading(level: int, title: str, *names: str) -> Heading:
    return named_heading(level, clean(title), list(names), 0, 0)


def _servers(*owners: Object) -> list[str]:
    """Those of the first owner that has any."""
    for owner in owners:
        urls = [words(as_object(server).get("url")) for server in as_list(owner.get("servers"))]
        if urls:
            return urls
    spec = owners[-1]
    scheme = words(next(iter(as_list(spec.get("schemes"))), ""))
    host = f"{scheme}://" * bool(scheme and spec.get("host")) + words(spec.get("host"))
    return [host + words(spec.get("basePath"))]


def _security(choices: object) -> str:
    def scheme(name: str, scopes: object) -> str:
        return " ".join([words(name), *map(words, as_list(scopes))])

    ways = [
        " and ".join(map(scheme, way, way.values())) for way in map(as_object, as_list(choices))
    ]
    return " or ".join(way or "none" for way in ways or ["none"] * (choices == []))


class _Writer:
    def __init__(self, spec: Object) -> None:
        self._spec = spec
        self._schemas = Schemas(spec)
        self._lists: dict[tuple[int, int], str] = {}

    def _fields(self, shape: Shape, most: int) -> str:
        key = (id(shape.members), most)
        if shape.name and shape.members:
            key = (hash(shape.name), most)
        if key not in self._lists:
            self._lists[key] = "\n".join(self._schemas.fields(shape, most))
        return self._lists[key]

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
            facts = [f"schema {shape.name}" * bool(shape.name), media]
            facts.append("required" * (holder.get("required") is True))
            line = shape.line(label, *facts, description=words(holder.get("description")))
            fields = "" if most is None and shape.name else self._fields(shape, most or 0)
            yield f"{line.rstrip('.:')}:\n{fields}" if fields else line

    def _parameter(self, parameter: Object) -> str:
        shape = (self._bodies(parameter) or [("", self._schemas.shape(parameter))])[0][1]
        facts = ["required" * _is_required(parameter), f"in {words(parameter.get('in')) or '?'}"]
        facts.append("deprecated" * (parameter.get("deprecated") is True and "schema" in parameter))
        description = words(parameter.get("description")) or shape.description
        line = shape.line(f"- `{words(parameter.get('name'))}`", *facts, description=description)
        return f"{line}\n{self._fields(shape, _RESPONSE_FIELDS)}".strip().replace("\n", "\n  ")

    def _required(self, parameters: list[Object], body: Object) -> str:
        names = [f"`{words(one.get('name'))}`" for one in parameters if _is_required(one)]
        for _, shape in self._bodies(body)[:1]:
            names += [
                f"{label} (body)"
                for label, schema, is_required in shape.members
                if is_required and "read-only" not in self._schemas.shape(schema).facts
            ]
            names += ["the body's fields as below"] * any("options" in fact for fact in shape.facts)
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
            "Deprecated": "yes" * (operation.get("deprecated") is True),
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
            yield from self._message("Request body", body, _REQUEST_FIELDS)
        for status, value in as_object(operation.get("responses")).items():
            response, most = resolved(value), _RESPONSE_FIELDS if status[:1] == "2" else None
            headers = ", ".join(map(words, as_object(response.get("headers"))))
            label = f"Response {words(status)}" + f", with headers {headers}" * bool(headers)
            yield from () if status.startswith("x-") else self._message(label, response, most)

    def _operations(self) -> dict[str, list[tuple[Heading, Object, Object]]]:
        """By their first tag."""
        groups: dict[str, list[tuple[Heading, Object, Object]]] = {}
        for holder in ("paths", "x-ms-paths", "webhooks", "x-webhooks"):
            for path, value in as_object(self._spec.get(holder)).items():
                item = self._schemas.resolved(value)
                is_hook = holder.endswith("webhooks")
                for method in (key for key in item if key in METHODS):
                    operation, heading = as_object(item[method]), _heading(_MEMBER, "")
                    terms = (clean(words(operation.get(key))) for key in ("summary", "operationId"))
                    heading.name_operation(method, "webhook " * is_hook + path, *terms)
                    tags = ["Webhooks"] if is_hook else as_list(operation.get("tags"))
                    tag = words(tags[0] if tags else "") or "Operations"
                    groups.setdefault(tag, []).append((heading, item, operation))
                if "$ref" in as_object(value) and not item.keys() & METHODS:
                    heading = _heading(_MEMBER, "")
                    missing = f"see {words(value['$ref'])}, which is not in this file"
                    heading.name_operation("any", path, missing, "")
                    groups.setdefault("Operations", []).append((heading, {}, {"summary": missing}))
        return groups

    def sections(self) -> Iterator[Section]:
        spec, components = self._spec, as_object(self._spec.get("components"))
        schemes = as_object(components.get("securitySchemes") or spec.get("securityDefinitions"))
        if schemes:
            written = json.dumps(schemes, ensure_ascii=False, indent=1)
            yield (
                _heading(_GROUP, "Security schemes (authentication)"),
                [f"```json\n{written}\n```"],
            )
        tags = {words(t.get("name")): t for t in map(as_object, as_list(spec.get("tags")))}
        for tag, operations in self._operations().items():
            yield _heading(_GROUP, tag), [_prose(tags.get(tag, {}).get("description"), _MEMBER)]
            for heading, item, operation in operations:
                yield heading, list(self._operation(item, operation))
        schemas = as_object(components.get("schemas") or spec.get("definitions"))
        if schemas:
            yield _heading(_GROUP, "Schemas"), []
        for name, schema in schemas.items():
            shape = self._schemas.shape(schema)
            fields = self._schemas.fields(shape._replace(name=""), 0)
            line = shape.line(f"`{words(name)}`", description=shape.description)
            yield _heading(_MEMBER, f"schema {words(name)}", name), [line, "\n".join(fields)]


def _is_required(parameter: Object) -> bool:
    return parameter.get("required") is True or parameter.get("in") == "path"


def _written_out(spec: Object) -> Document | None:
    info = as_object(spec.get("info"))
    title = f"# {words(info.get('title')) or 'API'} {words(info.get('version'))}"
    servers = ", ".join(filter(None, _servers(spec)))
    opening = [
        title,
        f"Servers (base URL): {servers}" * bool(servers),
        _prose(info.get("description"), 1),
    ]
    parts = [clean("\n\n".join(filter(None, opening))) + "\n\n"]
    headings, size = Structure(parts[0], marked_only=True).headings, len(parts[0])
    for heading, blocks in _Writer(spec).sections():
        line = f"{'#' * heading.level} {heading.title}"
        heading.start, heading.body = size, size + len(line)
        headings.append(heading)
        parts.append(clean("\n\n".join(filter(None, [line, *blocks]))) + "\n\n")
        size += len(parts[-1])
        if size > 2 * MAX_PAGE:
            return None
    document = of_text("".join(parts), API)
    headings[0].end = size
    nest(headings, size)
    document.structure.headings = headings
    return document


@lru_cache(maxsize=1)
def reference(text: str) -> Reference | None:
    """None for any other text, and for a spec whose references multiply it beyond reason."""
    try:
        spec = as_object(json.loads(text, strict=False))
        is_spec = spec.keys() & {"openapi", "swagger"} and spec.keys() & {"paths", "webhooks"}
        document = _written_out(spec) if is_spec else None
    except (ValueError, RecursionError):
        return None
    return Reference(document, frozenset(spec)) if document else None
