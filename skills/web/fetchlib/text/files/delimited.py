"""The rows and the header of CSV, TSV and their like."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from fetchlib.base.mapped import Mapped
from fetchlib.base.sanitize import clean
from fetchlib.text.structure import Span, Structure

_SEPARATORS = "\t,;|"
_SAMPLE = 60  # rows
_LONGEST_ROW = 100_000  # characters
_LEAST_SIZE = 3  # rows, and columns, where nothing declares a table
_LONGEST_NAME = 60  # characters of a column's name there
_FILLED = 0.6  # of the usual cells of a row; a title fills one or two
# A quotation mark opens a cell only at its start, so that 5" is no quotation.
_ROW = re.compile(r'(?:(?<![^\n\t,;|])"(?:[^"]|""){0,20000}"(?![^\n\t,;| ])|[^\n"]+|")+')


def _rows(text: str, most: int | None = None) -> list[Span]:
    """A quoted cell may hold line breaks. Empty lines are no rows."""
    return [match.span() for match in islice(_ROW.finditer(text), most)]


def _sample(text: str) -> tuple[dict[Span, list[str]], int]:
    """The first rows, cut by the separator that gives most of them one width, and that width."""
    spans = [span for span in _rows(text, _SAMPLE) if not text.startswith(("# ", "##"), span[0])]
    lines = [text[start:end][:_LONGEST_ROW] for start, end in spans]
    trials = []
    for separator in _SEPARATORS:
        table = [next(csv.reader([line.replace("\n", " ")], delimiter=separator)) for line in lines]
        widths = Counter(len(cells) for cells in table if len(cells) > 1)
        trials += [(count, width, table) for width, count in widths.items()]
    _, width, table = max(trials, key=lambda trial: trial[:2], default=(0, 0, []))
    return dict(zip(spans, table)), width


def looks_like_table(text: str) -> bool:
    """For text of no declared kind. The lines of a log may have as many commas each, too."""
    table, width = _sample(clean(text[:_LONGEST_ROW]).rpartition("\n")[0])
    if min(width, len(table)) < _LEAST_SIZE:
        return False
    names = next(iter(table.values()))
    are_names = all(
        0 < len(name) < _LONGEST_NAME and not re.match(r"[\d\[ ]", name) for name in names
    )
    return are_names and all(len(cells) == width for cells in table.values())


class TableStructure(Structure):
    @cached_property
    def header(self) -> Span | None:
        """The first row that is about as full as the others, below any title or empty rows."""
        table, width = _sample(self.text)
        filled = {span: sum(bool(cell.strip()) for cell in cells) for span, cells in table.items()}
        usual = sorted(filled.values())[len(filled) // 2] if filled else 0
        for span, cells in table.items():
            has_corner = len(cells) == width and filled[span] == width - 1 and not cells[0]
            if has_corner or filled[span] >= max(usual * _FILLED, 2):
                return span
        return None

    @cached_property
    def rows(self) -> list[Span]:
        return _rows(self.text) if self.header else []

    def plain(self, wanted: Sequence[str]) -> Mapped:
        from fetchlib.text.plain_text import of_table

        return of_table(self.text, self.rows)
