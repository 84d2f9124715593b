"""Make one object of a `$ref`, an `allOf` and the keywords beside them.

A value must satisfy every part, so limits narrow:

    {"allOf": [{"enum": [1, 2], "maximum": 9}, {"enum": [2, 3], "maximum": 5}]}
    {"enum": [2], "maximum": 5}

Where two values cannot be made one, such as two patterns, the second is kept under `ALSO`.
"""

from __future__ import annotations

from functools import cached_property
from urllib.parse import unquote

from fetchlib.base.typed import Any
from fetchlib.markdown.write import code_span
from fetchlib.output.openapi.keywords import (
    LEFT_OUT,
    Object,
    as_list,
    as_object,
    joined,
    literal,
    words,
)
from fetchlib.text.files.pointers import keys_of, step_of

MOST_HOPS = 20  # from one schema to the next
# Keys of ours. The NUL keeps them apart from a spec's own.
NAME = "\0name"  # of the schema, where it has a section of its own
NOTE = "\0note"  # a fact in our words
ALSO = "\0also"  # a list of further schemas that hold too, of one keyword each
ELSEWHERE = "which is not in this file"
CHOICES = ("oneOf", "anyOf")
_LAST_WINS = (NAME, NOTE, "title", "summary", "default", "nullable", "discriminator")
_EXCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_VALUE_KEYS = ("x-ms-discriminator-value", "x-discriminator-value")


def types_of(value: object) -> list[Any]:
    return as_list(value) or [value]


def _both(key: str, old: Any, new: Any) -> object:
    """Return the one value of a keyword that says as much as two, or None if there is none."""
    if key in _LAST_WINS or key.startswith("x-") or LEFT_OUT.fullmatch(key):
        return new
    if key == "description":
        return joined(old, new)
    if key == "type":
        types = [*types_of(old), *types_of(new)]
        common = [one for one in types_of(old) if one in types_of(new)]
        return common or ("integer" if "integer" in types and "number" in types else None)
    if isinstance(old, bool) and isinstance(new, bool):
        return (old and new) if key.endswith("Properties") else (old or new)
    if isinstance(old, (int, float)) and isinstance(new, (int, float)):
        bound = key.removeprefix("exclusive").lower()[:3]
        return {"min": max(old, new), "max": min(old, new)}.get(bound)
    if isinstance(old, list) and isinstance(new, list):
        if key == "enum":
            allowed = set(map(literal, new))
            return [one for one in old if literal(one) in allowed] or None
        return old + [one for one in new if one not in old] if key in ("required", ALSO) else None
    if isinstance(old, dict) and isinstance(new, dict):
        if key == "properties":
            shared = {name: {"allOf": [old[name], new[name]]} for name in old if name in new}
            return old | new | shared
        return {"allOf": [old, new]} if key in ("items", "additionalProperties") else None
    return None


def _add(merged: Object, part: Object) -> None:
    for key, value in part.items():
        if key not in merged:
            merged[key] = value
        elif merged[key] is not value and merged[key] != value:
            both = _both(key, merged[key], value)
            if both is None:
                _add(merged, {ALSO: [{key: value}]})
            else:
                merged[key] = both


class References:
    def __init__(self, spec: Object) -> None:
        self._spec = spec
        self._folder = "#/definitions/" if "swagger" in spec else "#/components/schemas/"
        self.schemas = as_object(self._target(self._folder.rstrip("/")))
        self._resolved: dict[object, Object] = {}  # by id(), or by the text of a lone $ref
        self._kept: list[object] = []  # alive, so that no id() is used twice

    def _target(self, reference: object) -> object:
        if not (isinstance(reference, str) and reference.startswith("#/")):
            return None
        value: object = self._spec
        for key in keys_of(unquote(reference)):
            items = {str(index): item for index, item in enumerate(as_list(value))}
            value = (as_object(value) or items).get(key)
        return value

    def _reference(self, name: str) -> str:
        return name if "/" in name else self._folder + step_of(name)

    @cached_property
    def _subtypes(self) -> dict[int, list[str]]:
        """The names of the schemas whose `allOf` refers to a schema, by the id() of that one."""
        found: dict[int, list[str]] = {}
        for name, schema in self.schemas.items():
            for part in as_list(as_object(schema).get("allOf")):
                found.setdefault(id(self._target(as_object(part).get("$ref"))), []).append(name)
        return found

    def mapping(self, schema: Object) -> dict[str, str]:
        mapping = as_object(as_object(schema.get("discriminator")).get("mapping"))
        return {value: self._reference(str(name)) for value, name in mapping.items()}

    def _meant(self, option: object) -> object:
        """Return the schema that an option refers to, or the option if it is written in place."""
        return self._target(as_object(option).get("$ref")) or option

    def chosen_by(self, parent: Object, option: object, resolved: Object) -> str:
        """Say which value of the parent's discriminator selects an option: `kind` is "cat"."""
        field = discriminator_of(parent)
        if not field:
            return ""
        reference, meant = words(as_object(option).get("$ref")), self._meant(option)
        mapping = self.mapping(parent).items()
        values = [key for key, to in mapping if to == reference or self._target(to) is meant]
        values = values or [resolved[key] for key in _VALUE_KEYS if key in resolved]
        stated = self.resolved(as_object(resolved.get("properties")).get(field))
        if reference.startswith(self._folder) and not (values or stated.keys() & {"enum", "const"}):
            values = keys_of(reference)[-1:]  # by default it is the schema's name
        return f"{code_span(field)} is {' or '.join(map(literal, values))}" if values else ""

    def _own_keywords(self, schema: Object) -> Object:
        """Spell an exclusive bound as 3.1 does, and list a discriminator's subtypes as options."""
        own = {key: value for key, value in schema.items() if key not in ("$ref", "allOf")}
        for exclusive, bound in _EXCLUSIVE.items():
            if isinstance(own.get(exclusive), bool) and own.pop(exclusive) and bound in own:
                own[exclusive] = own.pop(bound)
        if discriminator_of(own) and own.keys().isdisjoint(CHOICES):
            subtypes = map(self._reference, self._subtypes.get(id(schema), []))
            references = dict.fromkeys([*self.mapping(own).values(), *subtypes])
            own["oneOf"] = [{"$ref": reference} for reference in references]
        return own

    def resolved(self, value: object, hops: int = 0) -> Object:
        own = as_object(value)
        if own.keys().isdisjoint(("$ref", "allOf", "discriminator", *_EXCLUSIVE)):
            return own
        if hops > MOST_HOPS:
            return {NOTE: "nested too deeply to follow"}
        key = str(own["$ref"]) if own.keys() == {"$ref"} else id(own)
        if key not in self._resolved:
            self._kept.append(own)
            self._resolved[key] = {}  # what a cycle finds
            self._resolved[key] = self._merged(own, hops + 1)
        return self._resolved[key]

    def _referred_to(self, reference: object, hops: int) -> Object:
        target = self._target(reference)
        if target is None:
            return {NOTE: f"see {words(reference)}, {ELSEWHERE}"}
        folder, _, name = unquote(str(reference)).rpartition("/")
        named = {NAME: keys_of(f"/{name}")[0]} if f"{folder}/" == self._folder else {}
        return self.resolved(target, hops) | named

    def _merged(self, own: Object, hops: int) -> Object:
        parts = [self._referred_to(own["$ref"], hops)] if "$ref" in own else []
        parts += [self.resolved(part, hops) for part in as_list(own.get("allOf"))]
        parts.append(self._own_keywords(own))
        merged: Object = {}
        for part in parts:
            if NAME in merged and "properties" in merged and "description" in part:
                merged.pop("description", None)  # that schema's own section has it
            _add(merged, part)
        if sum(any(map(part.get, ("properties", "required", *CHOICES))) for part in parts) > 1:
            merged.pop(NAME, None)  # it is more than the schema of that name
        for key in merged.keys() & CHOICES - own.keys():
            for option in as_list(merged[key]):
                if self._meant(option) is own:
                    # A subtype has made its parent's choice, and does not offer it again.
                    merged[NOTE] = self.chosen_by(merged, option, merged)
                    return {k: v for k, v in merged.items() if k not in (key, "discriminator")}
        return merged


def discriminator_of(schema: Object) -> str:
    """Return the name of the field that tells the options apart. Swagger 2 gives only that."""
    given = schema.get("discriminator")
    return words(as_object(given).get("propertyName", given))
