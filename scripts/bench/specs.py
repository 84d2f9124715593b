"""Ask for every operation of OpenAPI specs in JSON, by its method and path and by its summary.

    python -m scripts.bench.specs SPEC.json... [--every N]

An answer is right when the operation comes first, and its own passage names every required
parameter and every required field at the top of its request body.

"keywords" counts the values written in each operation and named schema that its section prints.
Only what `keywords.LEFT_OUT` lists, titles, and the long values of `x-` keywords are not counted.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fetchlib.base.records import Form
from fetchlib.base.sections import METHODS
from fetchlib.commands.options import FIND_CHARS, PAGE_CHARS
from fetchlib.output import openapi, views
from fetchlib.output.openapi.keywords import LEFT_OUT, without_addresses
from fetchlib.output.parts import Selection
from fetchlib.text.document import Document, Wanted, of_text

_MAPS = ("properties", "responses", "content", "headers", "variables")  # their keys are names
_LONGEST_EXTENSION = 200  # characters


def _followed(spec: Any, value: Any) -> Any:
    while "$ref" in value:
        steps, value = value["$ref"].split("/")[1:], spec
        for step in steps:
            value = value[step.replace("~1", "/").replace("~0", "~")]
    return value


def _fields(spec: Any, schema: Any) -> Iterator[str]:
    schema = _followed(spec, schema)
    for name in schema.get("required", ()):
        if not schema.get("properties", {}).get(name, {}).get("readOnly"):
            yield name
    for part in schema.get("allOf", ()):
        yield from _fields(spec, part)


def _required(spec: Any, item: Any, operation: Any) -> Iterator[str]:
    for given in item.get("parameters", []) + operation.get("parameters", []):
        parameter = _followed(spec, given)
        if parameter["in"] == "body":
            yield from _fields(spec, parameter["schema"])
        elif parameter.get("required"):
            yield parameter["name"]
    content = _followed(spec, operation.get("requestBody", {})).get("content", {})
    for media in list(content.values())[:1]:
        yield from _fields(spec, media.get("schema", {}))


def _is_right(document: Document, selection: Selection, name: str, required: list[str]) -> bool:
    content = views.choose(document, selection).part(selection.max_chars).content
    first = re.split(r"\n\n(?=\[[^\n]*\]\n)", content)[0]
    is_first = re.search(re.escape(name) + r"(?:$|\]| \|)", first.partition("\n")[0])
    return bool(is_first) and all(f"`{field}`" in first for field in required)


def _values(value: Any, key: str = "") -> list[tuple[str, str]]:
    """Return each keyword with what must be printed for it. A $ref is not followed."""
    if key in ("$ref", "title", "tags") or LEFT_OUT.fullmatch(key):
        return []
    if value is False or value is None:
        return []
    if key.startswith("x-") and len(json.dumps(value)) > _LONGEST_EXTENSION:
        return [(key, key)]
    if key == "mapping":
        return [(key, name) for name in value]
    if key in _MAPS and isinstance(value, dict):
        return [(key, name) for name in value] + _values(list(value.values()))
    if isinstance(value, dict):
        return [one for name, inner in value.items() for one in _values(inner, name)]
    if isinstance(value, list):
        return [one for inner in value for one in _values(inner, key)]
    return [(key, key if value is True and key != "enum" else without_addresses(str(value)))]


def _letters(text: str) -> str:
    return re.sub(r"\\+[nrt]|[\W_]", "", text).lower()


def _lost_keywords(document: Document, written: dict[str, Any]) -> tuple[int, list[str]]:
    """Return how many values the sections of these titles should print, and those they lack."""
    whole = openapi.rewrite(document, Wanted(names=list(written)))
    assert whole
    texts = {one.title: whole.text[one.start : one.end] for one in whole.structure.sections}
    count, lost = 0, []
    for title, value in written.items():
        printed, wanted = _letters(texts[title]), _values(value)
        count += len(wanted)
        lost += [
            f"{title}: {key} {one!r:.80}" for key, one in wanted if _letters(one) not in printed
        ]
    return count, lost


def _measure(path: Path, every: int) -> None:
    document = of_text(path.read_text(encoding="utf-8"), Form.DATA)
    spec = json.loads(document.text)
    operations = [
        (f"{method.upper()} {route}", item, item[method])
        for route, item in spec["paths"].items()
        for method in METHODS
        if method in item
    ]
    asked: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for name, item, operation in operations[::every]:
        required = list(_required(spec, item, operation))
        ways = {"--section": Selection(PAGE_CHARS, sections=(name,))}
        ways["--find by path"] = Selection(FIND_CHARS, find=(name,))
        if operation.get("summary"):
            ways["--find by summary"] = Selection(FIND_CHARS, find=(operation["summary"],))
        for way, selection in ways.items():
            asked[way] += 1
            if _is_right(document, selection, name, required):
                right[way] += 1
            else:
                print(f"  missed {way}: {name} {selection.find}")
    schemas = spec.get("definitions") or spec.get("components", {}).get("schemas", {})
    written = {f"schema {name}": schemas[name] for name in list(schemas)[::every]}
    written |= {name: operation for name, _, operation in operations[::every]}
    asked["keywords"], lost = _lost_keywords(document, written)
    right["keywords"] = asked["keywords"] - len(lost)
    for keyword in lost:
        print(f"  lost in {keyword}")
    print(path.name, "; ".join(f"{way} {right[way]} of {asked[way]}" for way in asked))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="ask for every Nth operation")
    options = parser.parse_args()
    for path in options.specs:
        _measure(path, options.every)


if __name__ == "__main__":
    main()
