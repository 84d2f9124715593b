"""Read a code block as its author typed it, from whatever a highlighter made of it.

Class names tell line numbers, buttons and hover hints, which are left out. A line may end in a
newline, a <br>, the edge of an element, or two of these at once; `_Reader` makes each one break.
"""

from __future__ import annotations

import re
from functools import lru_cache

from fetchlib.base.sanitize import clean
from fetchlib.base.typed import NamedTuple
from fetchlib.markup.parse.tree import BLOCK_TAGS, Element, Hides

_GUTTER_NAME = (
    r"(?:^|[\s_-])(?:gutters?|linenos?|linenodiv|line-?num(?:ber)?s?(?:-rows|-wrapper)?|lnt?"
    r"|ln-numbers|blob-num|gl)(?:\s|$)"
)
_CONTROL_NAME = r"(?:^|[\s_-])(?:copy|clipboard|toolbar)"
_HINT_NAME = (  # "popup", "tooltip-text"; not "has-popup", which is the word that it explains
    r"(?<!has-)(?<!with-)(?:popup|popover)(?!-(?:trigger|target|anchor))"
    r"|(?:tooltip|hover)[-_]{0,2}(?:text|content|body|box|info|card)"
    r"|twoslash-(?:completion-list|meta-line)|(?:^|\s)ttc(?:\s|$)"
)
_LINE_NAME = r"(?:^|\s)(?:code-?|token-|ec-|cm-|view-|ace_)?line(?:\s|$)"
_REMOVED_NAME = r"(?:^|[\s_-])(?:remove|removed|deleted|deletion|del)(?:-line)?(?:\s|$)"
_ADDED_NAME = r"(?:^|[\s_-])(?:add|added|inserted|insertion|addition|ins)(?:-line)?(?:\s|$)"
# The bits of `_traits`. They are plain integers, since a listing has a span for every word.
_GUTTER = 1
_CONTROL = 2
_HINT = 4
_LINE = 8
_REMOVED = 16
_ADDED = 32
_NAMES = {
    _GUTTER: _GUTTER_NAME,
    _CONTROL: _CONTROL_NAME,
    _HINT: _HINT_NAME,
    _LINE: _LINE_NAME,
    _REMOVED: _REMOVED_NAME,
    _ADDED: _ADDED_NAME,
}
_CHANGE_TAGS = {"del": "-", "s": "-", "strike": "-", "ins": "+"}
_LANGUAGE = (  # "language-py", "brush: py", "sourceCode py"
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+(?!sourceCode))"
    r"([\w+#.-]{1,20})"
)
_NO_LANGUAGE = frozenset(
    "none default plain plaintext text auto undefined nohighlight wrapper".split()
)
# The common names of languages, each with its shortest.
LANGUAGES = {
    name: names.partition("/")[0]
    for names in "sh/bash/shell/zsh/console js/javascript ts/typescript py/python rb/ruby "
    "rs/rust yml/yaml md/markdown cs/csharp/c# cpp/c++ kt/kotlin ps1/powershell c css go html java "
    "json jsx php sql swift toml tsx xml".split()
    for name in names.split("/")
}
_CODE_CLASSES = frozenset("code code-block codeblock hljs mermaid plantuml terminal".split())
_NOT_CODE = frozenset("button svg select iframe textarea".split())
_DEEPEST_GUTTER = 8
_MOST_SIBLINGS = 7
_FARTHEST_LANGUAGE = 6  # levels above the code


@lru_cache(maxsize=500)
def _traits(names: str) -> int:
    """What some classes say about an element, as bits. Highlighters use few, over and over."""
    if len(names) < 2:
        return 0
    names = names.lower()
    return sum(bit for bit, pattern in _NAMES.items() if re.search(pattern, names))


def stands_alone(code: Element) -> bool:
    """A <code> of several lines, with no text beside it, is a code block too."""
    parent, style = code.parent, code.attrs.get("style", "")
    if "pre" in style and "block" in style:
        return True
    if parent is None or parent.tag not in BLOCK_TAGS or len(parent.children) > _MOST_SIBLINGS:
        return False
    if parent.has_own_text():
        return False
    breaks = sum(
        child.count("\n") if isinstance(child, str) else child.tag == "br" or is_line(child)
        for child in code.children
    )
    return breaks > (1 if parent.tag == "p" else 0)


def _is_typed_text(box: Element) -> bool:
    """Whether its lines end in newlines, as in a <pre>."""
    own = "".join(child for child in box.children if isinstance(child, str))
    return "\n" in own.strip() and not box.find("br", *BLOCK_TAGS)


def holds_code(box: Element) -> bool:
    """Whether a box that is named or styled like code holds lines of it."""
    names = box.attrs.get("class", "")
    is_named = not _CODE_CLASSES.isdisjoint(names.split())
    is_monospace = is_named or "mono" in names + box.attrs.get("style", "")
    if box.has_own_text():
        stated = re.search(_LANGUAGE, names)
        if is_named or (stated and stated[1] in LANGUAGES):
            return _is_typed_text(box) or bool(box.find("br") and not box.find(*BLOCK_TAGS))
        return is_monospace and "pre" in names + box.get("style") and _is_typed_text(box)
    lines = [
        child
        for child in box.child_elements()
        if child.tag != "br" and not _traits(child.attrs.get("class", "")) & (_HINT | _CONTROL)
    ]
    if not lines or any(line.find("p", "pre", "table", "li", "h2", "h3") for line in lines[:3]):
        return False
    if all(_traits(line.attrs.get("class", "")) & _LINE for line in lines):
        return True
    return (
        is_monospace
        and len(lines) > 1
        and all(line.tag == "div" and not line.find("div", "a") for line in lines)
    )


def is_gutter(element: Element) -> bool:
    if not _traits(element.attrs.get("class", "")) & _GUTTER:
        return False
    # The same class names also go on a code block that has line numbers.
    level = element.children
    for _ in range(_DEEPEST_GUTTER):
        if any(isinstance(node, str) and node.strip("0123456789.:| \t\n\xa0") for node in level):
            return False
        level = [child for node in level if not isinstance(node, str) for child in node.children]
    return not level


def _is_bare_line_number(element: Element) -> bool:
    """A number that cannot be selected, or that stands beside the box of its line."""
    only = element.children[0] if len(element.children) == 1 else None
    if not isinstance(only, str) or not only.strip().isdecimal():
        return False
    if re.search(r"select(?:-|: ?)none", element.get("class") + element.get("style")):
        return True
    siblings = element.parent.children[:_MOST_SIBLINGS] if element.parent else []
    pair = [node for node in siblings if getattr(node, "tag", "") != "style"]
    is_first_of_two = len(pair) == 2 and pair[0] is element and element.tag == "span"
    return is_first_of_two and getattr(pair[1], "tag", "") == "div"


def counts_lines(text: str) -> bool:
    words = text.split()
    if not words or not all(word.isdecimal() and len(word) < 7 for word in words):
        return False
    return all(int(word) == number for number, word in enumerate(words, int(words[0])))


def is_line(element: Element) -> bool:
    if element.tag in ("div", "p", "li", "tr") or "data-line" in element.attrs:
        return True
    return bool(_traits(element.attrs.get("class", "")) & _LINE)


def _is_left_out(element: Element, traits: int) -> bool:
    if element.tag in _NOT_CODE or traits & _HINT or element.attrs.get("role") == "tooltip":
        return True
    if traits & _CONTROL and element.tag != "code" and not element.find("code", "pre"):
        return True
    return bool(traits & _GUTTER and is_gutter(element)) or _is_bare_line_number(element)


def _change(element: Element, traits: int) -> str:
    """The sign of a diff, for an element that is drawn as removed or added."""
    traits |= _traits(element.attrs.get("data-diff", ""))
    if traits & _REMOVED or "line-through" in element.attrs.get("style", ""):
        return "-"
    return "+" if traits & _ADDED else _CHANGE_TAGS.get(element.tag, "")


class _EndOfLine(NamedTuple):
    start: int  # the number of parts before the line


class _EndOfChange(NamedTuple):
    start: int
    sign: str


class _Reader:
    def __init__(self, box: Element, hides: Hides) -> None:
        self.parts = ["\n"]
        self.changes: list[tuple[int, int, str]] = []  # ranges of parts, with their signs
        self._hides = hides
        self._keeps_spaces = box.tag in ("pre", "code", "xmp") or _is_typed_text(box)
        self._pending: list[Element | str | _EndOfLine | _EndOfChange] = list(box.children[::-1])
        self._line_ended = False  # by an element's edge; a newline next is the same line break
        self._is_in_change = False

    def read(self) -> None:
        parts, pending = self.parts, self._pending
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                self._add(node)
            elif isinstance(node, _EndOfLine):
                self._line_ended |= len(parts) == node.start or not parts[-1].endswith("\n")
            elif isinstance(node, _EndOfChange):
                self.changes.append((node.start, len(parts), node.sign))
                self._is_in_change = False
            elif node.tag == "br":
                is_between_lines = self._line_ended and not self._keeps_spaces
                parts.append("\n\n" if is_between_lines else "\n")
                self._line_ended = False
            else:
                self._open(node)

    def _add(self, text: str) -> None:
        if not self._keeps_spaces and "\n" in text:
            text = text.strip(" \t\n")
        if text:
            self.parts.append("\n" + text if self._line_ended and text[0] != "\n" else text)
            self._line_ended = False

    def _open(self, element: Element) -> None:
        traits = _traits(element.attrs.get("class", ""))
        if self._hides(element) or _is_left_out(element, traits):
            return
        if element.tag in ("sup", "sub"):
            self._add_script(element)
            return
        if is_line(element):
            if self._line_ended or not self.parts[-1].endswith("\n"):
                self.parts.append("\n")
            self._line_ended = False
            if element.children or element.tag != "div" or traits & _LINE:
                self._pending.append(_EndOfLine(len(self.parts)))
        elif element.tag in ("td", "th") and self.parts[-1][-1:].isalnum():
            self._add(" ")
        sign = "" if self._is_in_change else _change(element, traits)
        if sign:
            self._is_in_change = True
            self._pending.append(_EndOfChange(len(self.parts), sign))
        self._pending += element.children[::-1]

    def _add_script(self, element: Element) -> None:
        from fetchlib.markup.blocks.raised import written

        following = self._pending[-1] if self._pending else ""
        after = following[:2] if isinstance(following, str) else ""
        self._add(written(element, element.tag == "sup", self.parts[-1][-20:], after, self._hides))


def read(box: Element, hides: Hides) -> str:
    if box.tag == "textarea":
        from fetchlib.markup.repair.controls import text_to_copy

        text = text_to_copy(box)
    else:
        reader = _Reader(box, hides)
        reader.read()
        text = "".join(reader.parts)
        if reader.changes:
            from fetchlib.markup.blocks.diffs import with_signs

            text = with_signs(reader.parts, reader.changes)
    text = clean(text).replace("\xa0", " ").rstrip()
    indentation = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, indentation) + 1 :]


def language(box: Element) -> str:
    for place in filter(None, [box.find("code"), box, *box.ancestors(_FARTHEST_LANGUAGE)]):
        attrs = place.attrs
        match = re.search(_LANGUAGE, attrs.get("class", ""))
        name = attrs.get("data-language") or attrs.get("data-lang") or (match[1] if match else "")
        if not name and place is box:
            name = "mermaid" if "mermaid" in attrs.get("class", "") else attrs.get("lang", "")
        name = name.lower()
        if place.parent and re.fullmatch(r"[\w+#.-]{1,20}", name) and name != "en":
            return "" if name in _NO_LANGUAGE else name
    return ""
