"""An Excel file: a table for each sheet, read a row at a time.

A cell such as `<c r="B7" s="3" t="s"><v>12</v></c>` gives its place, its look (s) and its type (t).
Here the value is string 12 of a list that all sheets share. `_Cells` turns a cell into text, and
`_Sheet` keeps the texts by row and column and cuts them into tables.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from xml.etree.ElementTree import Element

from fetchlib.base.records import Download, Request, Source
from fetchlib.base.sanitize import clean
from fetchlib.base.typed import NamedTuple
from fetchlib.formats import rich_text
from fetchlib.formats.office import number_formats
from fetchlib.formats.office.drawings import Shapes
from fetchlib.formats.package import Package
from fetchlib.formats.rich_text import Place, Span
from fetchlib.formats.symbol_fonts import in_font
from fetchlib.formats.xml_tree import Parser, attribute, damaged, is_on, is_set, number
from fetchlib.markdown import write

_LINK_FORMULA = r'(?i)HYPERLINK\("([^"]+)" *[,)]'

_NO_RESULT = "a formula whose result the file does not store is shown as written, after ="
_THREAD_PREAMBLE = r"^\[Threaded comment\].{0,400}?Comment: "
_FIGURE = r"\W{0,3}\d"  # the start of one, as in ($5)
_YEAR = r"(?:19|20)\d\d"
_LETTERS = 26
_FIGURES = "0123456789"


class _Look(NamedTuple):
    code: str = ""  # of the number format
    font: str = ""
    is_struck: bool = False


def _unescaped(text: str) -> str:
    """Excel writes a control character as _x000D_."""
    if "_x" not in text:
        return text
    return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda match: chr(int(match[1], 16)), text)


def _style(font: Element) -> int:
    style = rich_text.SCRIPTS.get(attribute(font, "vertAlign"), 0)
    return style | rich_text.STRUCK if is_set(font, "strike") else style


def _text_of(string: Element, font: str = "") -> str:
    """Return a string's text, without Japanese phonetic guides. `font` is that of its cell."""
    runs = [Span(in_font(_unescaped(string.findtext("t", "")), font))]
    if string.find("r") is None:
        return runs[0].text.strip()
    for run in string.findall("r"):
        text = in_font(_unescaped(run.findtext("t", "")), attribute(run, "rPr/rFont") or font)
        runs.append(Span(text, sum(map(_style, run.findall("rPr")[:1]))))
    return rich_text.inline(runs)


class _Cells:
    def __init__(self, package: Package, main: str, workbook: Element) -> None:
        self._is_1904 = is_on(attribute(workbook, "workbookPr", "date1904"))
        # A library that cannot calculate may store 0, and leave the work to whoever opens the file.
        self._zero_is_unknown = is_on(attribute(workbook, "calcPr", "fullCalcOnLoad"))
        self._strings: list[str | Element] = []  # one with runs waits for the font of its cell
        for name in filter(package.has, package.targets(main, "sharedStrings")[:1]):
            strings = Parser({"si"}).read(package.chunks(name))
            self._strings = [_text_of(one) if one.find("r") is None else one for one in strings]
        self._rich_text = lru_cache(maxsize=None)(_text_of)
        styles = package.related(main, "styles")
        codes = dict(number_formats.BUILT_IN)
        for code in styles.findall("numFmts/numFmt"):
            codes[number(code.get("numFmtId"))] = code.get("formatCode", "")
        fonts = dict(enumerate(styles.findall("fonts/font")))
        self._looks: dict[str, _Look] = {}
        for index, look in enumerate(styles.findall("cellXfs/xf")):
            font = fonts.get(number(look.get("fontId")), Element(""))
            form = codes.get(number(look.get("numFmtId")), "")
            self._looks[str(index)] = _Look(form, attribute(font, "name"), is_set(font, "strike"))

    def lacks_result(self, cell: Element) -> bool:
        stored = cell.findtext("v")
        if stored == "" and cell.get("t") == "str":
            return False
        return not stored or (stored == "0" and self._zero_is_unknown and cell.get("t") != "b")

    def _value(self, cell: Element, code: str, font: str) -> str:
        kind, stored = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "inlineStr":
            return "".join(_text_of(string, font) for string in cell.findall("is"))
        if not stored:
            return ""
        if kind == "n":
            return number_formats.shown(stored, code, self._is_1904)
        if kind == "s":
            index = number(stored.strip(), -1)
            if not 0 <= index < len(self._strings):
                raise damaged("a cell refers to text that it does not have")
            text = self._strings[index]
            return in_font(text, font) if isinstance(text, str) else self._rich_text(text, font)
        if kind == "b":
            return "TRUE" if is_on(stored) else "FALSE"
        text = stored.removesuffix("T00:00:00") if kind == "d" else _unescaped(stored).strip()
        return in_font(text, font) if kind == "str" else text

    def text(self, cell: Element) -> str:
        code, font, is_struck = self._looks.get(cell.get("s", "0"), _Look())
        text = self._value(cell, code, font)
        if is_struck and text and "~~" not in text:
            text = f"~~{text}~~"
        formula = cell.findtext("f")
        link = re.match(_LINK_FORMULA, formula) if formula else None
        return rich_text.linked(text, link[1]) if link else text


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    """Return 1 for A and 27 for AA, or 0 for letters that name no column."""
    if not re.fullmatch("[A-Z]{1,3}", letters):
        return 0
    column = 0
    for letter in letters:
        column = column * _LETTERS + ord(letter) - ord("A") + 1
    return column


def _place(reference: str) -> Place:
    """Return the place of B7, or of the first cell of B7:C9."""
    cell = reference.partition(":")[0]
    letters = cell.rstrip(_FIGURES)
    return Place(number(cell[len(letters) :]), _column(letters))


def _column_name(column: int) -> str:
    rest, place = divmod(column - 1, _LETTERS)
    return (_column_name(rest) if rest > 0 else "") + chr(ord("A") + place)


def _with_gaps(used: list[int]) -> list[int]:
    """Add one empty row or column for each gap between those in use, as it may part two tables."""
    return sorted({*used, *(place + 1 for place in used[:-1])})


class _Sheet:
    def __init__(self, package: Package, part: str, cells: _Cells) -> None:
        self._package = package
        self._part = part
        self._cells = cells
        self._rows: dict[int, dict[int, str]] = {}
        self._hidden_rows: set[int] = set()
        self._shared_formulas: dict[str, str] = {}
        self._arrays: dict[int, tuple[int, Element]] = {}  # by column: the last row, the first cell
        self._needs_references = False
        self._filled = 0
        parser, row_number = Parser({"row"}), 0
        for row in parser.read(package.chunks(part)):
            row_number = number(row.get("r"), row_number + 1)
            self._add_row(row, row_number)
        self._root = parser.root
        self._merges: dict[int, list[str]] = defaultdict(list)  # by first row
        for area in (cell.get("ref", "") for cell in self._root.findall("mergeCells/mergeCell")):
            self._merges[_place(area).row].append(area)
        self._add_links_and_comments()

    def _put(self, row: int, column: int, text: str) -> None:
        if text:
            self._filled += 1
            self._package.check_cells(self._filled)
            self._rows.setdefault(row, {})[column] = self._package.counted(text)

    def _formula(self, cell: Element, first: Element) -> str:
        self._needs_references = True
        self._package.note(_NO_RESULT)
        written, shared = cell.findtext("f"), attribute(cell, "f", "si")
        if written:
            self._shared_formulas[shared] = cell.get("r", "")
            return f"={written}"
        if first is not cell:
            return f"=(part of {first.get('r', 'an array')})"
        return f"=(like {self._shared_formulas.get(shared) or 'another cell'})"

    def _add_row(self, row: Element, row_number: int) -> None:
        if is_on(row.get("hidden")):
            self._hidden_rows.add(row_number)
        column = 0
        for cell in row.findall("c"):
            column = _column(cell.get("r", "").rstrip(_FIGURES)) or column + 1
            formula = cell.find("f")
            if formula is not None and formula.get("t") in ("array", "dataTable"):
                bottom, right = _place(formula.get("ref", "").rpartition(":")[2])
                self._package.count_cells(max(right - column, 0))
                self._arrays |= dict.fromkeys(range(column, right + 1), (bottom, cell))
            bottom, first = self._arrays.get(column, (0, cell))
            first = first if row_number <= bottom else cell
            is_computed = formula is not None or first is not cell
            if is_computed and any(map(self._cells.lacks_result, (cell, first))):
                self._put(row_number, column, self._formula(cell, first))
            elif len(cell):
                self._put(row_number, column, self._cells.text(cell))

    def _at(self, place: Place) -> str:
        return self._rows.get(place.row, {}).get(place.column, "")

    def _add_links_and_comments(self) -> None:
        for link in self._root.findall("hyperlinks/hyperlink"):
            place = _place(link.get("ref", ""))
            url = self._package.url(self._part, link.get("r:id"))
            if url and link.get("location"):
                url += f"#{link.get('location')}"
            self._put(*place, rich_text.linked(self._at(place), url))
        for comment in self._package.related(self._part, "comments").iter("comment"):
            place = _place(comment.get("ref", ""))
            words = " ".join(" ".join(map(_text_of, comment.findall("text"))).split())
            words = re.sub(_THREAD_PREAMBLE, "", words)
            self._put(*place, f"{self._at(place)} (comment: {words})".lstrip())

    def _columns(self, rows: list[int]) -> list[int]:
        return sorted({column for row in rows for column in self._rows[row]})

    def _is_header(self, row: int) -> bool:
        """Whether the row holds words or years, and the next one figures."""
        cells, below = (list(self._rows.get(n, {}).values()) for n in (row, row + 1))
        figures = [text for text in cells if re.match(_FIGURE, text)]
        is_years = len(figures) > 1 and all(re.fullmatch(_YEAR, text) for text in figures)
        if (figures and not is_years) or len(cells) < max(len(below) - 1, 2):
            return False
        return any(re.match(_FIGURE, text) and not re.fullmatch(_YEAR, text) for text in below)

    def _tables(self) -> list[list[int]]:
        """Return each table's rows. A new one starts after an empty row, with a title or header."""
        tables: list[list[int]] = []
        for row in sorted(self._rows):
            header = row + 1 if len(self._rows[row]) == 1 else row
            if not tables or (row - 1 not in self._rows and self._is_header(header)):
                tables.append([])
            tables[-1].append(row)
        return tables

    def _titles(self, rows: list[int]) -> list[int]:
        """Return the first rows that hold only one cell, at the left. They are not the header."""
        left = [] if self._needs_references else self._columns(rows)[:1]
        lone = takewhile(lambda n: list(self._rows[n]) == left and n not in self._hidden_rows, rows)
        titles = list(lone)
        return [] if len(titles) == len(self._rows) else titles  # a sheet of one column has none

    def _merge(self, rows: list[int], columns: list[int]) -> None:
        for start, _, end in (area.partition(":") for row in rows for area in self._merges[row]):
            if text := self._at(_place(start)):
                covered = rich_text.merged(text, _place(start), _place(end), rows, columns)
                for (row, column), sign in covered.items():
                    self._put(row, column, sign)

    def _mark_hidden(self, rows: list[int], columns: list[int]) -> None:
        for span in self._root.findall("cols/col"):
            self._package.check_time()
            if is_on(span.get("hidden")):
                header = self._rows[rows[0]]
                first, last = number(span.get("min")), number(span.get("max"))
                for column in rich_text.between(columns, first, last):
                    self._put(rows[0], column, f"{header.get(column, '')} (hidden column)")
        for row in self._hidden_rows.intersection(rows):
            self._put(row, columns[0], f"(hidden row) {self._rows[row].get(columns[0], '')}")

    def _texts(self, row: int, columns: list[int]) -> list[str]:
        texts = self._rows.get(row, {})
        return [texts.get(column, "") for column in columns]

    def _table(self, rows: list[int]) -> str:
        columns = self._columns(rows)
        self._package.check_cells(len(rows) * len(columns))
        self._merge(rows, columns)
        self._mark_hidden(rows, columns)
        if self._needs_references:
            grid = [["", *map(_column_name, columns)]]
            grid += [[str(row), *self._texts(row, columns)] for row in rows]
        else:
            columns = _with_gaps(columns)
            grid = [self._texts(row, columns) for row in _with_gaps(rows)]
        return rich_text.table(self._package, grid)

    def blocks(self) -> Iterator[str]:
        for rows in self._tables():
            titles = self._titles(rows)
            for row in titles:
                yield from map(write.paragraph, map(clean, self._rows[row].values()))
            yield self._table(rows[len(titles) :]) if rows != titles else ""
        for name in self._package.targets(self._part, "drawing"):
            # Some libraries name one for every sheet.
            yield from Shapes(self._package, name).read(self._package.optional_xml(name))


def read(download: Download, request: Request) -> Source:
    package = Package(download.data, request.deadline)
    main = package.main("xl/workbook.xml")
    workbook = package.xml(main)
    cells = _Cells(package, main, workbook)
    blocks, has_text = [], False
    for entry in workbook.findall("sheets/sheet"):
        part = package.target(main, entry.get("r:id"))
        content = list(filter(None, _Sheet(package, part, cells).blocks()))
        is_hidden = entry.get("state", "visible") != "visible"
        name = entry.get("name", "Sheet") + (" (hidden)" if is_hidden else "")
        blocks += [rich_text.heading(2, name), *(content or ["(empty)"])]
        has_text = has_text or bool(content)
    return package.source(blocks if has_text else [])
