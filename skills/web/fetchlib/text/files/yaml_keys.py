"""The keys of a YAML text and their pointers, by indentation alone. Values stay as written.

The members of a value are its lines that are indented like its first, and each runs to the next:

    jobs:            /jobs
      - name: a      /jobs/0, which holds /jobs/0/name
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import METHODS, Section, nest
from fetchlib.text import names
from fetchlib.text.files.pointers import KeyedStructure, keys_of, step_of

_LEVELS = 3  # as deep as the operations of an API
_KEY = r"""("[^"\n]*"|'[^'\n]*'|[^\s#"'{\[](?:[^:\n]|:(?=\S))*) *:(?!\S)"""  # "a b": or a:b:
_FIRST_LINE = re.compile(r"(?m)^( *)(?!---|%)([^\s#].*)")
_NO_VALUE = re.compile(r"(?m)[ \t]*(?:[&!]\S* *){0,2}(?:#.*)?$")  # at most &anchor !tag # note


class Key(Section):
    """A key, an item of a list, or one of several documents. Its `body` is its value."""

    pointer: str

    def __init__(self, above: Key | None, name: str, start: int, body: int, end: int) -> None:
        super().__init__(above.level + 1 if above else 0, name, start, body, end)
        self.pointer = f"{above.pointer}/{step_of(name)}" if above else ""
        self.parent = above if above and above.level else None
        self.is_item = False
        self.label, self.title = self.pointer, one_line(name)
        self.terms, self.names = [self.title], [name]


def _value(text: str, key: Key, name: str) -> str:
    """Return the first line of the least indented `name` near the start of the key's value."""
    lines = re.findall(rf"(?m)^([ -]*){name}: +(.+)", text[key.start : key.end][:20_000])
    return one_line(min(lines, key=lambda line: len(line[0]))[1].strip("\"'>|- ")) if lines else ""


def _documents(text: str, root: Key) -> list[Key]:
    """Return the documents between lines of `---`, if there are several."""
    cuts = [0, *(match.end() for match in re.finditer(r"(?m)^---(?!\S).*\n", text)), len(text)]
    spans = [span for span in zip(cuts, cuts[1:]) if _FIRST_LINE.search(text, *span)]
    documents = [Key(root, str(n), start, start, end) for n, (start, end) in enumerate(spans)]
    return documents if len(documents) > 1 else []


def _block(text: str, key: Key) -> str:
    """Return the end of a key's text, in which its members stand."""
    value = text[key.body : key.end]
    if key.is_item:  # its first member stands on the line of the dash
        return text[key.start : key.body].replace("-", " ") + value
    if key.body == key.start:  # a whole document
        return value
    rest_of_line = _NO_VALUE.match(value)
    return value[rest_of_line.end() :] if rest_of_line else ""  # text and {…} have no members


def _members(text: str, key: Key) -> list[Key]:
    documents = [] if key.level else _documents(text, key)
    block = _block(text, key)
    first = _FIRST_LINE.search(block)
    if documents or not first:
        return documents
    indent, first_line = first.groups()
    is_list = first_line.startswith("- ") or first_line == "-"
    opening = r"(-)(?!\S)" if is_list else f"(?!- ){_KEY}"
    lines = list(re.finditer(rf"\n{indent}{opening}", "\n" + block))
    ends = [*(line.start() for line in lines[1:]), len(block)]
    base = key.end - len(block)
    members = []
    for index, (line, end) in enumerate(zip(lines, ends)):
        name = str(index) if is_list else line[1].strip("\"' ")
        members.append(Key(key, name, base + line.start(), base + line.end() - 1, base + end))
        members[-1].is_item = is_list
    return members


def _describe(text: str, key: Key) -> None:
    """Add to a key's label what tells it from others: a summary, a name or a short value."""
    steps = keys_of(key.pointer)
    value = text[key.body : key.end].strip()
    if len(steps) == _LEVELS and steps[0] == "paths" and steps[2] in METHODS:
        _, path, method = steps
        summary, identifier = _value(text, key, "summary"), _value(text, key, "operationId")
        key.name_operation(method, path, summary, identifier)
    elif steps[-1].isdecimal():
        words = [_value(text, key, name) for name in ("kind", "name")]
        key.label = " ".join(filter(None, [key.pointer, *words]))
    elif "\n" not in value:
        key.label += f": {one_line(value, 60)}"


def keys_under(text: str, top: Key, levels: int = _LEVELS) -> Iterator[Key]:
    """Yield all members of `top`, and further down those that take several lines."""
    for key in _members(text, top):
        is_long = "\n" in text[key.body : key.end].rstrip()
        if is_long or levels == _LEVELS:
            _describe(text, key)
            yield key
        if is_long and levels > 1:
            yield from keys_under(text, key, levels - 1)


class YamlStructure(KeyedStructure):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.root: Key = Key(None, "", 0, 0, len(text))

    @cached_property
    def sections(self) -> list[Section]:
        keys: list[Section] = list(keys_under(self.text, self.root))
        nest(keys, len(self.text))
        return keys

    def _read_members(self, value: Section) -> list[Section]:
        assert isinstance(value, Key)
        return list(_members(self.text, value))

    def listed(self, within: Section | None) -> list[Section]:
        if isinstance(within, Key):
            return list(keys_under(self.text, within)) or [within]
        return super().listed(within)

    def named(self, name: str) -> list[Section]:
        """A name that is no pointer may be a key further down, or an operation."""
        is_pointer = "/" in name and " /" not in name
        found = [] if is_pointer else names.named(self.sections, name, in_part=False)
        if is_pointer or any(key.names == [name] for key in found):
            return self.at_pointer(name) or found
        return found
