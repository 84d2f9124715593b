"""Read the elements that are more than a wrapper around text.

`SpecialReader.read` looks an element up by its tag, then by the purpose that its classes give it.
The tables at the end name the reader for each. A reader may add text to the draft, as an emoji's
picture adds its `alt`, and returns what is left to do.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum, auto

from fetchlib.markup.blocks import css_roles
from fetchlib.markup.blocks.block import LINE_BREAK, MONOSPACE, SPACE, VERBATIM, Run
from fetchlib.markup.blocks.css_roles import Purpose
from fetchlib.markup.blocks.draft import LABELS, Deferred, Draft
from fetchlib.markup.parse.tree import BLOCK_TAGS, HEADINGS, NEVER_SHOWN, UNPARSED, Element, Tree
from fetchlib.markup.repair.visibility import FOR_SCREEN_READERS, Visibility


class Action(Enum):
    """What the caller is to do with an element."""

    SKIP = auto()  # it is hidden, or its text is in the draft already
    ENTER = auto()
    ENTER_STRUCK = auto()
    END_BLOCK = auto()
    READ_CODE = auto()


# An element with none of these, and with classes in `plain_classes`, needs no closer look.
NOTABLE_TAGS = NEVER_SHOWN.union(
    "br img pre xmp code math mjx-container button sup sub svg select textarea iframe".split(),
    ["dialog"],
)
_TELLING_ATTRIBUTES = frozenset(css_roles.SOURCE_ATTRIBUTES + css_roles.STRIKE_ATTRIBUTES)
NOTABLE_ATTRIBUTES = _TELLING_ATTRIBUTES | {"id", "name", "style", "hidden"}
_PERMALINK_SIGNS = frozenset(["¶", "#", "§", "🔗", "\uf0c1", ""])
_LONGEST_SCRIPT = 60  # characters; a longer <sup> is only small print
_LONGEST_NOTE_MARK = 3  # digits
_LONGEST_VERB = 30  # characters of a button that say what it does
_MOST_ICONS = 20
_NEAR = 5  # levels
_LONGEST_PRICE = 40  # characters
_CROSS_NAMES = ("-x ", '-x"', "xmark", "cross", "times")
_MORE_THAN_TEXT = BLOCK_TAGS | {"img", "math"}
_STATUS_OR_METHOD = (  # "404 Not found", "4XX", "default", "POST /pets"
    r"\s*(?:[1-5](?:\d\d|XX)(?![\d.,%a-z])|default|(?i:get|post|put|patch|delete) ?/)"
)
_ABOUT_COPYING = r"(?i)[ck]opi|copy|clipboard|edit|복사|コピー|复制"
_MOST_SIBLINGS = 30
_FORMULA_CLASSES = ("latex", "math", "equation", "formula")


def _names_its_icons(wrapper: Element, icon: Element) -> bool:
    """Whether an icon is the first in a labelled wrapper that holds no text, such as a rating."""
    if wrapper.tag not in ("span", "i", "kbd") or LABELS.isdisjoint(wrapper.attrs):
        return False
    nodes = wrapper.children[:_MOST_ICONS]
    has_text = any(node.strip() if isinstance(node, str) else node.tag != "svg" for node in nodes)
    return not has_text and wrapper.find("svg") is icon


def _set_as_paragraph(button: Element) -> None:
    """An API's response or endpoint is a button that opens its details, yet its words are text."""
    button.tag = "p"
    for inner in list(button.first_elements()):
        if inner.tag in ("div", "p", "span") and inner.children:
            inner.tag = "span"
            inner.children.insert(0, " ")


def _shows_what_it_copies(control: Element) -> bool:
    """Such as a button with the words `cargo add sluice`, below "Run this command:"."""
    text = control.short_text().strip()
    if " " not in text or re.search(_ABOUT_COPYING, text):
        return False
    siblings = control.parent.children[:_MOST_SIBLINGS] if control.parent else []
    elements = [node for node in siblings if not isinstance(node, str)]
    pairs = zip(elements, elements[1:])
    return any(one is control and above.short_text().rstrip().endswith(":") for above, one in pairs)


class SpecialReader:
    def __init__(self, tree: Tree, visibility: Visibility, draft: Draft) -> None:
        self.plain_classes = {""}
        self.anchors: list[str] = []  # seen since the last block
        self._visibility = visibility
        self._draft = draft
        self._has_tex_scripts = any(
            "math/tex" in script.attrs.get("type", "") for script in tree.by_tag["script"]
        )
        self._by_class: dict[str, Purpose | None] = {"": None}
        self._by_style: dict[str, Purpose | None] = {"": None}
        self._last_in_series: Element | None = None

    def read(self, element: Element) -> Action:
        tag, attrs = element.tag, element.attrs
        if tag in NEVER_SHOWN:
            if tag == "script" and "math/tex" in attrs.get("type", ""):
                self._formula(element)
            return Action.SKIP
        purpose = self._purpose(attrs)
        if self._visibility.hides(element):
            if tag == "span" and not FOR_SCREEN_READERS.isdisjoint(attrs.get("class", "").split()):
                self._draft.defer(Deferred.ICON, element)
            return Action.SKIP
        if "id" in attrs:
            self.anchors.append(attrs["id"])
        action = _BY_TAG[tag](self, element) if tag in _BY_TAG else Action.ENTER
        if action == Action.ENTER and purpose:
            return _BY_PURPOSE[purpose](self, element)
        return action

    def _purpose(self, attrs: dict[str, str]) -> Purpose | None:
        names = attrs.get("class", "")
        if names not in self._by_class:
            self._by_class[names] = css_roles.by_class(names)
            if not self._by_class[names] and self._visibility.shows_class(names):
                self.plain_classes.add(names)
        purpose = self._by_class[names]
        if "style" in attrs and purpose not in (Purpose.FORMULA, Purpose.CODE_BOX):
            style = attrs["style"]
            if style not in self._by_style:
                self._by_style[style] = css_roles.by_style(style)
            if self._by_style[style] != Purpose.OWN_LINE or not purpose:
                purpose = self._by_style[style] or purpose
        if _TELLING_ATTRIBUTES.isdisjoint(attrs):
            return purpose
        return css_roles.by_attributes(attrs) or purpose

    def _line_break(self, _: Element) -> Action:
        return Action.SKIP if self._draft.break_line() else Action.END_BLOCK

    def _link(self, link: Element) -> Action:
        if "name" in link.attrs:
            self.anchors.append(link.attrs["name"])
        if len(link.children) > 2 or "#" not in link.attrs.get("href", ""):
            return Action.ENTER
        last = self._draft.last_character()
        if not last and not any(outer.tag in HEADINGS for outer in link.ancestors(2)):
            return Action.ENTER
        text = link.short_text().strip("\u200b \n")
        if text in _PERMALINK_SIGNS and not link.find("img"):
            return Action.SKIP
        is_mark = text.isdecimal() and len(text) <= _LONGEST_NOTE_MARK
        if is_mark and (last.isalnum() or last in tuple('.,;”"')):
            return self._superscript(link)  # a note's mark, which a style sheet raises
        return Action.ENTER

    def _button(self, button: Element) -> Action:
        text = button.short_text()
        names = [button.get(name) for name in ("class", "aria-label", "title")]
        if "copy" in " ".join([*names, text[:_LONGEST_VERB]]).lower():
            if not _shows_what_it_copies(button):
                return Action.ENTER if "aria-expanded" in button.attrs else Action.SKIP
            _set_as_paragraph(button)
        elif re.match(_STATUS_OR_METHOD, text):
            _set_as_paragraph(button)
        return Action.ENTER

    def _control(self, element: Element) -> Action:
        holds_text = element.tag in BLOCK_TAGS and element.find("pre", "p")
        return Action.ENTER if holds_text or _shows_what_it_copies(element) else Action.SKIP

    def _image(self, image: Element) -> Action:
        alt = image.get("alt").strip()
        if not alt:
            return Action.SKIP
        is_tex = alt[0] == "\\" or (len(alt) > 2 and alt[0] == "$" == alt[-1])
        if is_tex or any(word in image.attrs.get("class", "") for word in _FORMULA_CLASSES):
            if not self._has_tex_scripts:
                formula = alt if alt.startswith(("\\[", "\\(")) else f"${alt.strip('$ ')}$"
                self._draft.runs.append(Run(" ".join(formula.split()), VERBATIM))
        elif len(alt) < 3 and not alt.isascii():
            self._draft.add(alt)  # an emoji drawn as a picture
        else:
            self._draft.defer(Deferred.PICTURE, image)
        return Action.SKIP

    def _drawing(self, drawing: Element) -> Action:
        source = drawing.text()
        if "<text" in source or "<foreignObject" in source:
            from fetchlib.markup.blocks.drawings import labels

            self._add_apart("; ".join(labels(drawing, self._visibility)))
        else:
            stated = drawing.attrs.get(UNPARSED, "")
            is_named = "aria-label" in stated or "<title" in source
            if is_named or any(name in stated for name in _CROSS_NAMES):
                self._draft.defer(Deferred.ICON, drawing)
            elif drawing.parent and _names_its_icons(drawing.parent, drawing):
                self._draft.defer(Deferred.ICON, drawing.parent)
        return Action.SKIP

    def _cross(self, element: Element) -> Action:
        if element.children:
            return Action.ENTER
        self._draft.defer(Deferred.ICON, element)
        return Action.SKIP

    def _choices(self, select: Element) -> Action:
        from fetchlib.markup.repair.controls import choices

        self._draft.inline.append(select)
        self._add_apart(choices(select))
        return Action.SKIP

    def _add_apart(self, text: str) -> None:
        if text:
            self._draft.add(f" {text} ")

    def _frame(self, frame: Element) -> Action:
        from fetchlib.markup.repair.frames import label

        self._draft.pictures.append((frame, label(frame)))
        return Action.SKIP

    def _formula(self, element: Element) -> Action:
        from fetchlib.markup.blocks.formulas import tex

        if self._has_tex_scripts and "MathJax" in element.attrs.get("class", ""):
            return Action.SKIP  # a drawing of what a script holds
        formula = tex(element)
        if not formula:
            return Action.SKIP if element.tag == "math" else Action.ENTER
        self._draft.runs.append(Run(formula, VERBATIM))
        return Action.SKIP

    def _code_box(self, _: Element) -> Action:
        return Action.READ_CODE

    def _code(self, element: Element) -> Action:
        only = element.children[0] if len(element.children) == 1 else None
        if isinstance(only, str) and "\n" not in only and "style" not in element.attrs:
            return Action.ENTER  # the usual word of code in a sentence
        from fetchlib.markup.blocks.code_blocks import stands_alone

        return Action.READ_CODE if stands_alone(element) else Action.ENTER

    def _maybe_code(self, element: Element) -> Action:
        if element.tag != "div":
            return Action.ENTER
        from fetchlib.markup.blocks.code_blocks import holds_code

        return Action.READ_CODE if holds_code(element) else Action.ENTER

    def _preformatted(self, element: Element) -> Action:
        if any(child.tag == "a" for child in element.child_elements()):
            from fetchlib.markup.blocks.directories import rewrite_as_lines

            if rewrite_as_lines(element):
                return Action.ENTER
        return Action.READ_CODE

    def _gutter(self, element: Element) -> Action:
        from fetchlib.markup.blocks.code_blocks import is_gutter

        return Action.SKIP if is_gutter(element) else Action.ENTER

    def _script(self, element: Element, kind: Deferred) -> Action:
        if element.tag in BLOCK_TAGS or len(element.short_text().strip()) > _LONGEST_SCRIPT:
            return Action.ENTER
        if any(inner.tag in _MORE_THAN_TEXT for inner in element.first_elements()):
            return Action.ENTER
        self._draft.inline.append(element)
        self._draft.defer(kind, element)
        return Action.SKIP

    def _superscript(self, element: Element) -> Action:
        return self._script(element, Deferred.RAISED)

    def _subscript(self, element: Element) -> Action:
        return self._script(element, Deferred.LOWERED)

    def _cents(self, element: Element) -> Action:
        text = element.short_text().strip()
        is_cents = len(text) == 2 and text.isdecimal() and self._draft.last_character().isdigit()
        return self._superscript(element) if is_cents else Action.ENTER

    def _struck_out(self, _: Element) -> Action:
        return Action.ENTER_STRUCK

    def _old_price(self, element: Element) -> Action:
        """Such a class also goes on a box around both prices."""
        text = " ".join(element.short_text().split())
        is_one_price = len(text) <= _LONGEST_PRICE and len(re.findall(r"\d[\d.,]*", text)) == 1
        return Action.ENTER_STRUCK if is_one_price else Action.ENTER

    def _in_series(self, element: Element) -> Action:
        """Parameters whose commas are drawn by a style sheet that we do not have."""
        before, self._last_in_series = self._last_in_series, element
        if not before or before.parent is not element.parent or before.attrs != element.attrs:
            return Action.ENTER
        if self._draft.last_character().isalnum() and element.short_text()[:1].isalnum():
            self._draft.add(", ")
        return Action.ENTER

    def _hint(self, element: Element) -> Action:
        """What shows on hover may explain a sentence, but it is no part of code or a signature."""
        in_heading = any(outer.tag in HEADINGS for outer in element.ancestors(_NEAR))
        return (
            Action.SKIP if in_heading or self._draft.style & MONOSPACE else self._own_line(element)
        )

    def _own_line(self, element: Element) -> Action:
        last = self._draft.last_character()
        if last.strip() and element.tag not in BLOCK_TAGS:
            self._draft.runs.append(LINE_BREAK if last.isdigit() else SPACE)
        return Action.ENTER


_Reader = Callable[[SpecialReader, Element], Action]
_BY_TAG: dict[str, _Reader] = {
    "a": SpecialReader._link,
    "br": SpecialReader._line_break,
    "button": SpecialReader._button,
    "code": SpecialReader._code,
    "iframe": SpecialReader._frame,
    "img": SpecialReader._image,
    "math": SpecialReader._formula,
    "mjx-container": SpecialReader._formula,
    "pre": SpecialReader._preformatted,
    "select": SpecialReader._choices,
    "sub": SpecialReader._subscript,
    "sup": SpecialReader._superscript,
    "svg": SpecialReader._drawing,
    "textarea": SpecialReader._code_box,
    "xmp": SpecialReader._code_box,
}
_BY_PURPOSE: dict[Purpose, _Reader] = {
    Purpose.CENTS: SpecialReader._cents,
    Purpose.CODE_BOX: SpecialReader._code_box,
    Purpose.CONTROL: SpecialReader._control,
    Purpose.CROSS: SpecialReader._cross,
    Purpose.FORMULA: SpecialReader._formula,
    Purpose.GUTTER: SpecialReader._gutter,
    Purpose.HINT: SpecialReader._hint,
    Purpose.IN_SERIES: SpecialReader._in_series,
    Purpose.MAYBE_CODE: SpecialReader._maybe_code,
    Purpose.OLD_PRICE: SpecialReader._old_price,
    Purpose.OWN_LINE: SpecialReader._own_line,
    Purpose.STRUCK_OUT: SpecialReader._struck_out,
    Purpose.SUBSCRIPT: SpecialReader._subscript,
    Purpose.SUPERSCRIPT: SpecialReader._superscript,
}
