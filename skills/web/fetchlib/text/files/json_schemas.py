"""The fields that a JSON Schema describes, as a nested list, with `$ref` and `allOf` resolved."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from fetchlib.text.files.pointers import keys_of

Object = dict[str, Any]
_DEEPEST, _MOST_HOPS, _MOST_ROWS, _LONGEST_ASIDE = 10, 20, 3000, 160
_NAME, UNRESOLVED = "\0name", "\0unresolved"  # keys of ours, which no cleaned text holds
_VALUES = "default const minimum maximum minLength maxLength minItems maxItems pattern".split()
_FLAGS = {"nullable": "nullable", "deprecated": "deprecated", "readOnly": "read-only"}


def as_object(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def words(value: object) -> str:
    """A string on one line. Any other value is nothing."""
    return " ".join(value.split()) if isinstance(value, str) else ""


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class Shape(NamedTuple):
    kind: str  # such as "array of string"
    facts: list[str]
    description: str
    members: list[tuple[str, object, bool]]  # a field's name and schema, and whether it is required
    name: str  # of the schema that has those members, if it has a name

    def line(self, label: str, *first: str, description: str = "") -> str:
        facts = ", ".join(filter(None, dict.fromkeys([self.kind, *first, *self.facts])))
        return label + (facts and f" ({facts})") + (description and f": {description}")


class _Row(NamedTuple):
    place: tuple[int, ...]  # sorts as the list does
    line: str
    shape: Shape
    above: tuple[str, ...]  # the named schemas on the way here
    depth: int  # an alternative is no deeper than what it is one of


class Schemas:
    def __init__(self, spec: Object) -> None:
        self._spec = spec
        self._resolved: dict[int, Object] = {}
        self._shapes: dict[int, Shape] = {}
        self._seen: list[object] = []  # kept alive, since the tables go by identity

    def _target(self, reference: str) -> object:
        value: object = self._spec if reference.startswith("#/") else None
        for key in keys_of(unquote(reference)):
            items = {str(index): item for index, item in enumerate(as_list(value))}
            value = (as_object(value) or items).get(key)
        return value

    def resolved(self, value: object, hops: int = 0) -> Object:
        """With what its `$ref` and `allOf` add. Its own keys win."""
        own = as_object(value)
        if "$ref" not in own and "allOf" not in own:
            return own
        if id(own) not in self._resolved:
            self._seen.append(own)
            self._resolved[id(own)] = {}  # what a cycle finds
            self._resolved[id(own)] = self._merged(own, hops + 1)
        return self._resolved[id(own)]

    def _merged(self, own: Object, hops: int) -> Object:
        reference, parts = words(own.get("$ref")), as_list(own.get("allOf"))
        target = self._target(reference)
        merged: Object = {}
        if hops > _MOST_HOPS:
            return {UNRESOLVED: "nested too deeply to follow"}
        if reference and target is None:
            merged[UNRESOLVED] = f"see {reference}, which is not in this file"
        rest = {key: value for key, value in own.items() if key not in ("$ref", "allOf")}
        parts = [self.resolved(part, hops) for part in (target, *parts, rest)]
        properties: Object = {}
        for part in parts:
            for name, field in as_object(part.get("properties")).items():
                properties[name] = (
                    {"allOf": [properties[name], field]} if name in properties else field
                )
            merged |= part
        required = (words(name) for part in parts for name in as_list(part.get("required")))
        if not isinstance(merged.get("required"), bool):  # as a parameter has it
            merged["required"] = list(dict.fromkeys(required))
        merged["properties"] = properties
        choices = [{key: p[key]} for p in parts for key in ("oneOf", "anyOf") if key in p]
        if len(choices) > 1:
            merged |= {"oneOf": None, "anyOf": None, "\0choices": choices}
        if sum(bool(part.get("properties")) for part in parts) > 1:
            merged.pop(_NAME, None)  # it is more than the schema of that name
        if target is not None and keys_of(reference)[-2:-1] in (["schemas"], ["definitions"]):
            merged[_NAME] = merged.get(_NAME) if "properties" in own else keys_of(reference)[-1]
        return merged

    def shape(self, value: object, hops: int = 0) -> Shape:
        if id(value) not in self._shapes:
            self._seen.append(value)
            schema = self.resolved(value)
            self._shapes[id(value)] = Shape("", [], "", [], words(schema.get(_NAME)))  # for a cycle
            if hops < _MOST_HOPS:
                self._shapes[id(value)] = self._shape(schema, hops + 1)
        return self._shapes[id(value)]

    def _shape(self, schema: Object, hops: int) -> Shape:
        types = as_list(schema.get("type")) or [schema.get("type")]
        kind = " or ".join(filter(None, map(words, types)))
        facts = [words(schema.get(UNRESOLVED)), words(schema.get("format"))]
        facts += [word for key, word in _FLAGS.items() if schema.get(key) is True]
        facts += [f"{key} {_literal(schema[key])}" for key in _VALUES if key in schema]
        if as_list(schema.get("enum")):
            facts.append("one of " + " | ".join(map(_literal, schema["enum"])))
        required = dict.fromkeys(map(words, as_list(schema.get("required"))))
        fields = as_object(schema.get("properties"))
        members = [
            (f"`{words(key)}`", fields.get(key), key in required) for key in fields | required
        ]
        name, description = words(schema.get(_NAME)), words(schema.get("description"))
        if as_object(schema.get("additionalProperties")):
            members.append(("any other key", schema["additionalProperties"], False))
        members += [("also", choice, False) for choice in schema.get("\0choices", ())]
        options = as_list(schema.get("oneOf")) or as_list(schema.get("anyOf"))
        inner = [self.shape(option, hops) for option in options]
        kinds = " or ".join(dict.fromkeys(one.kind or kind or "any" for one in inner))[:200]
        real = [one for one in inner if one.kind != "null"]
        are_plain = len(real) == 1 or not any(one.members or one.facts for one in real)
        if schema.get("items") and not members:
            inner = [self.shape(schema["items"], hops)]
            kind = (kind or "array").replace("array", f"array of {inner[0].kind or 'any'}"[:200])
        elif inner and not members and are_plain:
            kind = kinds
        elif inner:
            kind = kind or ("" if members else kinds)
            members += [(f"option {n}", option, False) for n, option in enumerate(options, 1)]
            facts.append("one of its options" if schema.get("oneOf") else "any of its options")
            inner = []
        for one in inner:
            facts, description = facts + one.facts, description or one.description
            members, name = (one.members, one.name or name) if one.members else (members, name)
        kind = kind or ("object" if members else "")
        return Shape(kind, list(dict.fromkeys(filter(None, facts))), description, members, name)

    def _rows(self, row: _Row, above: tuple[str, ...]) -> Iterator[_Row]:
        for index, (label, schema, is_required) in enumerate(row.shape.members):
            shape, is_field = self.shape(schema), label.startswith("`")
            description = shape.description
            if len(above) > 1 and len(description) > _LONGEST_ASIDE:
                description = description[:_LONGEST_ASIDE] + "…"
            label = f"- {label}" if is_field else f"- {label} {shape.name}".rstrip()
            line = shape.line(label, "required" if is_required else "", description=description)
            yield _Row((*row.place, index), line, shape, above, row.depth + is_field)

    def fields(self, top: Shape, room: int) -> str:
        """Its own fields and all that are written in place; other schemas while there is room.

        The upper levels come first. A field that is left closed names the schema that has it.
        """
        rows = [_Row((), "", top, (), 0)]
        for index, row in enumerate(rows):
            name = row.shape.name
            above = (*row.above, name) if name else row.above
            is_own = (not above or (row.depth == 0 and len(row.place) < 3)) and index < _MOST_ROWS
            may_open = name not in row.above and len(row.place) < _DEEPEST and (is_own or room > 0)
            members = list(self._rows(row, above)) if may_open else []
            size = sum(len(member.line) for member in members)
            if members and (is_own or size <= room):
                rows += members
                room -= size
            elif row.shape.members:
                where = (
                    f"schema {name}" if name else f"fields in schema {above[-1]}" if above else ""
                )
                rows[index] = row._replace(line=f"{row.line} [{where or 'fields not shown'}]")
        return "\n".join("  " * (len(row.place) - 1) + row.line for row in sorted(rows)[1:])
