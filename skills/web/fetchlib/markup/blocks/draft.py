"""Collect the runs of the next block while `flatten` walks through its elements."""

from __future__ import annotations

from enum import Enum, auto

from fetchlib.base.sanitize import clean, is_clean
from fetchlib.base.typed import NamedTuple
from fetchlib.markup.blocks.block import LINE_BREAK, MONOSPACE, SPACE, Run
from fetchlib.markup.parse.tree import Element, Hides

LABELS = frozenset({"title", "aria-label"})
_AFTER_A_FIELD = tuple(
    "string integer number boolean object array enum float nullable required optional".split()
)
_BOLD_TAGS = ("b", "strong")
# These Korean endings belong to the word before them.
_PARTICLES = "은 는 이 가 을 를 의 에 에서 에게 와 과 도 만 로 으로 부터 까지 입니다.".split()
# How much of the text on each side of a deferred element is looked at.
_CONTEXT_RUNS = 6
_CONTEXT = 60  # characters of each run


class Deferred(Enum):
    """Its wording depends on the text around it: a raised 95 may be "^95", "[95]" or ".95"."""

    RAISED = auto()
    LOWERED = auto()
    PICTURE = auto()
    ICON = auto()


_SCRIPTS = (Deferred.RAISED, Deferred.LOWERED)


class _Pending(NamedTuple):
    place: int  # among the runs
    kind: Deferred
    element: Element
    style: int
    link: Element | None


class Draft:
    def __init__(self, hides: Hides) -> None:
        self._hides = hides
        self.runs: list[Run] = []
        self.pending: list[_Pending] = []
        self.pictures: list[tuple[Element, str]] = []  # with their labels
        self.inline: list[Element] = []
        # What the open elements mean for text.
        self.style = 0
        self.link: Element | None = None

    def add(self, text: str) -> None:
        self.runs.append(Run(text, self.style, self.link))

    def defer(self, kind: Deferred, element: Element) -> None:
        self.pending.append(_Pending(len(self.runs), kind, element, self.style, self.link))

    def note_empty(self, element: Element) -> None:
        """An empty element is there for a style sheet to draw an icon or a break in."""
        if element.tag in ("i", "span") and not LABELS.isdisjoint(element.attrs):
            self.defer(Deferred.ICON, element)
        elif self.last_character() == "." and not self.style & MONOSPACE:
            self.runs.append(SPACE)

    def last_character(self) -> str:
        return self.runs[-1].text[-1:] if self.runs else ""

    def break_line(self) -> bool:
        """Add a line break. Return False for a second in a row, which ends the paragraph."""
        for run in reversed(self.runs):
            if run is LINE_BREAK:
                return False
            if not run.text.isspace():
                self.runs.append(LINE_BREAK)
                break
        return True

    def part_from_neighbour(self, text: str, left: Element, right: Element, box: Element) -> None:
        """Add a space where CSS alone parts two elements, as in `<b>id</b><i>string</i>`."""
        before, _, link_before = self.runs[-1]
        last, first = before[-1:], text[:1]
        if not (last.isalnum() and (first.isalnum() or first in "$€£")):
            return
        if self.style & MONOSPACE and right.tag != "code":
            return
        if self.style & MONOSPACE or text.startswith(_AFTER_A_FIELD):
            is_apart = text.startswith(_AFTER_A_FIELD)
        elif self.link and link_before and self.link is not link_before:
            is_apart = self.link.attrs["href"] != link_before.attrs["href"]
        elif first.isdigit() and min(len(before), len(text)) > 1:
            is_apart = True  # a year and a duration, not one long number
        elif "가" <= last <= "힣" and left.tag in _BOLD_TAGS and right.tag not in _BOLD_TAGS:
            is_label = len(self.runs) == 1 and box.tag in ("li", "div") and len(before) > 1
            is_apart = is_label and text.split()[0] not in _PARTICLES
        elif first.isalpha():
            # A name and its type, unlike the halves of a word, differ in class.
            differ = box.tag != "p" and left.attrs.get("class") != right.attrs.get("class")
            is_pair = differ and min(len(before.strip()), len(text)) > 1
            is_apart = last.isascii() and (is_pair or (first.isupper() and not last.isupper()))
        else:
            is_apart = last.isascii() and (last.islower() or not first.isdigit())
        if is_apart:
            self.runs.append(Run(" ", 0, self.link if self.link is link_before else None))

    def text(self) -> str:
        runs = self.runs
        whole = runs[0].text if len(runs) == 1 else "".join([run.text for run in runs])
        text = " ".join(whole.split())
        return text if is_clean(text) else " ".join(clean(text).split())

    def settle(self) -> None:
        """Put what is pending into words, now that the text on both sides is known."""
        old = self.runs[:]
        self.runs.clear()
        done = 0
        # The text after a superscript or subscript ends at the next one.
        stops = [one.place for one in reversed(self.pending) if one.kind in _SCRIPTS]
        for place, kind, element, style, link in self.pending:
            self.runs += old[done:place]
            done = place
            before = "".join([run.text[-_CONTEXT:] for run in self.runs[-_CONTEXT_RUNS:]])
            stop = place + _CONTEXT_RUNS
            if kind in _SCRIPTS:
                stops.pop()
                stop = min([stop, *stops[-1:]])
            after = "".join([run.text[:_CONTEXT] for run in old[place:stop]])
            words, inner_link = self._words(kind, element, before, after)
            if words:
                self.runs.append(Run(words, style, link or inner_link))
        self.runs += old[done:]
        self.pending.clear()

    def _words(
        self, kind: Deferred, element: Element, before: str, after: str
    ) -> tuple[str, Element | None]:
        if kind in _SCRIPTS:
            from fetchlib.markup.blocks import raised

            words = raised.written(element, kind is Deferred.RAISED, before, after, self._hides)
            return words, raised.link_in(element)
        words = ""
        if before or after:
            from fetchlib.markup.blocks import icons

            words = icons.as_word(element, before, after, self._hides)
        if kind is Deferred.PICTURE and not words:
            self.pictures.append((element, element.get("alt")))
        return words, None
