"""Find the words for what is only drawn: an icon, a small picture, an empty element."""

from __future__ import annotations

import re
from itertools import islice

from fetchlib.markup.parse.tokenizer import attributes, unescape
from fetchlib.markup.parse.tree import UNPARSED, Element, Hides
from fetchlib.markup.repair.visibility import FOR_SCREEN_READERS

_TICK = "✓"
_CROSS = "✗"
_LONGEST_WORD = 40  # characters of a label in a sentence
_LONGEST_CELL = 120  # characters of a label in a table
_TALLEST_ICON = 64  # pixels
_MOST_NODES = 40
_SETS = "fa|bi|icons?|ico|glyphicon|lucide|mdi|ti|octicon|feather|dashicons|i|svg|tabler"
_VARIANTS = "circle|square|lg|sm|o|mark|icon|fill|filled|solid|alt|green|red|outline|bold|\\d+"
_SIGN_NAME = rf"""(?x)                              # "fa-circle-check-solid", "/img/no.png"
    (?:^|[\s\#/]) (?:(?:{_SETS})[-_]+){{0,2}} (?:(?:circle|square|green|red)[-_])?
    (?: (?P<tick> check|checkmark|tick|yes|(?<=[-_])ok)
      | times|xmark|cross|no|(?<=[-_])(?:x|close|ban) )
    (?:[-_]+(?:{_VARIANTS})){{0,3}} (?:\.(?:png|gif|svg|webp|jpg))? (?=\s|$)"""
# Without one of these the pattern cannot match, and need not be compiled.
_SIGN_HINTS = "check tick yes ok times xmark cross no -x _x close ban".split()
_STATE = r"(?i)(?:yes|no|(?:not |un)?(?:included|supported|available)|excluded|warning|deprecated)"
_DECORATION = r"(?i)\.(?:png|jpe?g|gif|svg|webp)$|^(?:image|icon|img|photo|spacer|bullet)$|avatar"


def _attributes(element: Element) -> dict[str, str]:
    return attributes(element.attrs.get(UNPARSED, "")) if element.tag == "svg" else element.attrs


def _is_for_screen_readers(element: Element) -> bool:
    return not FOR_SCREEN_READERS.isdisjoint(element.attrs.get("class", "").split())


def _stated_label(element: Element) -> str:
    attrs = _attributes(element)
    label = attrs.get("alt") or attrs.get("aria-label") or attrs.get("title") or ""
    if not label and element.tag == "svg":
        label = "".join(re.findall(r"<title[^<>]*>([^<]*)", element.text())[:1])
    if not label and _is_for_screen_readers(element):
        return " ".join(element.short_text().split())
    return " ".join(unescape(label).split())


def _sign(element: Element) -> str:
    """A tick or a cross, known by the name of its class, file or symbol."""
    attrs = _attributes(element)
    names = [attrs.get("class", ""), attrs.get("src", "").partition("?")[0][-60:]]
    if element.tag == "svg":
        names += ["icon-" + attrs.get("data-icon", "")]
        names += re.findall(r"""href=["'][^"'#<]{0,200}(#[\w-]+)""", element.text()[:500])
    words = " ".join(names).lower()
    match = re.search(_SIGN_NAME, words) if any(hint in words for hint in _SIGN_HINTS) else None
    if not match:
        return ""
    return _TICK if match["tick"] else _CROSS


def of_cell(cell: Element, hides: Hides) -> str:
    """The label of a table cell that shows no text."""
    nodes = cell.walk(lambda inner: hides(inner) and not _is_for_screen_readers(inner))
    elements = [node for node in islice(nodes, _MOST_NODES) if not isinstance(node, str)]
    elements.append(cell)
    labels = dict.fromkeys(filter(None, map(_stated_label, elements)))
    label = next(iter(labels), "") or next(filter(None, map(_sign, elements)), "")
    pictures = [_stated_label(element) for element in elements if element.tag == "img"]
    if len(pictures) > 1:
        label = ", ".join(filter(None, pictures)) or label
    return label if len(label) <= _LONGEST_CELL else label[: _LONGEST_CELL - 1] + "…"


def _is_large(element: Element) -> bool:
    height = _attributes(element).get("height", "").removesuffix("px")
    return height.isdecimal() and int(height[:9]) > _TALLEST_ICON


def _stands_by_icon(label: Element) -> bool:
    siblings = label.parent.children[:_MOST_NODES] if label.parent else []
    if label not in siblings:
        return False
    place = siblings.index(label)
    for node in siblings[max(place - 2, 0) : place + 3]:
        if isinstance(node, str) or node is label:
            continue
        if node.tag == "svg" or (node.tag in ("i", "span") and not node.children):
            return not _stated_label(node)
    return False


def _is_in(element: Element, *tags: str) -> bool:
    return any(outer.tag in tags for outer in element.ancestors(3))


def _is_word(element: Element, label: str, left: str, right: str) -> bool:
    if not label or len(label) > _LONGEST_WORD or _is_large(element):
        return False
    if f" {label.lower()} " in f" {left} {right} ".lower() or re.search(_DECORATION, label):
        return False
    if re.fullmatch(_STATE, label):
        return True
    controls = [outer for outer in element.ancestors(2) if outer.tag in ("a", "button")]
    if any(control.short_text().strip() for control in controls):
        return False  # it adorns a link that has words of its own
    goes_on = right[:1].islower() or right[:1] in tuple(".,;)+")
    if left.endswith("]") and not controls:
        return True  # one more icon of the same value
    if left and right:
        return goes_on or left[-1].isalpha() or left[-1] in "+(:"
    if left.endswith(":"):
        return not controls
    is_in_prose = element.parent is not None and element.parent.tag in ("p", "li", "kbd")
    return is_in_prose and (goes_on or (left[-1:].islower() and " " in left))


def as_word(element: Element, before: str, after: str, hides: Hides) -> str:
    """What an icon says, if it is a word of the line that it stands in."""
    left, right = before.rpartition("\n")[2].strip(), after.partition("\n")[0].strip()
    if not (left or right) or (hides(element) and not _stands_by_icon(element)):
        return ""
    label = _stated_label(element)
    if _is_word(element, label, left, right):
        lead = " " if before[-1:].isalnum() else ""
        trail = " " if after[:1].isalnum() or after[:1] == "(" else ""
        is_emoji = label[0] in ":;"
        return f"{lead}{label}{trail}" if is_emoji else f"{lead}[{label}]{trail}"
    # Ticks often serve as bullets, but a cross before an item denies it.
    starts_item = not left and _is_in(element, "li", "td") and not _is_in(element, "a", "button")
    return _CROSS + " " if starts_item and _sign(element) == _CROSS else ""
