"""Apply the few rules of a page's own style sheets that change what its text means.

They strike text out, raise or lower it, letter a list or draw commas. Selectors may name tags,
classes, ids and ancestors; a rule with any other condition is passed over.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fetchlib.markup.parse.tree import Element, Tree
from fetchlib.markup.repair.visibility import applies, without_comments

# Without a smaller font, an offset only lines up an icon.
_SMALL = r"font-size:\s*(?:0?\.\d+em|\d\d%|[4-8](?:\.\d+)?pt)[^{}]{0,200}?"
_DECLARATIONS = (
    *((word, rf"{_SMALL}[\s;]{word}") for word in ("top: -0.", "top: 0.", "vertical-align: sub")),
    ("line-through", r"text-decoration(?:-line)?\s*:[^;]{0,40}line-through"),
    ("super", r"vertical-align\s*:\s*super"),
    *(
        (name, rf"list-style(?:-type)?\s*:[^;]{{0,40}}{name}")
        for name in ("er-alpha", "er-latin", "er-roman")
    ),
    *((name, r"""content\s*:\s*["'],""") for name in (':",', ":',", ': ",', ": ',")),
)
_SHIFTS = {"top: -0.": "vertical-align:super", "top: 0.": "vertical-align:sub"}
_COMMA_PLACE = r":not\(:(?:last|first)-(?:child|of-type)\)|::?(?:after|before)"
_LONGEST_RULE = 1000
_MOST_RULES, _MOST_PER_NAME = 500, 8
_FARTHEST_ANCESTOR = 20

Compound = frozenset[str]  # such as {"li", ".done"}


class _Rule(NamedTuple):
    subject: Compound
    ancestors: list[Compound]  # from the innermost outwards
    declaration: str


def _rules_with(css: str, word: str) -> Iterator[tuple[str, str]]:
    """The selectors and the declarations of each such rule, without reading the others."""
    position = 0
    for _ in range(_MOST_RULES):
        found = css.find(word, position)
        if found < 0:
            return
        position = found + len(word)
        before, _, style = css[max(found - _LONGEST_RULE, 0) : position].rpartition("{")
        yield before[max(map(before.rfind, "{};")) + 1 :], style


def _rule(selector: str, declaration: str) -> _Rule | None:
    if declaration.startswith("content"):
        selector = re.sub(_COMMA_PLACE, "", selector).rpartition("+")[2]
    if not re.fullmatch(r"[\w\s.#>-]+", selector):
        return None
    steps = [frozenset(re.findall(r"[.#]?[\w-]+", step)) for step in re.split(r"[\s>]+", selector)]
    steps = [step for step in reversed(steps) if step]
    return _Rule(steps[0], steps[1:], declaration) if steps else None


def _rules_by_name(css: str) -> dict[str, list[_Rule]]:
    """Each rule under one name of its subject: a class or an id, if it has one."""
    rules: defaultdict[str, list[_Rule]] = defaultdict(list)
    for word, pattern in _DECLARATIONS:
        for selectors, style in _rules_with(css, word):
            match = re.search(pattern, style)
            if match:
                declaration = _SHIFTS.get(word, match[0])
                for rule in filter(None, (_rule(one, declaration) for one in selectors.split(","))):
                    rules[min(rule.subject)].append(rule)
    return {name: found[-_MOST_PER_NAME:] for name, found in rules.items()}


@lru_cache(maxsize=200)
def _compound(tag: str, classes: str, name: str) -> Compound:
    return frozenset([tag, "#" + name, *["." + one for one in classes.split()]])


def _names(element: Element) -> Compound:
    return _compound(element.tag, element.attrs.get("class", ""), element.attrs.get("id", ""))


def _matches(rule: _Rule, element: Element) -> bool:
    if not rule.subject <= _names(element):
        return False
    around = map(_names, element.ancestors(_FARTHEST_ANCESTOR))
    return all(any(step <= names for names in around) for step in rule.ancestors)


def _candidates(tree: Tree, rules: dict[str, list[_Rule]]) -> Iterator[tuple[Element, str]]:
    classes = {name[1:] for name in rules if name[0] == "."}
    for name in rules:
        if name[0] == "#" and name[1:] in tree.by_id:
            yield tree.by_id[name[1:]], name
        yield from ((element, name) for element in tree.by_tag.get(name, ()))
    for elements in tree.by_tag.values() if classes else ():
        for element in elements:
            if "class" in element.attrs and not classes.isdisjoint(element.attrs["class"].split()):
                for name in sorted(classes.intersection(element.attrs["class"].split())):
                    yield element, "." + name


def apply_sheets(tree: Tree) -> None:
    css = "".join(sheet.text() for sheet in tree.by_tag["style"] if applies(sheet))
    rules = _rules_by_name(without_comments(css))
    in_series: defaultdict[Element | None, dict[Element, None]] = defaultdict(dict)
    for element, name in _candidates(tree, rules):
        for rule in rules[name]:
            if not _matches(rule, element):
                continue
            if not rule.declaration.startswith("content"):
                style = f"{rule.declaration};{element.attrs.get('style', '')}"
                element.attrs = {**element.attrs, "style": style}
            elif element.tag not in ("li", "div", "p", "dd"):
                in_series[element.parent][element] = None
    for series in in_series.values():
        for element in list(series)[:-1]:
            element.children.append(", ")
