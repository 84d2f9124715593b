"""The text in a Next.js page's data, as HTML for the usual pipeline.

The older router leaves its props in one JSON script. The newer one streams "flight" rows, which
hold React elements as lists: ["$", tag, key, props].
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape

from fetchlib.base.typed import Any
from fetchlib.markup.parse.tree import Tree

_PUSH = "self.__next_f.push("
_ROW_START = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),)?")  # "1a:", or "1a:T2f0,"
_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]{1,8})")
_TAG = re.compile(r"[a-z][a-z0-9]{0,11}")
_HAS_MARKUP = re.compile(r"</(?:p|li|h[1-6]|td|pre)>|<br ?/?>")
_NOT_CONTENT = frozenset("script style title meta link nav footer head svg template".split())
_KEPT_PROPS = {"href": "href", "alt": "alt", "className": "class", "colSpan": "colspan"}
_BODY_KEY = re.compile(r"(?i)(?:body|content|html|text|markdown|description|article)$")
_ELSEWHERE_KEY = re.compile(
    r"(?i)i18n|messages|translation|locale|footer|menu|nav|related|recommend|seo|meta"
    r"|cookie|consent"
)
_LEAST_BODY = 200  # bytes
_DEEPEST = 150  # levels


def _as_html(text: str) -> str:
    if _HAS_MARKUP.search(text):
        return f"<div>{text}</div>"
    return "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))


def _bodies(data: Any) -> Iterator[str]:
    """Long prose under a key that names it, in the order written."""
    pending: list[tuple[str, Any]] = [("", data)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += reversed([i for i in value.items() if not _ELSEWHERE_KEY.search(i[0])])
        elif isinstance(value, list):
            pending += [(key, item) for item in reversed(value)]
        elif isinstance(value, str) and _BODY_KEY.search(key) and _is_prose(value):
            yield value


def _is_prose(text: str) -> bool:
    is_code = text.lstrip().startswith(("{", "[{", '"use ', "/*", "var ", "(function", "!function"))
    has_words = " " in text or not text.isascii()
    return len(text.encode()) > _LEAST_BODY and has_words and not is_code


def _props_as_html(data: Any) -> str:
    return "".join(map(_as_html, dict.fromkeys(_bodies(data))))


def _stream(tree: Tree) -> bytes:
    chunks = []
    for script in tree.by_tag["script"]:
        source = script.text().strip().rstrip(";")
        if source.startswith(_PUSH):
            with suppress(ValueError, TypeError, RecursionError):
                kind, chunk = json.loads(source[len(_PUSH) : -1])
                if kind == 1 and isinstance(chunk, str):
                    chunks.append(chunk)
    return "".join(chunks).encode(errors="replace")


def _rows(stream: bytes) -> dict[str, Any]:
    """A row is JSON up to the line's end, or raw text of a stated length in bytes."""
    rows: dict[str, Any] = {}
    position = 0
    while start := _ROW_START.match(stream, position):
        name = start[1].decode()
        if start[2]:
            position = start.end() + int(start[2], 16)
            text = stream[start.end() : position].decode(errors="replace")
            rows[name] = "$" + text if text.startswith("$") else text
            continue
        position = stream.find(b"\n", start.end()) + 1 or len(stream)
        with suppress(ValueError, RecursionError):  # rows of imports and hints are not JSON
            rows[name] = json.loads(stream[start.end() : position])
    return rows


class _Flight:
    def __init__(self, rows: dict[str, Any]) -> None:
        self._unread = rows  # each is read once, so no cycle or repeat can blow the text up

    def as_html(self) -> str:
        elements = [name for name, row in self._unread.items() if isinstance(row, list)]
        mentioned = set(re.findall(r"'\$[L@]?([0-9a-f]{1,8})'", str(self._unread)))
        outermost_first = sorted(elements, key=mentioned.__contains__)
        return "".join(self._node(self._unread.pop(name, None), 0) for name in outermost_first)

    def _resolved(self, value: Any) -> Any:
        if not isinstance(value, str) or not value.startswith("$"):
            return value
        if value.startswith("$$"):
            return value[1:]
        reference = _REFERENCE.fullmatch(value)
        row = self._unread.pop(reference[1], None) if reference else None
        return row[1:] if isinstance(row, str) and row.startswith("$$") else row

    def _node(self, value: Any, depth: int, is_child: bool = False) -> str:
        """Only an element's children are text. Other strings are keys and settings."""
        if isinstance(value, str) and not is_child and not _REFERENCE.fullmatch(value):
            return ""
        value = self._resolved(value)
        if depth > _DEEPEST:
            return ""
        if isinstance(value, dict):
            return self._props(value, depth)
        if not isinstance(value, list):
            is_text = is_child and isinstance(value, (str, int, float))
            return escape(str(value)) if is_text and not isinstance(value, bool) else ""
        if len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict):
            return self._element(str(value[1]), value[3], depth)
        return "".join([self._node(item, depth + 1, is_child) for item in value])

    def _props(self, props: dict[str, Any], depth: int) -> str:
        parts = []
        for key, value in props.items():
            if _ELSEWHERE_KEY.search(key) or key in ("notFound", "error", "loading", "fallback"):
                continue
            if isinstance(value, str) and _BODY_KEY.search(key):
                text = self._resolved(value)
                parts.append(_as_html(text) if isinstance(text, str) and _is_prose(text) else "")
            else:
                parts.append(self._node(value, depth + 1))
        return "".join(parts)

    def _element(self, tag: str, props: dict[str, Any], depth: int) -> str:
        children = props.pop("children", None)
        inside = self._node(children, depth + 1, is_child=True)
        if not _TAG.fullmatch(tag):  # a component, whose own markup only its script knows
            return inside + self._props(props, depth)
        if tag in _NOT_CONTENT or props.get("hidden") is True:
            return ""
        raw = props.get("dangerouslySetInnerHTML")
        if isinstance(raw, dict):
            inside = str(self._resolved(raw.get("__html")) or "")
        return f"<{tag}{_attributes(props)}>{inside}</{tag}>"


def _attributes(props: dict[str, Any]) -> str:
    pairs = [(name, props[prop]) for prop, name in _KEPT_PROPS.items() if prop in props]
    style = props.get("style")
    if isinstance(style, dict):
        rules = [f"{re.sub('(?=[A-Z])', '-', name).lower()}:{style[name]}" for name in style]
        pairs.append(("style", ";".join(rules)))
    return "".join(f' {name}="{escape(str(value))}"' for name, value in pairs)


def text_as_html(tree: Tree, title: str) -> str:
    body = _Flight(_rows(_stream(tree))).as_html()
    if "__NEXT_DATA__" in tree.by_id:
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            body += _props_as_html(json.loads(tree.by_id["__NEXT_DATA__"].text())["props"])
    if body and "<h1" not in body:
        return f"<h1>{escape(title)}</h1>{body}"
    return body
