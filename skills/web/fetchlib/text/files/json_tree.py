"""Walk a JSON text by its pointers (RFC 6901), keeping each value's place in the text."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, Protocol, TypeVar
from urllib.parse import unquote

_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_DEEPEST = 30  # each level is parsed again
_PUNCTUATION = re.compile(r"[\s,:]*")


class Node(NamedTuple):
    pointer: str
    key_start: int  # the same as `start` in an array
    start: int
    end: int
    members: int | None  # None for a value that is neither an object nor an array


class _HasPointer(Protocol):
    @property
    def pointer(self) -> str: ...


Value = TypeVar("Value", bound=_HasPointer)


def step_of(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def _after_punctuation(text: str, position: int) -> int:
    match = _PUNCTUATION.match(text, position)
    return match.end() if match else position


def _node(text: str, pointer: str, key_start: int, start: int) -> Node:
    value, end = _DECODER.raw_decode(text, start)
    members = len(value) if isinstance(value, (dict, list)) else None
    return Node(pointer, key_start, start, end, members)


def root_of(text: str) -> Node | None:
    """None unless the text is one JSON object or array."""
    start = len(text) - len(text.lstrip())
    if not text.startswith(("{", "["), start):
        return None
    try:
        root = _node(text, "", start, start)
    except (ValueError, RecursionError):
        return None
    return None if text[root.end :].strip() else root


def children(text: str, node: Node) -> Iterator[Node]:
    position, index = node.start + 1, 0
    while node.members and (position := _after_punctuation(text, position)) < node.end - 1:
        key, start = str(index), position
        if text[node.start] == "{":
            key, key_end = _DECODER.raw_decode(text, position)
            start = _after_punctuation(text, key_end)
        child = _node(text, f"{node.pointer}/{step_of(key)}", position, start)
        yield child
        position, index = child.end, index + 1


def locator(text: str) -> Callable[[int], str] | None:
    """From an offset to the pointer of the object or array around it. None unless this is JSON."""
    root = root_of(text)
    if not root:
        return None

    @cache
    def containers(node: Node) -> tuple[list[int], list[Node]]:
        found = [child for child in children(text, node) if child.members]
        return [child.start for child in found], found

    def pointer_at(offset: int) -> str:
        node = root
        for _ in range(_DEEPEST):
            starts, found = containers(node)
            index = bisect_right(starts, offset) - 1
            if index < 0 or found[index].end <= offset:
                break
            node = found[index]
        return node.pointer

    return pointer_at


def descend(
    root: Value, pointer: str, members: Callable[[Value], Iterable[Value]]
) -> tuple[Value, bool]:
    """The deepest value on the way to the pointer, and whether it is the one asked for.

    A slash in a key may be written as it is, as in /paths//users/get or /paths/users/get.
    """
    pointer = unquote(pointer[1:]) if pointer.startswith("#") else pointer
    left = "/" + pointer.removeprefix("/") if pointer else ""
    node = root
    while left:
        steps = [
            (spelling, child)
            for child in members(node)
            for spelling in _spellings(child.pointer[len(node.pointer) :])
            if (left + "/").startswith(spelling + "/")
        ]
        if not steps:
            return node, left == "/"
        spelling, node = max(steps, key=lambda step: len(step[0]))
        left = left[len(spelling) :]
    return node, True


def _spellings(step: str) -> list[str]:
    unescaped = step.replace("~1", "/").replace("~0", "~")
    return [step, unescaped, unescaped.replace("//", "/")]


def describe(text: str, node: Node) -> str:
    """One row of an outline."""
    if node.members is None:
        value = text[node.start : min(node.end, node.start + 60)]
        ellipsis = "…" if len(value) < node.end - node.start else ""
        return f"{node.pointer}: {value}{ellipsis}"
    kind = "keys" if text[node.start] == "{" else "items"
    return f"{node.pointer} ({node.members:,} {kind}, {node.end - node.start:,} chars)"


def keys_of(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def _letters(match: re.Match[str]) -> str:
    letters = match[0] if match[0] == "\\\\" else _DECODER.decode(f'"{match[0]}"')
    return letters if letters.isprintable() and not letters.isascii() else match[0]


def readable(part: str) -> str:
    """The same JSON on one line, with letters in place of their \\u escapes."""
    if "\n" in part:
        part = " ".join(filter(None, map(str.strip, part.split("\n"))))
    if "\\u" in part:
        part = re.sub(r"\\\\|(?:\\u[0-9a-fA-F]{4})+", _letters, part)
    return part
