"""The fields that a JSON Schema describes, as a nested list.

`Schemas.shape` reads one level of a schema, and `Schemas.fields` opens level after level:

    - `tags` (array of string, required, maxItems 5, each (maxLength 9)): What to file it under.
    - `owner` (object) [schema User]

A field that stays closed, such as `owner`, names the section that has its fields.
"""

from __future__ import annotations

from math import inf

from fetchlib.base.typed import NamedTuple
from fetchlib.markdown.write import code_span
from fetchlib.output.openapi import references
from fetchlib.output.openapi.keywords import (
    Object,
    as_list,
    as_object,
    facts_of,
    joined,
    line,
    literal,
    words,
)
from fetchlib.output.openapi.references import ALSO, CHOICES, NAME, NOTE

_DEEPEST = 12  # levels of the list
_MOST_ROWS = 3000
_LONGEST_KIND = 200  # characters
_LONGEST_ASIDE = 160  # characters of a description, in a schema that another one refers to
_OVERDRAFT = 12_000  # characters beyond the budget, for what a request cannot do without
_UNDESCRIBED = "[long description]"
_NOT_FACTS = {NAME, NOTE, ALSO, *CHOICES, "type", "title", "description", "properties"}
_PLAIN = {"type", "format", "nullable", "description", "enum", "maxLength"}  # these recur often


class Member(NamedTuple):
    label: str  # a field's name in backticks, or such as "option 2"
    schema: object
    is_required: bool = False
    is_option: bool = False
    condition: str = ""  # what selects an option


class Shape(NamedTuple):
    kind: str  # such as "array of string"
    facts: list[str]
    description: str
    members: list[Member]
    name: str  # of the schema that has those members, if it has a name


class _Row(NamedTuple):
    place: tuple[int, ...]  # sorts as the list does
    text: str
    shape: Shape
    above: tuple[Shape, ...]
    is_needed: bool  # in a request, it and all above it are required or are options


class Schemas(references.References):
    def __init__(self, spec: Object) -> None:
        super().__init__(spec)
        self._shapes: dict[object, Shape] = {}  # by the id() of a resolved schema, or its text

    def shape(self, value: object, hops: int = 0) -> Shape:
        schema = {NOTE: "not allowed"} if value is False else self.resolved(value)
        key = str(schema) if schema.keys() <= _PLAIN else id(schema)
        if key not in self._shapes:
            name = words(schema.get(NAME))
            unopened = Shape(f"schema {name}" if name else "", ["nested further"], "", [], name)
            if hops > references.MOST_HOPS:
                return unopened
            self._kept.append(schema)
            self._shapes[key] = unopened  # what a cycle finds
            self._shapes[key] = self._shape(schema, hops + 1)
        return self._shapes[key]

    def _shape(self, schema: Object, hops: int) -> Shape:
        rest = dict(schema)  # each step takes out what it prints; all that is left is a fact
        members = _take_fields(rest)
        items = rest.pop("items") if as_object(rest.get("items")) else None
        further = list(schema.get(ALSO, ()))
        if all(map(schema.get, CHOICES)):
            further.append({"anyOf": schema["anyOf"]})
        field = references.discriminator_of(schema)
        facts = [words(schema.get(NOTE)), field and f"discriminator {code_span(field)}"]
        facts += facts_of(rest, {*_NOT_FACTS, "discriminator"} if field else _NOT_FACTS)
        for one in further:
            if one.keys() & CHOICES:
                members.append(Member("also", one, is_option=True))
            else:
                facts += [f"also {fact}" for fact in facts_of(one)]
        kind = " or ".join(filter(None, map(words, references.types_of(schema.get("type")))))
        description = words(schema.get("description") or schema.get("title"))
        shape = Shape(
            kind, list(filter(None, facts)), description, members, words(schema.get(NAME))
        )
        if items:
            shape = _with_items(shape, items, self.shape(items, hops))
        shape = self._with_options(shape, schema, hops)
        if shape.kind and len(shape.kind) <= _LONGEST_KIND:
            return shape
        return shape._replace(kind="object" if shape.members else "")

    def _with_options(self, shape: Shape, schema: Object, hops: int) -> Shape:
        """Options that differ only in type become one kind, such as `string or null`."""
        options = as_list(schema.get("oneOf")) or as_list(schema.get("anyOf"))
        if not options:
            return shape
        inner = [self.shape(option, hops) for option in options]
        kinds = " or ".join(dict.fromkeys(one.kind or shape.kind or "any" for one in inner))
        real = [one for one in inner if one.kind != "null"]
        telling = [one for one in real if one.members or one.facts or one.description]
        if not (shape.members or "discriminator" in schema) and (len(real) == 1 or not telling):
            for one in telling:
                shape = _taken_over(shape, one, options[inner.index(one)], one.facts)
            return shape._replace(kind=kinds)
        members = list(shape.members)
        for number, option in enumerate(options, 1):
            condition = self.chosen_by(schema, option, self.resolved(option))
            members.append(Member(f"option {number}", option, is_option=True, condition=condition))
        facts = ["one of its options" if schema.get("oneOf") else "any of its options"]
        conditions = " ".join(member.condition for member in members)
        unmatched = {
            k: to for k, to in self.mapping(schema).items() if literal(k) not in conditions
        }
        facts += facts_of({"mapping": unmatched} if unmatched else {})
        kind = shape.kind or ("" if shape.members else kinds)
        return shape._replace(kind=kind, facts=shape.facts + facts, members=members)

    def _rows_under(self, row: _Row, room: float) -> list[_Row]:
        """Return a row for each of its members, or none if they exceed `room` characters."""
        rows, above = [], (*row.above, row.shape)
        names = [one.name for one in above if one.name]
        for index, member in enumerate(row.shape.members):
            shape = self.shape(member.schema)
            is_needed = row.is_needed and (member.is_required or member.is_option)
            description = shape.description
            if len(names) > 1 and len(description) > _LONGEST_ASIDE and not is_needed:
                description = _UNDESCRIBED  # since a part of it might mislead
            label = f"- {member.label} {shape.name if member.is_option else ''}".rstrip()
            facts = [shape.kind, "required" if member.is_required else "", member.condition]
            text = line(label, facts + shape.facts, description)
            room -= len(text)
            if room < 0:
                return []
            rows.append(_Row((*row.place, index), text, shape, above, is_needed))
        return rows

    def fields(self, top: Shape, budget: int, is_request: bool = False) -> str:
        """List its fields, and all that are written in place, since they have no other section.

        Named schemas are opened too, the upper levels first, for up to `budget` characters.
        """
        rows = [_Row((), "", top, (), is_request)]
        for index, row in enumerate(rows):  # which grows
            if not row.shape.members:
                continue
            names = [one.name for one in (*row.above, row.shape) if one.name]
            is_in_place = not names or not row.above
            allowed = budget + _OVERDRAFT if row.is_needed else budget
            is_cycle = row.shape.name in names[:-1] or any(
                one.members is row.shape.members for one in row.above
            )
            may_open = not is_cycle and len(row.place) < _DEEPEST and len(rows) < _MOST_ROWS
            if may_open and (under := self._rows_under(row, inf if is_in_place else allowed)):
                rows += under
                budget -= sum(len(one.text) for one in under)
                if not (names and any(one.text.endswith(_UNDESCRIBED) for one in under)):
                    continue
                where = f"long descriptions in schema {names[-1]}"
            elif row.shape.name:
                where = f"schema {row.shape.name}"
            else:
                where = f"fields in schema {names[-1]}" if names else "fields not shown"
            rows[index] = row._replace(text=f"{row.text} [{where}]")
        return "\n".join("  " * (len(row.place) - 1) + row.text for row in sorted(rows)[1:])


def _take_fields(schema: Object) -> list[Member]:
    """Return its fields, and take the keywords that they stand for out of the schema."""
    required = schema.pop("required") if isinstance(schema.get("required"), list) else []
    names = dict.fromkeys(name for name in required if isinstance(name, str))
    fields = as_object(schema.get("properties"))
    members = [Member(code_span(name), fields.get(name), name in names) for name in fields | names]
    if as_object(schema.get("additionalProperties")):
        members.append(Member("any other key", schema.pop("additionalProperties")))
    return members


def _taken_over(outer: Shape, inner: Shape, written: object, facts: list[str]) -> Shape:
    """Return `outer` with these facts, and with the fields of its item or its only option."""
    is_reference = as_object(written).keys() == {"$ref"}
    has_section = is_reference and inner.name and inner.members and outer.description
    description = joined(outer.description, "" if has_section else inner.description)
    outer = outer._replace(facts=outer.facts + facts, description=description)
    if not inner.members:
        return outer
    return outer._replace(members=inner.members, name=inner.name or outer.name)


def _with_items(array: Shape, items: object, item: Shape) -> Shape:
    if array.members or array.kind not in ("", "array", "array or null", "null or array"):
        return array._replace(members=[*array.members, Member("each item", items)])
    kind = f"({item.kind})" if " or " in item.kind else item.kind or "any"
    array = array._replace(kind=(array.kind or "array").replace("array", f"array of {kind}"))
    return _taken_over(array, item, items, [line("each", item.facts)] if item.facts else [])
