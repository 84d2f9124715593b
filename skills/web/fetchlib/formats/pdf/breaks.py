"""Rejoin the words that a PDF's line ends break. A hyphen that carries meaning stays.

`impel-` and `ler` become `impeller`, while `--max-` and `retries` keep their hyphen. In doubt, the
document's own spelling elsewhere decides.
"""

from __future__ import annotations

import re

from fetchlib.formats.pdf.lines import PrintedLine

_LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HYPHENS = ("-", "\u2010")
_OPENERS = "([\"'“‘«„"
# Parts that make a compound where the document itself gives no hint.
_FIRST_PARTS = frozenset("well self non high low long short read built cross third user".split())
_LAST_PARTS = frozenset("based like only free specific known level time term wide".split())
_CONJUNCTIONS = frozenset("and or und oder bzw. och og en et ou".split())  # pre- and post-war
_SHORTEST_PART = 4  # letters; shorter ones are words by chance, as in for-mat
_INDENT = 4  # columns by which a paragraph's first line may start later than its second
_FULL_LINE = 20  # characters
_LONGEST_JOINED = 1000  # characters


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _is_one_word(head: str, tail: str, vocabulary: set[str]) -> bool:
    """Whether the hyphen between them only breaks the line."""
    start = head.lstrip(_OPENERS)
    ending = _LETTERS.match(tail)
    if not (start.isalpha() and ending):
        return False
    first, last = start.lower(), ending[0].lower()
    if f"{first}-{last}" in vocabulary:
        return False
    if first + last in vocabulary:
        return True
    if not tail[0].islower() or start.isupper() or first in _FIRST_PARTS or last in _LAST_PARTS:
        return False
    if "-" in last:
        return first + last.partition("-")[0] in vocabulary
    return not (min(len(first), len(last)) >= _SHORTEST_PART and {first, last} <= vocabulary)


def _goes_on(above: PrintedLine, line: PrintedLine) -> bool:
    """Whether the line continues the last cell above it, and is no row of a table."""
    if line.after_gap or line.cells > 1:
        return False
    return _indent(line.text) >= above.last_cell - _INDENT


def _is_hyphenated(above: str) -> bool:
    return above.endswith(_HYPHENS) and above[-2:-1].isalnum()


def _is_unspaced(sign: str) -> bool:
    """Whether it is Chinese or Japanese: a mark or kana, a Han character, or a wide form."""
    return (
        "\u3001" <= sign <= "\u30ff" or "\u3400" <= sign <= "\u9fff" or "\uff01" <= sign <= "\uff9f"
    )


def _breaks_unspaced(above: PrintedLine, line: PrintedLine) -> bool:
    if not (_is_unspaced(above.text[-1]) and _is_unspaced(line.text.lstrip()[:1])):
        return False
    is_alike = abs(above.height - line.height) < 0.1 * line.height
    is_full = above.is_full and _FULL_LINE < len(above.text) < _LONGEST_JOINED
    return is_alike and is_full and _indent(line.text) <= above.last_cell + _INDENT // 2


def _page(lines: list[PrintedLine], vocabulary: set[str]) -> list[PrintedLine]:
    done = lines[:1]
    for line in lines[1:]:
        above, words = done[-1], line.text.lstrip()
        tail, _, rest = words.partition(" ")
        if not _goes_on(above, line):
            done.append(line)
        elif _breaks_unspaced(above, line):
            done[-1] = above._replace(text=above.text + words, is_full=line.is_full)
        elif _is_hyphenated(above.text) and tail not in _CONJUNCTIONS:
            head = above.text[-_LONGEST_JOINED:].rpartition(" ")[2][:-1]
            kept = above.text[:-1] if _is_one_word(head, tail, vocabulary) else above.text
            done[-1] = above._replace(text=kept + tail)
            if rest:
                done.append(line._replace(text=" " * _indent(line.text) + rest.lstrip()))
        else:
            done.append(line)
    return done


def _vocabulary(pages: list[list[PrintedLine]]) -> set[str]:
    """The words that the document spells on one line."""
    found: set[str] = set()
    for lines in pages:
        text = "\n".join([line.text for line in lines]).lower().replace("\u2010", "-")
        pieces = text.split("-\n")
        for index, piece in enumerate(pieces):
            words = _LETTERS.findall(piece)
            start = 1 if index else 0
            found.update(words[start:] if index == len(pieces) - 1 else words[start:-1])
    return found


def mended(pages: list[list[PrintedLine]]) -> list[list[PrintedLine]]:
    vocabulary = _vocabulary(pages)
    return [_page(lines, vocabulary) for lines in pages]
