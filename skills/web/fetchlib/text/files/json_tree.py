"""The values of a JSON text, each with its pointer and its place in the text.

Only the values on the way to one that is asked for become `Node`s, so a large file stays cheap.
In `{"a": [1, 2]}`, the node `/a` has two members, and its text is `[1, 2]`.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import METHODS, Section
from fetchlib.text import names
from fetchlib.text.files.pointers import KeyedStructure, keys_of, step_of
from fetchlib.text.structure import Span, Stretch, Structure

_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_PUNCTUATION = re.compile(r"[\s,:]*")
_DEEPEST = 30  # levels; each is parsed again, so deeper values are cut as text
_SMALL_VALUE = 700  # characters of a value that is shown whole, not counting indentation
_LONGEST_POINTER = 400  # characters in a label
_LONGEST_SAMPLE = 60  # characters of a value in an outline
_COUNT_ROW = 70  # characters for the row of an outline that counts what is not shown
_OUTLINE_LEVELS = 4
_SAMPLE_ITEMS = 3  # of an array in an outline, since its items are mostly alike


class Node(Section):
    """A value. It starts after its key, so that its text is JSON."""

    pointer: str

    def __init__(self, text: str, above: Node | None, key: str, key_start: int, start: int) -> None:
        value, end = _DECODER.raw_decode(text, start)
        super().__init__(above.level + 1 if above else 0, key, start, start, end)
        self.pointer = self.label = f"{above.pointer}/{step_of(key)}" if above else ""
        self.key_start = key_start  # the same as `start` in an array
        self.is_array = isinstance(value, list)
        self.members = len(value) if isinstance(value, (dict, list)) else None


def _after_punctuation(text: str, position: int) -> int:
    match = _PUNCTUATION.match(text, position)
    return match.end() if match else position


def root_of(text: str) -> Node | None:
    """Return None unless the text is one JSON object or array."""
    start = len(text) - len(text.lstrip())
    if not text.startswith(("{", "["), start):
        return None
    try:
        root = Node(text, None, "", start, start)
    except (ValueError, RecursionError):
        return None
    return None if text[root.end :].strip() else root


def children(text: str, node: Node) -> Iterator[Node]:
    if not node.members:
        return
    position = _after_punctuation(text, node.start + 1)
    index = 0
    while position < node.end - 1:
        key, start = str(index), position
        if not node.is_array:
            key, key_end = _DECODER.raw_decode(text, position)
            start = _after_punctuation(text, key_end)
        child = Node(text, node, key, position, start)
        yield child
        position = _after_punctuation(text, child.end)
        index += 1


def _letters(match: re.Match[str]) -> str:
    letters = match[0] if match[0] == "\\\\" else _DECODER.decode(f'"{match[0]}"')
    return letters if letters.isprintable() and not letters.isascii() else match[0]


def readable(part: str) -> str:
    """Return the same JSON on one line, with letters in place of their \\u escapes."""
    if "\n" in part:
        part = " ".join(filter(None, map(str.strip, part.split("\n"))))
    if "\\u" in part:
        part = re.sub(r"\\\\|(?:\\u[0-9a-fA-F]{4})+", _letters, part)
    return part


class JsonStructure(KeyedStructure):
    """For a text that is one JSON object or array."""

    marks_gaps = False

    def __init__(self, text: str, root: Node) -> None:
        super().__init__(text)
        self.root: Node = root
        self._starts: dict[Node, list[int]] = {}  # of each value's members

    def _read_members(self, value: Section) -> list[Section]:
        assert isinstance(value, Node)
        return list(children(self.text, value))

    def _nodes(self, value: Section) -> list[Node]:
        return self.members(value)  # type: ignore[return-value]

    def _string(self, node: Node, key: str) -> str:
        found = [one for one in self._nodes(node) if one.source == key and one.members is None]
        return str(_DECODER.raw_decode(self.text, found[0].start)[0]) if found else ""

    @cached_property
    def _operations(self) -> list[Section]:
        """Empty unless this is an OpenAPI spec."""
        operations: list[Section] = []
        for path in [path for paths in self.at_pointer("/paths") for path in self._nodes(paths)]:
            for node in self._nodes(path):
                if node.source in METHODS:
                    words = (self._string(node, key) for key in ("summary", "operationId"))
                    operation = Node(self.text, path, node.source, node.key_start, node.start)
                    operation.name_operation(node.source, path.source, *words)
                    operations.append(operation)
        return operations

    def named(self, name: str) -> list[Section]:
        return self.at_pointer(name) or names.named(self._operations, name, in_part=False)

    def owner(self, offset: int) -> Section:
        """Return the innermost object or array around an offset."""
        node = self.root
        for _ in range(_DEEPEST):
            members = self._nodes(node)
            if node not in self._starts:
                self._starts[node] = [member.start for member in members]
            index = bisect_right(self._starts[node], offset) - 1
            if index < 0 or not members[index].members or members[index].end <= offset:
                break
            node = members[index]
        return node

    def _is_small(self, node: Node) -> bool:
        if node.end - node.start > 10 * _SMALL_VALUE:
            return False
        return len(self.readable(node.start, node.end)) <= _SMALL_VALUE

    def _values(self, node: Node, depth: int) -> Iterator[Stretch]:
        if self._is_small(node) or not node.members or depth > _DEEPEST:
            yield Stretch(node, node.start, node.end)
            return
        for child in children(self.text, node):
            if not node.is_array and child.members is None and self._is_small(child):
                # Keys and their plain values tell of the object, such as an operation's summary.
                yield Stretch(node, child.key_start, child.end)
            else:
                yield from self._values(child, depth + 1)

    def stretches(self, within: Sequence[Section] = ()) -> Iterator[Stretch]:
        """Yield small values whole, and of a large one its members."""
        for node in within or [self.root]:
            assert isinstance(node, Node)
            yield from self._values(node, 0)

    def records(self, start: int, end: int) -> list[Span]:
        return [(start, end)]

    def legible(self, part: str) -> str:
        return readable(part)

    def opening(self, section: Section) -> str:
        return f"{one_line(section.label, _LONGEST_POINTER)}: "

    def place(self, offset: int) -> str:
        return f"offset {offset}"

    def titles(self, section: Section | None) -> list[str]:
        return keys_of(section.label if section else "")[::-1] or [""]

    def trail(self, section: Section | None) -> list[Section]:
        return []

    def caption(self, section: Section | None) -> str:
        return one_line(section.label if section else "", _LONGEST_POINTER) or "/"

    def name_for(self, section: Section) -> str:
        return section.label if section.label.isprintable() else ""

    def has_outline(self, within: Section | None, start: int = 0) -> bool:
        return True

    def _row(self, node: Node) -> str:
        size = node.end - node.start
        if node.members is None:
            sample = self.text[node.start : node.start + min(size, _LONGEST_SAMPLE)]
            return f"{node.pointer}: {sample}{'…' if size > _LONGEST_SAMPLE else ''}"
        kind = "items" if node.is_array else "keys"
        return f"{node.pointer} ({node.members:,} {kind}, {size:,} chars)"

    def _size_of_rows(self, nodes: list[Node]) -> int:
        return sum(len(self._row(node)) + 1 for node in nodes)

    def _next_level(self, level: list[Node], left: int) -> list[Node]:
        """Return the members of as many of these values as fit, those with few members first."""
        opened: list[Node] = []
        for node in sorted(level, key=lambda node: node.members or 0):
            if node.members and (node.is_array or node.members * len(node.pointer) < left):
                most = _SAMPLE_ITEMS if node.is_array else None
                members = list(islice(children(self.text, node), most))
                size = self._size_of_rows(members)
                if size <= left:
                    opened += members
                    left -= size
        return opened

    def outline(self, within: Section | None, max_chars: int, start: int = 0) -> str:
        """List the value's members from `start` on, and deeper levels while they fit."""
        top = within or self.root
        assert isinstance(top, Node)
        if not top.members:
            return self._row(top)[:max_chars]
        shown: list[Node] = []
        left = max_chars - _COUNT_ROW
        for count, child in enumerate(children(self.text, top)):
            if child.end <= start:
                continue
            left -= self._size_of_rows([child])
            if left < 0:
                flag = f"--offset {child.key_start}"
                rest = f"(+{top.members - count:,} more; to list them add {flag})"
                return "\n".join([*map(self._row, shown), rest])[:max_chars]
            shown.append(child)
        level = shown[:_SAMPLE_ITEMS] if top.is_array else shown
        for _ in range(_OUTLINE_LEVELS - 1):
            level = self._next_level(level, left)
            left -= self._size_of_rows(level)
            shown = shown + level
        return "\n".join(map(self._row, sorted(shown, key=lambda node: node.start)))


def structure_of_data(text: str) -> Structure:
    root = root_of(text)
    return JsonStructure(text, root) if root else Structure(text)
