"""Mark the words through which a line is drawn, as in `The fee is ~~30~~ 45`.

A PDF does not say that text is struck out; it only draws a line. Such a line runs through the
middle of the words, where an underline runs at their foot. It also ends about where they end,
while a table's rule or a chart's grid line that happens to cross a word runs on.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from itertools import groupby

from fetchlib.formats.pdf.words import (
    Box,
    Word,
    cells_of,
    letter_widths,
    letters_between,
    letters_of,
    level_lines,
)

# Shares of a word's height.
_HIGHEST_STRIKE = 0.36  # from the top of its box
_LOWEST_STRIKE = 0.69
_OVERSHOOT = 0.8  # by which a strike may pass its words, as when a space is struck too
_NARROWEST_LETTER = 0.22  # narrower ones are stacked: pdftotext makes one word of a fraction
_SHORTEST_STRIKE = 0.2  # less than a hyphen

_MOSTLY_WORDS = 0.75  # the share of a line that makes it a strike, wherever it ends
_MOST_LINES = 60  # at the height of one word; more are a picture


def _crossed_words(words: list[Word], lines: list[Box]) -> dict[Box, list[Word]]:
    heights = [(line.top + line.bottom) / 2 for line in lines]
    crossed = defaultdict(list)
    for (top, height), alike in groupby(words, lambda word: (word.top, word.height)):
        first = bisect(heights, top + _HIGHEST_STRIKE * height)
        end = bisect(heights, top + _LOWEST_STRIKE * height)
        if not 0 < end - first <= _MOST_LINES:
            continue
        for word in alike:
            for line in lines[first:end]:
                if letters_between(word, line.left, line.right):
                    crossed[line].append(word)
    return crossed


def _is_strike(line: Box, words: list[Word]) -> bool:
    height, letters = max(word.height for word in words), letters_of(words)
    width = sum(word.right - word.left for word in words)
    is_fraction = width < _NARROWEST_LETTER * height * sum(letter_widths(letters))
    is_short = line.right - line.left < _SHORTEST_STRIKE * height
    if is_fraction or is_short or not any(map(str.isalnum, letters)):
        return False
    before = min(word.left for word in words) - line.left
    after = line.right - max(word.right for word in words)
    ends_with_them = max(before, 0) + max(after, 0) < _OVERSHOOT * height
    return ends_with_them or width > _MOSTLY_WORDS * (line.right - line.left)


def _with_marks(cell: list[Word], struck: dict[Word, set[int]]) -> list[Word]:
    """Put one pair of marks around each run of struck letters, which may span words."""
    is_struck = [at in struck.get(word, ()) for word in cell for at in range(len(word.text))]
    around = iter(zip([False, *is_struck], is_struck, [*is_struck[1:], False]))
    marked = []
    for word in cell:
        text = ""
        for letter, (before, own, after) in zip(word.text, around):
            text += "~~" if own and not before else ""
            text += letter
            text += "~~" if own and not after else ""
        marked.append(word._replace(text=text))
    return marked


def marked(words: list[Word], lines: list[Box]) -> list[Word]:
    if not lines:
        return words
    struck: dict[Word, set[int]] = defaultdict(set)  # the places of each word's struck letters
    for line, crossed in _crossed_words(words, level_lines(lines)).items():
        if _is_strike(line, crossed):
            for word in crossed:
                struck[word].update(letters_between(word, line.left, line.right))
    if not struck:
        return words
    return [word for cell in cells_of(words) for word in _with_marks(cell, struck)]
