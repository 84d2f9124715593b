"""What pdftotext does not tell of a page: its straight lines, its links, and whether text slants.

A page is drawn by a small program in which operands come before their operator:

    q  1 0 0 1 72 700 cm  0 0 m 40 0 l S  Q

This saves the state (q), moves the origin (cm), draws a line 40 points long (m, l, S) and restores
the state (Q). We run only such operators, and skip the text between BT and ET. All places are given
as pdftotext gives them: in points from the top left of the page as it is shown.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress, count, islice, product

from fetchlib.base.typed import Any, NamedTuple
from fetchlib.formats.pdf.objects import File
from fetchlib.formats.pdf.words import Box

# These start with their letters, not with the look-behind, so that they are quick to find.
_TEXT_START = re.compile(rb"BT\b(?<![\w/]BT)")
_TEXT_END = re.compile(rb"ET\b(?<=\sET)")
_PICTURE = re.compile(rb"(?s)BI\s(?<![\w/]BI\s).*?(?:\sEI\b|\Z)")  # one written into the program
# The operators that we run, with the number of operands that we need of each.
_STATE = {b"q": 0, b"Q": 0, b"cm": 6, b"w": 1, b"BT": 0}
_PATH = {b"m": 2, b"l": 2, b"c": 2, b"v": 2, b"y": 2, b"re": 4}
_FILLING = {b"f": 0, b"F": 0, b"f*": 0}
_OTHER_ENDS = dict.fromkeys(b"S s B B* b b* n".split(), 0)  # all stroke the path but n
_OPERANDS = _STATE | _PATH | _FILLING | _OTHER_ENDS | {b"Do": 1}
_STEPS_UNTIMED = 10_000
_THICKEST_LINE = 3  # points
_SHORTEST_LINE = 0.5  # points; TeX makes a long line from many short ones
_LEAST_SLOPE = 0.05  # of slanted text; pdftotext's own limit is 0.1
_MOST_DIRECTIONS = 10_000
_HIDDEN = 0b100010  # among an annotation's flags

Point = tuple[float, float]


class _Matrix(NamedTuple):
    """Takes the point (x, y) to (ax + cy + e, bx + dy + f)."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    def after(self, first: list[Any]) -> _Matrix:
        """Return the matrix that applies the six numbers of `first`, and then this one."""
        p, q, r, s, x, y = map(float, first)
        a, b, c, d, e, f = self
        origin = a * x + c * y + e, b * x + d * y + f
        return _Matrix(a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s, *origin)

    def box(self, points: list[Point]) -> Box:
        a, b, c, d, e, f = self
        across = [a * x + c * y + e for x, y in points]
        down = [b * x + d * y + f for x, y in points]
        return Box(min(across), min(down), max(across), max(down))


class LinkBox(NamedTuple):
    url: str
    box: Box


def _tokens(program: bytes) -> list[bytes]:
    """Return the operands and operators, with a bare BT in place of each run of text."""
    *with_text, last = _TEXT_END.split(program)
    between = b" BT ".join([*(_TEXT_START.split(part, 1)[0] for part in with_text), last])
    return _PICTURE.sub(b" ", between).replace(b"/", b" /").split()


def _text_directions(program: bytes) -> set[Point]:
    """Return the ways in which text may run. `0 1 -1 0 90 90 Tm` makes it run up: (0, 1)."""
    directions = {(1.0, 0.0)}
    for operands in {tuple(part.rsplit(None, 6)[-6:-4]) for part in program.split(b"Tm")[:-1]}:
        with suppress(ValueError):  # the letters Tm in a string
            across, up = map(float, operands)
            directions.add((across, up))
    return directions


class Drawing:
    """What was found on one page. Of a page that could not be read, anything may be true."""

    def __init__(self, is_unknown: bool = False) -> None:
        self.lines: list[Box] = []
        self.links: list[LinkBox] = []
        self.has_fields = False
        self.may_slant = is_unknown
        self.may_be_upside_down = is_unknown

    def note_direction(self, across: float, down: float) -> None:
        lesser, greater = sorted((abs(across), abs(down)))
        self.may_slant |= lesser > _LEAST_SLOPE * greater
        self.may_be_upside_down |= -across > abs(down)


class _Painter:
    """Runs one program, and adds what it draws to a page's drawing."""

    def __init__(self, file: File, drawing: Drawing, matrix: _Matrix) -> None:
        self._file = file
        self._drawing = drawing
        self._matrix = matrix
        self._pen = 1.0  # the width of a stroke
        self._saved: list[tuple[_Matrix, float]] = []
        self._path: list[list[Point]] = []
        self._text_turns: set[_Matrix] = set()

    def _set_state(self, operator: bytes, operands: list[bytes]) -> None:
        if operator == b"q":
            self._saved.append((self._matrix, self._pen))
        elif operator == b"Q":
            self._matrix, self._pen = self._saved.pop()
        elif operator == b"cm":
            self._matrix = self._matrix.after(operands)
        elif operator == b"w":
            self._pen = float(operands[0])
        else:
            self._text_turns.add(self._matrix)

    def _draw(self, operator: bytes, operands: list[bytes]) -> None:
        """A curve counts as the line to its end."""
        if operator == b"re":
            x, y, width, height = map(float, operands)
            self._path.append([(x, y), (x + width, y + height)])
        elif operator == b"m":
            self._path.append([(float(operands[0]), float(operands[1]))])
        elif operands:
            self._path[-1].append((float(operands[0]), float(operands[1])))
        else:
            if operator != b"n":
                self._paint(0 if operator in _FILLING else self._pen)
            self._path = []

    def _paint(self, pen: float) -> None:
        """Keep the parts of the path that are thin and straight, whether stroked or filled."""
        matrix = self._matrix
        pen *= abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
        for box in map(matrix.box, self._path):
            thickness, length = sorted((box.right - box.left, box.bottom - box.top))
            if thickness + pen <= _THICKEST_LINE and length >= thickness + _SHORTEST_LINE:
                self._drawing.lines.append(box)

    def _call(self, name: bytes, resources: Any) -> None:
        """Run a *form*, which is a program of its own, such as a figure. Pictures are skipped."""
        file = self._file
        form = file.get(resources, "XObject", name[1:].decode("latin-1"))
        if file.get(form, "Subtype") == "Form":
            matrix = self._matrix.after(file.items(form, "Matrix") or [1, 0, 0, 1, 0, 0])
            lines, start = self._drawing.lines, len(self._drawing.lines)
            painter = _Painter(file, self._drawing, matrix)
            painter.run(file.stream(form), file.get(form, "Resources") or resources)
            if corners := _points(file.items(form, "BBox")):  # what lies outside is cropped
                frame = matrix.box(corners)
                lines[start:] = [line for line in lines[start:] if line.meets(frame)]

    def run(self, program: bytes, resources: Any) -> None:
        tokens = _tokens(program)
        places = compress(count(), map(_OPERANDS.__contains__, tokens))
        for done, at in enumerate(places):
            if not done % _STEPS_UNTIMED:
                self._file.check_limits()
            operator = tokens[at]
            if operator == b"Do":
                self._call(tokens[at - 1], resources)
                continue
            step = self._set_state if operator in _STATE else self._draw
            try:
                step(operator, tokens[at - _OPERANDS[operator] : at])
            except (ValueError, IndexError):  # viewers skip a faulty operator too
                continue
        turns = {(turn.a, turn.b, turn.c, turn.d) for turn in self._text_turns}
        pairs = product(turns, _text_directions(program) if turns else ())
        for (a, b, c, d), (x, y) in islice(pairs, _MOST_DIRECTIONS):
            self._drawing.note_direction(a * x + c * y, b * x + d * y)


def _annotate(drawing: Drawing, file: File, annotation: Any, matrix: _Matrix) -> None:
    """Add a link, a reviewer's strike, a stamp that may slant, or a field of a form."""
    kind = file.get(annotation, "Subtype")
    if kind == "Link" and (url := file.get(annotation, "A", "URI")):
        box = matrix.box(_points(file.items(annotation, "Rect")))
        drawing.links.append(LinkBox(url.decode(errors="replace"), box))
    if kind == "StrikeOut" and not (file.get(annotation, "F") or 0) & _HIDDEN:
        corners = _points(file.items(annotation, "QuadPoints"))
        for at in range(0, len(corners), 4):  # the corners of the struck words on one line
            box = matrix.box(corners[at : at + 4])
            middle = (box.top + box.bottom) / 2
            drawing.lines.append(box._replace(top=middle, bottom=middle))
    drawing.may_slant |= kind in ("Stamp", "Watermark", "FreeText")
    drawing.has_fields |= kind == "Widget"


def _points(numbers: list[float]) -> list[Point]:
    return list(zip(numbers[::2], numbers[1::2]))


def _page_matrix(file: File, page: Any) -> _Matrix:
    """Return the matrix from the page's own places, which count up from its foot, to ours."""
    turns = ((1, 0, 0, -1), (0, 1, 1, 0), (-1, 0, 0, 1), (0, -1, -1, 0))
    turned = _Matrix(*turns[int(file.get(page, "Rotate") or 0) // 90 % 4], 0, 0)
    sheet = turned.box(_points(file.items(page, "MediaBox") or [0, 0, 612, 792]))
    return turned._replace(e=-sheet.left, f=-sheet.top)


def _pages(file: File, node: Any, inherited: dict[str, Any]) -> Iterator[Any]:
    """Yield the leaves of the tree of pages, each with the entries that it inherits."""
    if "Kids" not in node:
        yield inherited | node
    kids = file.items(node, "Kids")
    node.pop("Kids", None)  # so that a tree that names a branch twice still ends
    for kid in kids:
        yield from _pages(file, kid, inherited | node)


def of_pages(file: File) -> Iterator[Drawing]:
    """Yield each page's drawing. Raise one of `objects.UNUSUAL` at a page that cannot be read."""
    for page in _pages(file, file.get(file.root, "Pages"), {}):
        drawing, matrix = Drawing(), _page_matrix(file, page)
        program = b"\n".join(map(file.stream, file.items(page, "Contents")))
        _Painter(file, drawing, matrix).run(program, file.get(page, "Resources"))
        for annotation in file.items(page, "Annots"):
            _annotate(drawing, file, annotation, matrix)
        yield drawing
