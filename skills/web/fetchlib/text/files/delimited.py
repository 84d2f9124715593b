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
_VALUE = r"[-+$€£₩]?\d[\d\s.,:/TZ%+-]*"  # 1,200.50 or 2026-03-01 09:30
_DATE = r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}"
_ROW = re.compile(
    r"""(?x) (?:
        (?<![^\n\t,;|]) " (?: [^"] | "" ){0,20000} " (?![^\n\t,;| ])    # a quoted cell
      | [^\n"]+
      | "                                                              # as in 5" disk
    )+"""
)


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


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _values(cells: list[str]) -> list[str]:
    return [cell for cell in cells if re.fullmatch(_VALUE, cell.strip())]


def _header(table: dict[Span, list[str]], width: int) -> Span | None:
    """Return the first row that is about as full as the others, below any title or empty rows.

    An export may start with such as `Exported by,Ann,2026-03-01`. A row that is too short, or whose
    only value is a date, is passed over if a full row of names follows.
    """
    usual = sorted(map(_filled, table.values()))[len(table) // 2] if table else 0
    doubtful = None
    for span, cells in table.items():
        has_corner = len(cells) == width and _filled(cells) == width - 1 and not cells[0]
        if not (has_corner or _filled(cells) >= max(usual * _FILLED, 2)):
            continue
        values = _values(cells)
        is_short = _filled(cells) < usual and not has_corner
        if is_short or (len(values) == 1 and re.search(_DATE, values[0])):
            doubtful = doubtful or span
        elif doubtful and len(table[doubtful]) < width - 1:  # it cannot name all the columns
            return span
        else:
            has_values = any(map(_values, table.values()))  # else names look like data
            return doubtful if doubtful and (values or not has_values) else span
    return doubtful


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
        return _header(*_sample(self.text))

    @cached_property
    def rows(self) -> list[Span]:
        return _rows(self.text) if self.header else []

    def plain(self, wanted: Sequence[str]) -> Mapped:
        from fetchlib.text.plain_text import of_table

        return of_table(self.text, self.rows)
