"""Apply the few rules of a page's own style sheets that change what its text means.

They strike text out, raise or lower it, letter a list or draw commas. A rule that matches an
element is copied into its `style` attribute, where the later steps look:

    .sale .was { text-decoration: line-through }
    <p class=sale><i class=was>  ->  <i class=was style="text-decoration: line-through">

Selectors may name tags, classes, ids, ancestors, and a first or last child. A rule with any other
condition is passed over. Sheets are large, so they are searched for a few words, and not parsed.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from fetchlib.base.typed import NamedTuple
from fetchlib.markup.parse.tree import Element, Tree
from fetchlib.markup.repair.visibility import applies, without_comments


class _Wanted(NamedTuple):
    word: str  # what is searched for
    pattern: str  # what the rule's declarations, up to that word, must then hold
    means: str = ""  # the declaration that it amounts to, if not the pattern's match


_STRIKES = "text-decoration:line-through"
_UNSTRIKES = "text-decoration:none"
_DRAWS_COMMA = "content:','"
# Without a smaller font, an offset only lines up an icon: "font-size: .75em; position: relative;"
_SMALL = r"font-size:\s*(?:0?\.\d+em|\d\d%|[4-8](?:\.\d+)?pt)[^{}]{0,200}?[\s;]"
_LIST_STYLE = r"list-style(?:-type)?\s*:[^;]{0,40}"
_STRIKING = _Wanted(
    "line-through", r"text-decoration(?:-line)?\s*:[^;]{0,40}line-through", _STRIKES
)
_UNSTRIKING = tuple(
    _Wanted(f"{name}:{gap}none", "", _UNSTRIKES)
    for name in ("text-decoration", "text-decoration-line")
    for gap in ("", " ")
)
_WANTED = (
    _Wanted("top: -0.", _SMALL + "top: -0.", "vertical-align:super"),
    _Wanted("top: 0.", _SMALL + "top: 0.", "vertical-align:sub"),
    _Wanted("vertical-align: sub", _SMALL + "vertical-align: sub"),
    _STRIKING,
    _Wanted("super", r"vertical-align\s*:\s*super"),
    *(_Wanted(name, _LIST_STYLE + name) for name in ("er-alpha", "er-latin", "er-roman")),
    *(
        _Wanted(comma, r"""content\s*:\s*["'],""", _DRAWS_COMMA)
        for comma in (':",', ":',", ': ",', ": ',")
    ),
)
_COMMA_PLACE = r":not\(:(?:last|first)-(?:child|of-type)\)|::?(?:after|before)"
_PLAIN_SELECTOR = r"(?:[\w\s.#>-]|:first-child|:last-child)+"
_LONGEST_RULE = 1000  # characters
_MOST_RULES = 500  # for each word
_MOST_PER_NAME = 8  # rules about one class, id or tag
_FARTHEST_ANCESTOR = 20  # levels

Compound = frozenset[str]  # what a selector asks of one element, such as {"li", ".done"}


class _Rule(NamedTuple):
    selector: str
    subject: Compound
    ancestors: list[Compound]  # from the innermost outwards
    declaration: str
    position: int  # in the CSS

    def precedence(self) -> tuple[int, int, int, int]:
        """As in CSS: ids, then classes, then tags, then the later rule."""
        signs = [name[0] for step in (self.subject, *self.ancestors) for name in step]
        classes = signs.count(".") + signs.count(":")
        return signs.count("#"), classes, len(signs), self.position


def _rule(selector: str, declaration: str, position: int) -> _Rule | None:
    if declaration == _DRAWS_COMMA:
        selector = re.sub(_COMMA_PLACE, "", selector).rpartition("+")[2]
    if not re.fullmatch(_PLAIN_SELECTOR, selector):
        return None
    steps = [frozenset(re.findall(r"[.#:]?[\w-]+", step)) for step in re.split(r"[\s>]+", selector)]
    steps = [step for step in reversed(steps) if step]
    return _Rule(selector.strip(), steps[0], steps[1:], declaration, position) if steps else None


def _rules_with(css: str, wanted: _Wanted) -> Iterator[_Rule]:
    position = 0
    for _ in range(_MOST_RULES):
        found = css.find(wanted.word, position)
        if found < 0:
            return
        position = found + len(wanted.word)
        before, _, style = css[max(found - _LONGEST_RULE, 0) : position].rpartition("{")
        selectors = before[max(map(before.rfind, "{};")) + 1 :]
        if match := re.search(wanted.pattern, style):
            declaration = wanted.means or match[0]
            yield from filter(
                None, (_rule(one, declaration, found) for one in selectors.split(","))
            )


def _with_exceptions(css: str, rules: list[_Rule]) -> list[_Rule]:
    """Add the rules that take a stroke away again, as `.price.new` may after `.price`."""
    return rules + [rule for wanted in _UNSTRIKING for rule in _rules_with(css, wanted)]


def striking_rules(css: str) -> str:
    """Reduce a sheet to what decides whether text is struck out. It holds no "<"."""
    css = without_comments(css)
    rules = list(_rules_with(css, _STRIKING))
    if not rules:
        return ""
    rules = sorted(_with_exceptions(css, rules), key=lambda rule: rule.position)
    return "".join(f"{rule.selector}{{{rule.declaration}}}" for rule in rules)


def _by_name(rules: list[_Rule]) -> dict[str, list[_Rule]]:
    """Each rule under one name of its subject: a class or an id, if it has one."""
    found: defaultdict[str, list[_Rule]] = defaultdict(list)
    for rule in rules:
        names = [name for name in rule.subject if name[0] != ":"]
        if names:
            found[min(names)].append(rule)
    return {name: its_rules[-_MOST_PER_NAME:] for name, its_rules in found.items()}


@lru_cache(maxsize=200)
def _compound(tag: str, classes: str, name: str) -> Compound:
    return frozenset([tag, "#" + name, *["." + one for one in classes.split()]])


def _is_at_edge(element: Element, which: str) -> bool:
    siblings = element.parent.children if element.parent else []
    in_order = iter(siblings) if which == ":first-child" else reversed(siblings)
    return next((node for node in in_order if not isinstance(node, str)), None) is element


def _fits(step: Compound, element: Element) -> bool:
    names = _compound(element.tag, element.attrs.get("class", ""), element.attrs.get("id", ""))
    return all(name[0] == ":" and _is_at_edge(element, name) for name in step - names)


def _matches(rule: _Rule, element: Element) -> bool:
    if not _fits(rule.subject, element):
        return False
    around = element.ancestors(_FARTHEST_ANCESTOR)  # each step goes on where the last one stopped
    return all(any(_fits(step, outer) for outer in around) for step in rule.ancestors)


def _candidates(tree: Tree, names: set[str]) -> Iterator[tuple[Element, str]]:
    """Each element that has one of the names, with that name."""
    for name in sorted(names):
        if name[0] == "#" and name[1:] in tree.by_id:
            yield tree.by_id[name[1:]], name
        yield from ((element, name) for element in tree.by_tag.get(name, ()))
    classes = {name[1:] for name in names if name[0] == "."}
    if not classes:
        return
    for elements in tree.by_tag.values():
        for element in elements:
            if "class" in element.attrs and not classes.isdisjoint(element.attrs["class"].split()):
                for name in sorted(classes.intersection(element.attrs["class"].split())):
                    yield element, "." + name


def _matched(tree: Tree, rules: list[_Rule]) -> dict[Element, list[_Rule]]:
    by_name = _by_name(rules)
    matched: defaultdict[Element, list[_Rule]] = defaultdict(list)
    for element, name in _candidates(tree, set(by_name)):
        matched[element] += [rule for rule in by_name[name] if _matches(rule, element)]
    return matched


def _declarations(rules: list[_Rule]) -> set[str]:
    """What holds for an element that all these rules match."""
    declarations = {rule.declaration for rule in rules}
    if _UNSTRIKES in declarations:
        rivals = [rule for rule in rules if rule.declaration in (_STRIKES, _UNSTRIKES)]
        if max(rivals, key=_Rule.precedence).declaration == _UNSTRIKES:
            declarations.discard(_STRIKES)
    return declarations - {_UNSTRIKES}


def apply_sheets(tree: Tree) -> None:
    css = without_comments("".join(one.text() for one in tree.by_tag["style"] if applies(one)))
    found = [rule for wanted in _WANTED for rule in _rules_with(css, wanted)]
    matched = _matched(tree, found)
    if any(rule.declaration == _STRIKES for rules in matched.values() for rule in rules):
        matched = _matched(tree, _with_exceptions(css, found))
    series: defaultdict[Element | None, list[Element]] = defaultdict(list)
    for element, rules in matched.items():
        declarations = _declarations(rules)
        if _DRAWS_COMMA in declarations and element.tag not in ("li", "div", "p", "dd"):
            series[element.parent].append(element)
        if styles := sorted(declarations - {_DRAWS_COMMA}):
            element.attrs = {**element.attrs, "style": ";".join([*styles, element.get("style")])}
    for members in series.values():
        for element in members[:-1]:
            element.children.append(", ")
