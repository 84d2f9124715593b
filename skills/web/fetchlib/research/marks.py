"""Pair the quotation marks of a text, so that none is passed over.

The marks are read from left to right with a stack of open ones. A mark closes the top of the stack
if it can, and else opens a quotation if its neighbours allow. In `"it's 'ok'" and 5"`, the outer
pair is one quotation, the apostrophe and the inch mark are nothing, and no mark is left alone.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from fetchlib.base.typed import NamedTuple
from fetchlib.text.structure import Span

# Each opening mark, and those that close it.
_CLOSERS = {
    '"': '"”', "“": '”"', "”": "”", "„": '“”"', "«": "»", "»": "«", "「": "」", "『": "』",
    "'": "'’", "‘": "’'", "‚": "‘’",
}  # fmt: skip
_SINGLE = "'‘‚’"
_MARK = "[\"“”„«»「」『』'‘’‚]"
_BEFORE_OPENING = "([{*_—–\"“‘'"
_MOST_PARAGRAPHS = 20  # of one quotation
_DEEPEST = 3  # open marks that a closing one is tried against
_POSSESSIVE = r"(?<=s)['’] [a-z][^'‘’\n]{0,300}\S['’](?![A-Za-z])"  # 'the users' files'


class _Opening(NamedTuple):
    position: int
    paragraph: int


class Pairs:
    """A quotation may run on from one of the paragraphs into the next."""

    def __init__(self, text: str, paragraphs: Sequence[Span]) -> None:
        self._text = text
        self._open: list[_Opening] = []
        self._paragraph_starts = {start for start, _ in paragraphs}
        self.quoted: list[Span] = []  # between the marks; none lies in another
        self.lone: list[int] = []  # the marks that have no partner
        for number, (start, end) in enumerate(paragraphs):
            self._read(number, start, end)
            self._give_up(number - _MOST_PARAGRAPHS)
        self._give_up(len(paragraphs))

    def _neighbours(self, position: int) -> tuple[str, str]:
        before = self._text[position - 1] if position else " "
        return before, self._text[position + 1 : position + 2] or " "

    def _looks_opening(self, position: int) -> bool:
        before, after = self._neighbours(position)
        if before.isspace():
            return not (after.isspace() or after in ",;:)(")
        return before in _BEFORE_OPENING and after.isalnum() and after.isascii()

    def _may_close(self, position: int) -> bool:
        mark, (before, after) = self._text[position], self._neighbours(position)
        if mark not in _SINGLE:
            return mark not in '"“' or not self._looks_opening(position)
        is_apostrophe = after.isalpha() and after < "\u2e80"  # Korean adds particles to the mark
        is_possessive = re.compile(_POSSESSIVE).match(self._text, position)
        return not (is_apostrophe or is_possessive or (before.isspace() and mark == "'"))

    def _may_open(self, position: int) -> bool:
        mark, (before, after) = self._text[position], self._neighbours(position)
        if mark == "'":
            is_decade = re.match(r"\d0s", self._text[position + 1 : position + 4])
            return not (before.isalnum() or after.isspace() or is_decade)
        if mark in "”»":
            return self._looks_opening(position)
        if mark == '"':
            ends_word = before.isalnum() and not after.isalpha()
            return before.isspace() or before in "(:" or not (ends_word or after.isspace())
        return mark in _CLOSERS and not (mark in _SINGLE and before.isalnum())

    def _give_up(self, paragraph: int) -> None:
        """Count marks open since this paragraph as lone. An open `'` is an apostrophe: 'tis."""
        marks = [each for each in self._open if self._text[each.position] != "'"]
        self.lone += [each.position for each in marks if each.paragraph <= paragraph]
        self._open = [each for each in marks if each.paragraph > paragraph]

    def _closes(self, position: int) -> bool:
        """Close an open mark if this one can. Single marks above it may have been apostrophes."""
        for depth in reversed(range(len(self._open))[-_DEEPEST:]):
            opener = self._text[self._open[depth].position]
            if self._text[position] in _CLOSERS[opener] and self._may_close(position):
                del self._open[depth + 1 :]
                self._close(position)
                return True
            if opener not in _SINGLE:
                break
        return False

    def _close(self, position: int) -> None:
        start, paragraph = self._open.pop()
        # Each further paragraph of a quotation may open with the mark again.
        while self._open and start in self._paragraph_starts:
            earlier = self._open[-1]
            is_same_mark = self._text[earlier.position] == self._text[start]
            if earlier.paragraph != paragraph - 1 or not is_same_mark:
                break
            start, paragraph = self._open.pop()
        while self.quoted and self.quoted[-1][0] > start:
            self.quoted.pop()
        while self.lone and self.lone[-1] > start:
            self.lone.pop()
        self.quoted.append((start + 1, position))

    def _read(self, paragraph: int, start: int, end: int) -> None:
        for match in re.compile(_MARK).finditer(self._text, start, end):
            position = match.start()
            if self._closes(position):
                continue
            if self._may_open(position):
                self._open.append(_Opening(position, paragraph))
            elif match[0] not in _SINGLE + "»" and not self._neighbours(position)[0].isdigit():
                self.lone.append(position)  # after a digit it means inches
