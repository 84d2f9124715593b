"""Decide what a reader can see, at once or after a click on a tab, an accordion or an arrow.

An attribute, a class, a style or a small style sheet gives an element its `_State`. A closed one
still counts as visible if it is a panel or a slide: `<div class=faq-answer hidden>` is read, and
`<div class=error hidden>` is not.
"""

from __future__ import annotations

import re
from collections import Counter
from enum import Enum, auto

from fetchlib.markup.parse.tree import MAX_DEPTH, NEVER_SHOWN, Element, Tree

_ZERO = r"\s*:\s*(?:0(?:\.0{1,9})?|\.0{1,9})(?:px|pt|r?em|%)?\s*(?:[;!]|$)"  # ": 0.0px;"
_REMOVED = r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))"
_OUT_OF_SIGHT = (  # "left: -9999px", "clip: rect(0, 0, 0, 0)"
    r"(?<![\w-])(?:(?:left|top|right|text-indent|margin-left)\s*:\s*-(?:\d{4}|999|\d{3}r?em)"
    r"|clip\s*:\s*rect\(\s*[01](?:px)?[\s,]+[01](?:px)?[\s,]"
    r"|clip-path\s*:\s*inset\((?:50|100)%|transform\s*:\s*scale\(0\))"
)
# A font of a pixel or less, or no colour
_NO_INK = rf"(?<![\w-])(?:font-size(?:{_ZERO}|\s*:\s*(?:1|0?\.\d+)p[xt])|color\s*:\s*transparent)"
# An opacity under 0.05
_SEE_THROUGH = r"(?<![\w-])opacity\s*:\s*(?:0|0?\.0(?:[0-4]\d{0,9})?)%?\s*(?:[;!]|$)"
_NO_ROOM = rf"(?<![\w-])(?:max-)?(?:height|width){_ZERO}"
_ANIMATED = "transform transition animat will-change data-w-id framer fade reveal aos".split()
_PANEL = (
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:pan|content)|accordion|collaps|faq|answer|spoiler|expand"
    r"|disclos|toggle|(?:read|show)[-_]?more|full[-_]?(?:text|desc)"
)
_STATUS = r"indicator|badge|accepted"  # hidden since it does not apply, so no click shows it
_SLIDE_WORDS = ("slide", "gallery", "carousel", "swiper")
FOR_SCREEN_READERS = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only blind "
    "a11y-hidden".split()
)
_HIDING_CLASSES = frozenset({"hidden", "d-none", "is-hidden"})
# "md:block" or "d-lg-flex" shows on a wide screen what "hidden" hides on a narrow one.
_SHOWN_WHEN_WIDE = r":(?:block|flex|grid|inline|table|contents)|\bd-\w\w-(?!none)"
_SIMPLE_SELECTOR = r"[a-z0-9]*([.#][\w-]+)"
# Only small sheets are read: a framework's thousands of rules describe states that scripts switch.
_LARGEST_SHEET = 5000  # characters
_MOST_CSS = 20_000  # characters
_LEAST_HEADED_SLIDES = 3


class _State(Enum):
    """What a style or a class does to an element."""

    SHOWN = auto()
    CLOSED = auto()  # a click may open it
    GONE = auto()
    FADED = auto()  # closed, unless it is about to fade in
    INKLESS = auto()  # gone, unless its children have ink of their own


def without_comments(css: str) -> str:
    return re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css) if "/*" in css else css


def _unescaped(match: re.Match[str]) -> str:
    return match[2] or chr(min(int(match[1], 16), 0x7F))


def _plain(style: str) -> str:
    """Declarations as a browser reads them, without comments and escapes."""
    style = without_comments(style)
    if "\\" in style:
        style = re.sub(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", _unescaped, style)
    return style.lower()


def _effect(style: str) -> _State:
    """Each pattern is compiled and tried only if a word of it is there."""
    if ("none" in style or "visibility" in style) and re.search(_REMOVED, style):
        return _State.CLOSED
    is_displaced = ":-" in style.replace(" ", "") or "clip" in style or "scale" in style
    if is_displaced and re.search(_OUT_OF_SIGHT, style):
        return _State.CLOSED
    if "overflow" in style and "padding" not in style and re.search(_NO_ROOM, style):
        return _State.CLOSED
    if "opacity" in style and re.search(_SEE_THROUGH, style) and not _is_animated(style):
        return _State.FADED
    may_lack_ink = "font-size" in style or "transparent" in style
    if may_lack_ink and "background-clip" not in style and re.search(_NO_INK, style):
        return _State.INKLESS
    return _State.SHOWN


def _is_animated(words: str) -> bool:
    return any(word in words for word in _ANIMATED)


def applies(sheet: Element) -> bool:
    in_noscript = sheet.parent is not None and sheet.parent.tag == "noscript"
    return not in_noscript and sheet.attrs.get("media", "all") in ("all", "screen")


def _hidden_by_style_sheets(tree: Tree) -> set[str]:
    """Selectors `.name` and `#name` that one unconditional rule hides and no other mentions."""
    sheets = [sheet.text() for sheet in tree.by_tag["style"] if applies(sheet)]
    small = "".join(sheet for sheet in sheets if len(sheet) < _LARGEST_SHEET)
    css = without_comments(small[:_MOST_CSS])
    hidden: set[str] = set()
    depth = 0
    for rule in css.split("}"):
        selectors, _, style = rule.rpartition("{")
        depth += rule.count("{") - 1
        effect = _effect(_plain(style)) if depth == 0 else _State.SHOWN
        is_entering = effect is _State.FADED and _is_animated(selectors.lower())
        if effect is not _State.SHOWN and not is_entering:
            simple = (re.fullmatch(_SIMPLE_SELECTOR, one.strip()) for one in selectors.split(","))
            hidden.update(match[1] for match in simple if match)
    mentions = Counter(re.findall(r"[.#][\w-]+", css) if hidden else ())
    return {name for name in hidden if mentions[name] == 1}


def _start_of_classes(parent: Element) -> str:
    """The start of its class attribute. All of a long one, for each child, would be slow."""
    return parent.attrs.get("class", "")[:500].lower()


def _kind(element: Element) -> tuple[str, str]:
    """What the slides of one show have in common."""
    names = [name for name in element.attrs.get("class", "").split() if name not in _HIDING_CLASSES]
    return element.tag, (names[0] if names else element.get("id")).rstrip("0123456789")


class Visibility:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._selectors = _hidden_by_style_sheets(tree)
        self._closed_classes = _HIDING_CLASSES.union(
            name[1:] for name in self._selectors if name[0] == "."
        )
        self._by_class = {"": _State.SHOWN}
        self._by_style = {"": _State.SHOWN}
        self._controlled = {
            name
            for control in tree.with_attribute["aria-controls"]
            for name in control.attrs.get("aria-controls", "").split()
        }
        self._kinds_inside: dict[Element, dict[tuple[str, str], list[Element]]] = {}
        self._revealed: set[Element] = set()

    def hides(self, element: Element) -> bool:
        if element.tag in NEVER_SHOWN:
            return True
        if element.tag == "dialog":
            return "open" not in element.attrs
        state = self._state(element)
        if state == _State.SHOWN or element in self._revealed:
            return False
        return state == _State.GONE or not (self._is_panel(element) or self._is_slide(element))

    def is_closed(self, element: Element) -> bool:
        return self._state(element) != _State.SHOWN or element.attrs.get("aria-hidden") == "true"

    def shows_class(self, names: str) -> bool:
        """True if only its tag or another attribute could hide an element of these classes."""
        return self._state_of_classes(names) == _State.SHOWN

    def _state(self, element: Element) -> _State:
        attrs = element.attrs
        if "hidden" in attrs or (self._selectors and "#" + attrs.get("id", "") in self._selectors):
            return _State.CLOSED
        state = self._state_of_classes(attrs.get("class", ""))
        if state == _State.SHOWN and "style" in attrs:
            return self._state_of_style(element)
        return state

    def _state_of_classes(self, names: str) -> _State:
        if names in self._by_class:
            return self._by_class[names]
        classes = names.split()
        state = _State.SHOWN
        if not self._closed_classes.isdisjoint(classes) and not re.search(_SHOWN_WHEN_WIDE, names):
            state = _State.CLOSED
        is_unseen = not FOR_SCREEN_READERS.isdisjoint(classes)
        if is_unseen and "not-sr-only" not in names.replace("focus:not-sr-only", ""):
            state = _State.GONE
        self._by_class[names] = state
        return state

    def _state_of_style(self, element: Element) -> _State:
        style = element.attrs["style"]
        if style not in self._by_style:
            self._by_style[style] = _effect(_plain(element.get("style")))
        effect = self._by_style[style]
        if effect == _State.FADED:
            is_entering = _is_animated(" ".join([*element.attrs, element.get("class")]))
            return _State.SHOWN if is_entering else _State.CLOSED
        if effect == _State.INKLESS:
            # A zero size on a wrapper only closes the gaps between children that set their own.
            children = element.child_elements()
            is_wrapper = any("class" in child.attrs or "style" in child.attrs for child in children)
            return _State.SHOWN if is_wrapper or element.tag == "img" else _State.GONE
        return effect

    def _is_panel(self, element: Element) -> bool:
        attrs = element.attrs
        if attrs.get("hidden") == "until-found" or attrs.get("id") in self._controlled:
            return True
        if attrs.get("role") in ("tabpanel", "region") or "data-state" in attrs:
            return True
        names = f"{attrs.get('class', '')} {attrs.get('id', '')}".lower()
        if re.search(_STATUS, names):
            return False
        if re.search(_PANEL, names):
            return True
        around = _start_of_classes(element.parent) if element.parent else ""
        return element.tag in ("div", "dd", "section") and re.search(_PANEL, around) is not None

    def _is_slide(self, element: Element) -> bool:
        """One of a series that is named as a show, or whose parts all have a heading."""
        parent = element.parent
        if parent is None or element.tag not in ("div", "section", "li", "figure", "article"):
            return False
        if parent not in self._kinds_inside:
            kinds = self._kinds_inside[parent] = {}
            for child in parent.child_elements():
                kinds.setdefault(_kind(child), []).append(child)
        series = self._kinds_inside[parent].get(_kind(element), [])
        if len(series) < 2 or not _kind(element)[1]:
            return False
        names = f"{_kind(element)[1].lower()} {_start_of_classes(parent)}"
        if any(word in names for word in _SLIDE_WORDS):
            return True
        if len(series) < _LEAST_HEADED_SLIDES or self._state(series[0]) != _State.SHOWN:
            return False
        is_one_at_a_time = self._state(series[1]) != _State.SHOWN != self._state(series[-1])
        return is_one_at_a_time and all(part.find("h2", "h3") for part in (series[0], element))

    def reveal_page_wrapper(self, visible_size: int) -> bool:
        """Show a page that is hidden until its scripts have run. Return whether it was."""
        by_tag = self._tree.by_tag
        landmarks = by_tag["main"][:1] + by_tag["h1"][:1]
        middles = [
            by_tag[tag][len(by_tag[tag]) // 2]
            for tag, least in (("p", 1), ("a", 50), ("tr", 5))
            if len(by_tag[tag]) >= least
        ]
        hidden = {subject: self._hidden_around(subject) for subject in landmarks + middles}
        if not any(hidden.values()):
            return False
        from fetchlib.markup.repair.wrappers import page_wrappers

        self._revealed = page_wrappers(self._tree, hidden, self.hides, visible_size)
        if self._revealed:  # then its style sheets too describe the page before loading
            self._selectors, self._closed_classes, self._by_class = set(), _HIDING_CLASSES, {}
        return bool(self._revealed)

    def _hidden_around(self, subject: Element) -> list[Element]:
        """The hidden elements that hold it, from the innermost outwards."""
        if subject.end > subject.start:
            return []
        around = (subject, *subject.ancestors(MAX_DEPTH))
        hidden = [element for element in around if self.hides(element)]
        is_for_good = any(
            element.tag in NEVER_SHOWN or element.tag == "dialog" for element in hidden
        )
        return [] if is_for_good else hidden
