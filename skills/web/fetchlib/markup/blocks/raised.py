"""Write superscripts and subscripts so that they stay apart from the text beside them.

2^64, x_(i+1), a note's mark as 1974[1], raised cents as $14.95, and 3 1/2.
"""

from __future__ import annotations

import re

from fetchlib.markup.parse.tree import Element, Hides

_DEEPEST = 4
_CURRENCY = r"(?:[$€£¥₹₩₽₺]|\b(?:USD|EUR|GBP|CHF|kr|zł|Kč|lei)\b)"
_ORDINAL_ENDINGS = frozenset("st nd rd th er re ère ème nde ieme ième º ª".split())
_SLASHES = ("/", "⁄", "∕")
_NOTE_WORDS = ("note", "fn", "ref", "cit")
_CENT_WORDS = ("cent", "fraction", "decimal")
_TWO_WORDS = r"[^\W\d]{2} [^\W\d]{2}"
_ONE_TOKEN = r"[-−–+]?(?:\d+(?:[.,]\d+)?|[^\W_]+)"


def link_in(element: Element) -> Element | None:
    link = element if element.tag == "a" else element.find("a")
    return link if link and "href" in link.attrs else None


def _text(element: Element, hides: Hides, depth: int) -> str:
    parts: list[str] = []
    pending = element.children[::-1]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.tag == "br":
            parts.append(" ")
        elif node.tag in ("svg", "select", "textarea", "iframe") or hides(node):
            continue
        elif node.tag in ("sup", "sub") and parts and depth < _DEEPEST:
            inner = _text(node, hides, depth + 1).strip()
            parts.append(_marked(inner, node.tag == "sup") if inner else "")
        else:
            if node.tag == "a" and parts and parts[-1][-1:].isdigit():
                parts.append(",")  # the marks of two notes
            pending += node.children[::-1]
    return re.sub(r"\s+", " ", "".join(parts))


def _marked(text: str, is_raised: bool) -> str:
    sign = "^" if is_raised else "_"
    is_enclosed = text[0] == "(" and text.find(")") == len(text) - 1
    return sign + text if is_enclosed or re.fullmatch(_ONE_TOKEN, text) else f"{sign}({text})"


def _as_cents(element: Element, text: str, before: str, after: str) -> str:
    if not re.fullmatch(r"[.,]?\d\d ?[$€£]?", text):
        return ""
    whole = re.search(rf"({_CURRENCY} ?)?(\d[\d.,]*) ?\Z", before)
    if not whole or re.search(r"[.,]\d\d?\Z", whole[2]):
        return ""
    is_named = any(word in element.get("class").lower() for word in _CENT_WORDS)
    is_price = whole[1] or not text[-1].isdigit() or re.match(rf"\s?{_CURRENCY}(?!\d)", after)
    if not (is_named or is_price):
        return ""
    if whole[2][-1] in ".," or text[0] in ".,":
        return text
    return ("," if "." in whole[2] else ".") + text


def _is_note_mark(element: Element, text: str) -> bool:
    is_numbers = re.fullmatch(r"\d[\d,–\s-]*", text) is not None
    link = link_in(element) or next((a for a in element.ancestors(2) if a.tag == "a"), None)
    if link and ("#" in link.get("href") or (is_numbers and link_in(element))):
        return is_numbers or link.parent is element or link.children == [element]
    names = f"{element.get('class')} {element.get('id')}".lower()
    return any(word in names for word in _NOTE_WORDS)


def _superscript(element: Element, text: str, before: str, after: str) -> str:
    last = before[-1:]
    if text[0] == "[" or (text.lower() in _ORDINAL_ENDINGS and before.rstrip()[-1:].isdigit()):
        return text
    if _is_note_mark(element, text):
        return f"[{text}]"
    if text.isdecimal() and after.strip() in _SLASHES:
        return " " + text if last.isdigit() else text
    return _as_cents(element, text, before, after) or _marked(text, True)


def _subscript(text: str, before: str, after: str) -> str:
    is_count = before[-1:].isalpha() and not after[:1].isdigit()  # as in CO2
    if text.isdecimal() and (is_count or before[-1:] in _SLASHES):
        return text
    return _marked(text, False)


def written(element: Element, is_raised: bool, before: str, after: str, hides: Hides) -> str:
    spaced = _text(element, hides, 0)
    text = spaced.strip()
    if not any(map(str.isalnum, text)):
        return spaced  # ®, †, a currency sign or the charge of an ion
    if not before[-1:].strip() and re.search(_TWO_WORDS, text):
        return spaced  # small print
    if is_raised:
        words = _superscript(element, text, before, after)
    else:
        words = _subscript(text, before, after)
    is_plain_count = not is_raised and words == text
    would_join = after[:1].isalnum() and not is_plain_count
    return words + " " if would_join or spaced[-1] == " " else words
