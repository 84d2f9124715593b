"""The keywords of any object in a spec, as short facts: `{"maxLength": 9}` gives `maxLength 9`.

A caller names the keywords that it prints in its own way. All others appear as written, also those
that we have never heard of, unless `LEFT_OUT` has them.
"""

from __future__ import annotations

import json
import re
from collections.abc import Container

from fetchlib.base.typed import Any
from fetchlib.markdown.write import code_span

Object = dict[str, Any]
literal = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

LEFT_OUT = re.compile(
    r"""(?ix) (?:x-)? (?:.*-)? (?:examples? | code-?samples)
      | externalDocs | \$schema | \$id | \$anchor | \$comment
      | x-go-(?:name|package)     # names in the server's source, which go-swagger gives every field
      | definitions | \$defs      # printed where a $ref names them
    """
)
_FALSE_BY_DEFAULT = ("nullable", "deprecated", "required", "readOnly", "writeOnly", "uniqueItems")
_WHEN_TRUE = {"readOnly": "read-only", "writeOnly": "write-only"}
_LONGEST_EXTENSION = 200  # characters; a longer value of a vendor's `x-` keyword is only named
# Only a target that is clearly an address, since `[a-z]([a-z0-9]*)` has the form of a link too.
_LINK = r"!?\[([^\[\]]{1,600})\]\((?:https?://|[/#])[^\s()\[\]\\|*+]{2,2000}\)"
_CODE = r"(?s:```.*?```)|`[^`\n]{1,200}`"


def as_object(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def words(value: object) -> str:
    """Return a string on one line, and "" for any other value."""
    return " ".join(value.split()) if isinstance(value, str) else ""


def without_addresses(text: str) -> str:
    if "](" not in text:
        return text
    return re.sub(f"{_LINK}|{_CODE}", lambda found: found[1] or found[0], text)


def joined(*descriptions: object) -> str:
    """Return those that differ, one sentence after the other."""
    *first, last = list(dict.fromkeys(filter(None, map(words, descriptions)))) or [""]
    return " ".join([*(f"{one}." if one[-1].isalnum() else one for one in first), last])


def line(label: str, facts: list[str], description: object = "") -> str:
    """Return `label (fact, fact): description`, without the parts that are empty."""
    listed = ", ".join(dict.fromkeys(filter(None, facts)))
    description = without_addresses(words(description))
    return label + (listed and f" ({listed})") + (description and f": {description}")


def _fact(key: str, value: object) -> str:
    if key in _FALSE_BY_DEFAULT and isinstance(value, bool):
        return _WHEN_TRUE.get(key, key) if value else ""
    if key == "enum" and as_list(value):
        return "one of " + " | ".join(map(literal, as_list(value)))
    if key == "pattern" and isinstance(value, str) and value.isprintable():
        return f"pattern {code_span(value)}"  # JSON would double its backslashes
    if key == "format" and words(value):
        return words(value)
    written = literal(value)
    if key.startswith("x-") and len(written) > _LONGEST_EXTENSION:
        written = "[not shown]"
    return f"{words(key)} {written}"


def facts_of(owner: Object, printed_elsewhere: Container[str] = ()) -> list[str]:
    keys = [key for key in owner if key not in printed_elsewhere and not LEFT_OUT.fullmatch(key)]
    return list(filter(None, (_fact(key, owner[key]) for key in keys)))
