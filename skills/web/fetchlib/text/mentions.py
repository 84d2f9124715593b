"""Find every place where a text is mentioned, however the page spells or wraps it.

The text is looked for twice: in the page as it is written, where a link's target and Markdown's
marks can match, and in the page as a reader takes it in (see plain_text.py).
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fetchlib.base.mapped import Mapped
from fetchlib.base.sanitize import clean
from fetchlib.markdown.inline import STAND_INS
from fetchlib.text.plain_text import WRAP, as_typed
from fetchlib.text.structure import Span, Structure

# Signs that look alike, and so match each other.
_HYPHENS = "-\u2010\u2011\u2012\u2013\u2212"
_LOOK_ALIKES = (_HYPHENS, "'‘’ʼ", '"“”„')
_SPACE = r"[^\S\n]"  # WRAP too
_MARK_SIGNS = "".join(STAND_INS)
_MARKS = "".join(STAND_INS.values())
_MOST_MARKS = 12  # in a row
_FIRST_CJK = "\u2e80"


def _sign(sign: str) -> str:
    alike = next((signs for signs in _LOOK_ALIKES if sign in signs), "")
    return f"[{alike}]" if alike else re.escape(sign)


def _signs_or_marks(signs: str) -> str:
    """Return a pattern for a run such as `**`, whichever of its signs were read as marks."""
    any_run = f"[{re.escape(signs)}{_MARKS}]"
    has_first = f"(?=[{_MARKS}]{{0,{_MOST_MARKS}}}[{re.escape(signs[0])}{STAND_INS[signs[0]]}])"
    return f"{has_first}{any_run}{{{len(signs)},{len(signs) + _MOST_MARKS}}}"


def _joint(before: str, after: str, unseen: str) -> str:
    """Return a pattern for what may stand unseen between two pieces of the text."""
    joint = ""
    if WRAP in unseen and not (before.isspace() or after.isspace()):
        # A line may end inside a word: with a hyphen, or in Korean, Chinese and Japanese without.
        needs_hyphen = before not in f"{_HYPHENS}/" and before < _FIRST_CJK
        joint = f"(?:[{_HYPHENS}]{WRAP})?" if needs_hyphen else f"{WRAP}?"
    if unseen.strip(WRAP) and before[0] not in _MARK_SIGNS and after[0] not in _MARK_SIGNS:
        joint += f"[{_MARKS}]{{0,{_MOST_MARKS}}}"
    return joint


def _pattern(wanted: str, is_prose: bool, unseen: str) -> str:
    """`unseen` has those of WRAP and the stand-ins that the page has."""
    runs = rf"\s+|[{re.escape(_MARK_SIGNS)}]+|" if is_prose else ""
    pieces = re.findall(rf"(?s){runs}.", wanted)
    pattern = ""
    for piece, following in zip(pieces, [*pieces[1:], ""]):
        if piece.isspace():
            pattern += f"{_SPACE}{{1,80}}" if is_prose else _SPACE
        elif piece[0] in _MARK_SIGNS and unseen.strip(WRAP):
            pattern += _signs_or_marks(piece)
        else:
            pattern += "".join(map(_sign, piece))
        if following and is_prose:
            pattern += _joint(piece, following, unseen)
    return f"(?:{pattern})" if any(map(str.isupper, wanted)) else f"(?i:{pattern})"


def _matches(mapped: Mapped, texts: Sequence[str], is_prose: bool) -> Iterator[Span]:
    unseen = "".join(sign for sign in WRAP + _MARKS if sign in mapped.text)
    pattern = "|".join(_pattern(text, is_prose, unseen) for text in texts)
    for match in re.finditer(pattern, mapped.text):
        if match[0]:
            yield mapped.origin(*match.span())


def mentions(structure: Structure, texts: Sequence[str]) -> list[Span]:
    """Return the places in order, some twice. Case is ignored unless a text has a capital."""
    texts = [as_typed(Mapped(clean(text))).text for text in texts]
    versions = [Mapped(structure.text)]
    plain = structure.plain(texts)
    if plain.text != structure.text:
        versions.append(plain)
    found = (_matches(as_typed(version), texts, structure.is_prose) for version in versions)
    return sorted(span for spans in found for span in spans)
