"""Decide what a reader can see, at once or after a click on a tab or an accordion."""

from __future__ import annotations

import re

from fetchlib.markup.tree import Element, Tree

NEVER_SHOWN = frozenset(
    "audio canvas datalist iframe meta noembed object rp rt script select style svg template textarea title video".split()
)
_ZERO = r"\s*:\s*(?:0(?:\.0{1,9})?|\.0{1,9})(?:px|pt|r?em|%)?\s*(?:[;!]|$)"
_REMOVED = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))")
_OUT_OF_SIGHT = re.compile(
    r"(?<![\w-])(?:(?:left|top|right|text-indent|margin-left)\s*:\s*-(?:\d{4}|999|\d{3}r?em)"
    r"|clip\s*:\s*rect\(\s*[01](?:px)?[\s,]+[01](?:px)?[\s,]|clip-path\s*:\s*inset\((?:50|100)%|transform\s*:\s*scale\(0\))"
)
_NO_INK = re.compile(
    rf"(?<![\w-])(?:font-size(?:{_ZERO}|\s*:\s*(?:1|0?\.\d+)p[xt])|color\s*:\s*transparent)"
)
_SEE_THROUGH = re.compile(rf"(?<![\w-])opacity{_ZERO}")
_NO_ROOM = re.compile(rf"(?<![\w-])(?:max-)?(?:height|width){_ZERO}")
_ANIMATED = re.compile(
    r"transform|transition|animat|will-change|data-w-id|framer|fade|reveal|data-aos"
)
_PANEL = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:pan|content)|accordion|collaps|faq|answer|spoiler|expand|disclos|toggle"
    r"|(?:read|show)[-_]?more|full[-_]?(?:text|desc)"
)
_FOR_SCREEN_READERS = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only blind a11y-hidden".split()
)
_HIDING_CLASSES = frozenset({"hidden", "d-none", "is-hidden"})
_SHOWN_WHEN_WIDE = re.compile(r":(?:block|flex|grid|inline|table|contents)|\bd-\w\w-(?!none)")
_SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*([.#][\w-]+)")
_SMALLEST_PAGE = 500


def _out_of_sight(style: str) -> bool:
    return bool(
        _OUT_OF_SIGHT.search(style)
        or ("overflow" in style and "padding" not in style and _NO_ROOM.search(style))
    )


def _hidden_by_style_sheets(tree: Tree) -> set[str]:
    """Selectors `.name` and `#name` that one unconditional rule hides and no other rule mentions."""
    sheets = [sheet.text() for sheet in tree.by_tag["style"] if _applies(sheet)]
    # Only small sheets: a framework's thousands of rules describe states that scripts switch.
    css = re.sub(
        r"/\*[^*]*\*/", "", "".join(sheet for sheet in sheets if len(sheet) < 5000)[:20_000]
    )
    hidden: set[str] = set()
    depth = 0
    for rule in css.split("}"):
        selectors, _, style = rule.lower().rpartition("{")
        depth += rule.count("{") - 1
        if depth == 0 and (_REMOVED.search(style) or _out_of_sight(style) or _NO_INK.search(style)):
            simple = (
                _SIMPLE_SELECTOR.fullmatch(selector.strip())
                for selector in rule[: len(selectors)].split(",")
            )
            hidden.update(match[1] for match in simple if match)
    mentions = re.findall(r"[.#][\w-]+", css) if hidden else []
    return {name for name in hidden if mentions.count(name) == 1}


def _applies(sheet: Element) -> bool:
    in_noscript = sheet.parent is not None and sheet.parent.tag == "noscript"
    return not in_noscript and sheet.attrs.get("media", "all") in ("all", "screen")


class Visibility:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._selectors = _hidden_by_style_sheets(tree)
        self._closed_classes = _HIDING_CLASSES.union(
            name[1:] for name in self._selectors if name[0] == "."
        )
        self._by_class: dict[str, str] = {"": ""}
        self._controlled = {
            name
            for el in tree.with_attribute["aria-controls"]
            for name in el.attrs["aria-controls"].split()
        }
        self._revealed: set[Element] = set()

    def hides(self, element: Element) -> bool:
        attrs = element.attrs
        if element.tag in NEVER_SHOWN:
            return element.tag != "template" or not (
                "shadowrootmode" in attrs or "shadowroot" in attrs
            )
        if not attrs:
            return element.tag == "dialog"
        names = attrs.get("class", "")
        state = self._by_class[names] if names in self._by_class else self._state_of_classes(names)
        if "style" in attrs:
            state = state or self._state_of_style(element)
        if "hidden" in attrs or (self._selectors and "#" + attrs.get("id", "") in self._selectors):
            state = "closed"
        if element.tag == "dialog":
            return "open" not in attrs
        return (
            bool(state)
            and element not in self._revealed
            and (state == "gone" or not self._opens(element))
        )

    def shows_class(self, names: str) -> bool:
        """True if only its tag or another attribute could hide an element of these classes."""
        return not self._state_of_classes(names)

    def _state_of_classes(self, names: str) -> str:
        classes = names.split()
        state = (
            ""
            if self._closed_classes.isdisjoint(classes) or _SHOWN_WHEN_WIDE.search(names)
            else "closed"
        )
        if not _FOR_SCREEN_READERS.isdisjoint(classes) and "not-sr-only" not in names.replace(
            "focus:not-sr-only", ""
        ):
            state = "gone"
        self._by_class[names] = state
        return state

    @staticmethod
    def _state_of_style(element: Element) -> str:
        style = element.attrs["style"].lower()
        if _REMOVED.search(style) or _out_of_sight(style):
            return "closed"
        if _SEE_THROUGH.search(style) and not _ANIMATED.search(
            " ".join([*element.attrs, style, element.get("class")])
        ):
            return "closed"
        if _NO_INK.search(style) and "background-clip" not in style and element.tag != "img":
            # A zero size on a wrapper only closes the gaps between children that set their own.
            restyled = (
                c
                for c in element.children
                if not isinstance(c, str) and ("class" in c.attrs or "style" in c.attrs)
            )
            return "" if any(restyled) else "gone"
        return ""

    def _opens(self, element: Element) -> bool:
        attrs = element.attrs
        if attrs.get("hidden") == "until-found" or attrs.get("id") in self._controlled:
            return True
        if attrs.get("role") in ("tabpanel", "region") or "data-state" in attrs:
            return True
        if _PANEL.search(f"{attrs.get('class', '')} {attrs.get('id', '')}".lower()):
            return True
        around = element.parent.attrs.get("class", "").lower() if element.parent else ""
        return element.tag in ("div", "dd", "section") and _PANEL.search(around) is not None

    def reveal_page_wrapper(self, visible_size: int) -> bool:
        """Some sites hide the whole page until their scripts have loaded. True if such a wrapper is now shown."""
        by_tag = self._tree.by_tag
        middles = [
            found[len(found) // 2]
            for found, least in ((by_tag["p"], 1), (by_tag["a"], 50))
            if len(found) >= least
        ]
        for subject in by_tag["main"][:1] + by_tag["h1"][:1] + middles:
            wrappers = []
            element: Element | None = subject
            while element:
                if self.hides(element):
                    wrappers.append(element)
                element = element.parent
            if wrappers and not any(wrapper.tag in NEVER_SHOWN for wrapper in wrappers):
                size = sum(
                    len(node.strip())
                    for node in wrappers[-1].walk(lambda inner: inner.tag in NEVER_SHOWN)
                    if isinstance(node, str)
                )
                if size > max(_SMALLEST_PAGE, visible_size * (3 if subject in middles else 0.5)):
                    self._revealed.update(wrappers)
        if self._revealed:  # then its style sheets too describe the page before loading
            self._selectors, self._closed_classes, self._by_class = set(), _HIDING_CLASSES, {}
        return bool(self._revealed)
