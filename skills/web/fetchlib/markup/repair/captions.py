"""Part a code block from what is drawn in and around its frame: badges, titles and messages."""

from __future__ import annotations

from itertools import takewhile

from fetchlib.markup.blocks.code_blocks import LANGUAGES, is_line, language
from fetchlib.markup.parse.tree import Element

_MOST_SIBLINGS = 12
_NEAR = 4  # levels between the code and the frame that also holds its badge
_LONGEST_CAPTION = 80
_WORDLESS = ("button", "svg", "style", "script")


def _is_caption(element: Element) -> bool:
    names = element.get("class")
    is_apart = element.tag in ("div", "a", "figcaption") or "lang" in names
    is_short = 0 < len(element.short_text().strip()) <= _LONGEST_CAPTION
    return is_apart and is_short and "line" not in names


def _captions(pre: Element, code: Element) -> list[Element]:
    boxes = list(takewhile(lambda outer: outer is not pre.parent, code.ancestors()))
    if any(len(box.children) > _MOST_SIBLINGS or box.has_own_text() for box in boxes):
        return []
    beside = [one for box in boxes for one in box.child_elements() if one not in (code, *boxes)]
    if any(other.tag == "code" or other.find("code") for other in beside):
        return []
    return list(filter(_is_caption, beside))


def _move_messages(pre: Element, code: Element) -> bool:
    """A checker's messages stand between the lines, but are no part of the program."""
    parts = code.child_elements()
    messages = {part: part.text() for part in parts if "error" in part.attrs.get("class", "")}
    messages = {part: text for part, text in messages.items() if not is_line(part)}
    if not messages or code.has_own_text() or not any(part.tag == "div" for part in parts):
        return False
    code.children = [part for part in parts if part not in messages]
    last = ""
    for message, text in messages.items():
        if text not in last:  # an unseen copy keeps room for the first
            message.tag = "p"
            pre.adopt([message])
        last = text
    return True


def _open_frame(pre: Element) -> list[Element]:
    """Return the boxes of code. A <pre> with captions or several programs becomes a <div>."""
    versions = [child for child in pre.child_elements() if "language-" in child.get("class")]
    if len(versions) < 2 or not all("\n" in version.short_text() for version in versions):
        code = pre.find("code")
        captions = _captions(pre, code) if code else []
        if code is None or not (_move_messages(pre, code) or captions):
            return [pre]
        for link in (caption for caption in captions if caption.tag == "a"):
            link.children = []  # it opens the same code in a playground
        versions = [code]
    pre.tag = "div"
    for version in versions:
        version.tag = "pre"
    return versions


def _worded(box: Element) -> list[Element]:
    parts = () if box.tag in _WORDLESS else (box, *box.first_elements())
    return [part for part in parts if part.tag not in _WORDLESS and part.has_own_text()]


def _header(pre: Element) -> Element | None:
    """The nearest element with text before the code, in the frame around both."""
    for inner in (pre, *pre.ancestors(_NEAR - 1)):
        siblings = inner.parent.children[:_MOST_SIBLINGS] if inner.parent else []
        if inner not in siblings:
            break
        for sibling in reversed(siblings[: siblings.index(inner)]):
            if sibling.strip() if isinstance(sibling, str) else _worded(sibling):
                return None if isinstance(sibling, str) else sibling
    return None


def _drop_badge(pre: Element) -> None:
    """The fence names the language, so no line before it need do that."""
    header = _header(pre)
    words = _worded(header) if header and header.tag in ("div", "span", "figcaption") else []
    if len(words) > 2:
        return  # more than a badge and a file name
    for badge in words:
        name, stated = badge.short_text().strip().lower(), language(pre)
        is_named = "lang" in badge.get("class") and name.isalnum()
        if stated:
            is_badge = LANGUAGES.get(name, name) == LANGUAGES.get(stated, stated)
        else:
            is_badge = is_named or name in LANGUAGES
        if is_badge and badge.tag in ("div", "span", "figcaption"):
            pre.attrs = {"data-language": stated or name, **pre.attrs}
            badge.children = []


def part_from_code(pre: Element) -> None:
    for box in _open_frame(pre):
        _drop_badge(box)
