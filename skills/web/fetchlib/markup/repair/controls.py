"""What a form control says to a reader: a tick, a list of choices, the text in a box."""

from __future__ import annotations

import re
from collections import Counter, defaultdict

from fetchlib.markup.parse.tokenizer import attributes, tokenize, unescape
from fetchlib.markup.parse.tree import Element, Tree

_TICKED = "[x] "
_UNTICKED = "[ ] "
_SELECTED = " (selected)"
_TASK_WORDS = ("task", "todo", "to-do", "checklist")
_ITEM_STATES = {"true": _TICKED, "checked": _TICKED, "false": _UNTICKED, "unchecked": _UNTICKED}
_NEAR = 5  # levels between a box and its list item or cell
_TEXT_FIELDS = ("", "text", "url", "email", "tel", "number", "search")
# Lists that steer the site or fill in a form, and say nothing about the page's subject.
_STEERING = (
    "sort|order|lang|locale|translat|countr|currenc|month|year|archive|categor|cat\\b|qty|quantity"
    "|page|limit|jump|nav|menu|search|filter|theme|rating|location\\."
)


def _put_before_text(item: Element, mark: str) -> None:
    for holder in (item, *item.first_elements()):
        for index, child in enumerate(holder.children[:_NEAR]):
            if isinstance(child, str) and child.strip():
                holder.children[index] = mark + child.lstrip()
                return
            if not isinstance(child, str) and child.short_text().strip():
                break
    item.children.insert(0, mark)


def _shows_states(group: list[tuple[Element, Element]]) -> bool:
    """Whether the checkboxes, each with its item, are a task list, and not a filter or a menu."""
    box, item = group[0]
    names = (box.get("class") + item.get("class")).lower()
    if "toggle" in names or "nav" in names or "hidden" in box.attrs:
        return False
    is_fixed = "disabled" in box.attrs and ("name" not in box.attrs or "checked" in box.attrs)
    if is_fixed or any(word in names for word in _TASK_WORDS):
        return True
    return len({"checked" in box.attrs for box, _ in group}) == 2


def mark_tasks(tree: Tree) -> None:
    """Write [x] or [ ] before each item of a list or table in which some box shows a state."""
    marks: dict[Element, str] = {}
    groups: defaultdict[Element | None, list[tuple[Element, Element]]] = defaultdict(list)
    for box in tree.by_tag["input"]:
        around = list(box.ancestors(_NEAR))
        item = next((outer for outer in around if outer.tag in ("li", "td", "p")), None)
        item = item or box.parent
        if item and box.get("type").lower() == "checkbox":
            owners = (outer for outer in item.ancestors(_NEAR) if outer.tag != "tr")
            groups[next(owners, None)].append((box, item))
    for group in groups.values():
        if _shows_states(group):
            boxes_in = Counter(item for _, item in group)
            for box, item in group:
                is_alone = boxes_in[item] == 1 and item.tag in ("li", "td", "p")
                marks[item if is_alone else box] = _TICKED if "checked" in box.attrs else _UNTICKED
    for name in ("data-checked", "data-list"):  # as rich-text editors write it
        for item in tree.with_attribute[name]:
            if item.tag == "li" and item.get(name) in _ITEM_STATES:
                marks[item] = _ITEM_STATES[item.get(name)]
    for item, mark in marks.items():
        _put_before_text(item, mark)


def _state_of_option(attrs: dict[str, str]) -> str:
    if "selected" in attrs:
        return "" if "disabled" in attrs else _SELECTED  # with both, it is a prompt
    return " (unavailable)" if "disabled" in attrs else ""


def _options(select: Element) -> list[str]:
    options: list[str] = []
    attrs: dict[str, str] | None = None
    for text, tag, inside in tokenize(select.text()):
        label = " ".join(text.split())
        if attrs is not None and label and attrs.get("value") != "" and "hidden" not in attrs:
            options.append(label + _state_of_option(attrs))
        attrs = attributes(inside) if tag == "option" and inside is not None else None
    return options


def choices(select: Element) -> str:
    names = " ".join(map(select.get, ("name", "id", "class", "aria-label", "onchange")))
    if re.search(_STEERING, names.lower().replace("border", "")):
        return ""
    options = _options(select)
    return options[0].removesuffix(_SELECTED) if len(options) == 1 else " / ".join(options)


def show_fixed_values(tree: Tree) -> None:
    """A field that cannot be edited is there to be read or copied, as an install command is."""
    for field in tree.by_tag["input"]:
        is_fixed = "readonly" in field.attrs or "disabled" in field.attrs
        if is_fixed and field.get("type").lower() in _TEXT_FIELDS and field.get("value").strip():
            field.tag = "code"
            field.children = [" " + " ".join(field.get("value").split()) + " "]


def text_to_copy(area: Element) -> str:
    """The content of a text area, unless it is a prompt or repeats a highlighted copy."""
    names = f"{area.get('class')} {area.get('id')} {area.get('name')}".lower()
    text = unescape(area.text())
    if "crayon" in names or "urvanov" in names:
        return ""
    is_fixed = "readonly" in area.attrs or "disabled" in area.attrs
    return text if is_fixed or "code" in names or "\n" in text.strip() else ""
