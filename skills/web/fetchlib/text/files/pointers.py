"""What JSON and YAML share: a value is named by a pointer (RFC 6901), such as `/servers/0/url`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import unquote

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import Section
from fetchlib.text import names
from fetchlib.text.structure import SectionSet, Structure

_REFERENCE = r""": *(?:[>|]-?\s+)?["']?(#/[^\s"',}]+)"""  # $ref: "#/a/Job", also in a mapping
_MOST_REFERENCES = 100
_INHERITED = ("servers", "schemes", "host", "basePath", "consumes", "produces", "security")


def step_of(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def keys_of(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def _spellings(key: str) -> list[str]:
    """A slash in a key may be written as it is, as in /paths//users/get or /paths/users/get."""
    return [f"/{step_of(key)}", f"/{key}", f"/{key}".replace("//", "/")]


def _normal(pointer: str) -> str:
    pointer = unquote(pointer[1:]) if pointer.startswith("#") else pointer
    return "/" + pointer.removeprefix("/") if pointer else ""


class KeyedStructure(Structure):
    how_to_read = "read a value with --section POINTER, or add --outline for its keys"
    root: Section

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._members: dict[Section, list[Section]] = {}

    def _read_members(self, value: Section) -> list[Section]:
        raise NotImplementedError

    def members(self, value: Section) -> list[Section]:
        """Return the keys or items of a value. The `source` of each is its key or its index."""
        if value not in self._members:
            self._members[value] = self._read_members(value)
        return self._members[value]

    def _descend(self, value: Section, pointer: str) -> tuple[Section, str]:
        """Follow a pointer as far as it leads. Return the value there, and the steps left over."""
        while pointer:
            steps = [
                (spelling, member)
                for member in self.members(value)
                for spelling in _spellings(member.source)
                if (pointer + "/").startswith(spelling + "/")
            ]
            if not steps:
                break
            spelling, value = max(steps, key=lambda step: len(step[0]))
            pointer = pointer[len(spelling) :]
        return value, pointer

    def at_pointer(self, pointer: str) -> list[Section]:
        value, left = self._descend(self.root, _normal(pointer))
        return [value] if left in ("", "/") else []

    def group(self, name: str) -> SectionSet | None:
        """In a pointer, a `*` stands for every item or key."""
        first, *later = re.split(r"/\*(?=/|$)", _normal(name))
        values = self.at_pointer(first) if later else []
        lacking = 0
        for steps in later:
            members = [member for value in values for member in self.members(value)]
            reached = [self._descend(member, steps) for member in members]
            values = [value for value, left in reached if left in ("", "/")]
            lacking += len(members) - len(values)
        if not values:
            return None
        summary = f"{len(values):,} values" if len(values) > 1 else "1 value"
        notes = (f"{lacking:,} more items or keys have no such value",) if lacking else ()
        return SectionSet(values, summary, notes)

    def opening(self, section: Section) -> str:
        return f"[{one_line(section.pointer or '')}]\n"

    def operation_named(self, questions: Sequence[str]) -> Section | None:
        if len(questions) > 1 or not self.sections or not self.at_pointer("/paths"):
            return None
        return names.only_operation(self.named(questions[0]))

    def nearest_value(self, name: str) -> Section | None:
        value, left = self._descend(self.root, _normal(name))
        while left.startswith("/*/") and self.members(value):  # the first stands for them all
            value, left = self._descend(self.members(value)[0], left[len("/*") :])
        is_pointer = "/" in name and " /" not in name
        is_spec = value is self.root and self.at_pointer("/paths")  # the name may be an operation's
        return value if not self.sections or (is_pointer and not is_spec) else None

    def _inherited(self, operation: Section, path: str) -> list[str]:
        """Return pointers to its path's parameters, its server, and the security that it needs."""
        own = {member.source for member in self.members(operation)}
        pointers = [f"{path}/parameters"]
        for key in _INHERITED:
            nearest = [
                f"{above}/{key}" for above in (path, "") if self.at_pointer(f"{above}/{key}")
            ]
            pointers += [] if key in own else nearest[:1]
        needed = self.at_pointer(f"{operation.pointer}/security") or self.at_pointer("/security")
        names = {
            word for one in needed for word in re.findall(r"[\w.-]+", self.text[one.body : one.end])
        }
        for holder in ("/components/securitySchemes", "/securityDefinitions"):
            schemes = [one for value in self.at_pointer(holder) for one in self.members(value)]
            pointers += [one.pointer or "" for one in schemes if one.source in names]
        return pointers

    def _add_targets(self, pointers: list[str], values: list[Section]) -> None:
        """Add the values that the pointers name, and then those that their own `$ref`s name."""
        for pointer in pointers:  # the list grows
            for found in self.at_pointer(pointer):
                if found not in values and len(values) <= _MOST_REFERENCES:
                    values.append(found)
                    inner = re.findall(_REFERENCE, self.text[found.start : found.end])
                    pointers += dict.fromkeys(inner)

    def used_by(self, section: Section) -> list[Section]:
        """For an operation: what it inherits, then what its request uses, then its responses."""
        if not (section.is_operation and section.pointer):
            return []
        own = self.text[section.start : section.end]
        request = own
        for responses in self.at_pointer(f"{section.pointer}/responses"):
            request = own.replace(self.text[responses.start : responses.end], "")
        inherited = self._inherited(section, path=section.pointer.rpartition("/")[0])
        values = [section]
        self._add_targets([*inherited, *re.findall(_REFERENCE, request)], values)
        self._add_targets(re.findall(_REFERENCE, own), values)
        return values[1:]
