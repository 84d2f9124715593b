"""XML as elements whose names have no namespace, whole or a piece at a time.

Office files come in two sets of namespaces with the same names. An attribute that names a
relationship keeps the prefix `r:`, since `id` and `r:id` meet on one element.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from fetchlib.base.limits import MEGABYTE
from fetchlib.errors import UNREADABLE, Failure, over_limit

_MOST_DEPTH = 120  # so that readers may recurse
_MOST_ELEMENTS = 1_500_000  # in memory at once
_LONGEST_TAG = 8 * MEGABYTE  # expat reads an unfinished tag again with every chunk


def damaged(cause: str) -> Failure:
    remedy = "Look for another copy, or get its bytes with --download FILE."
    return Failure(UNREADABLE, f"the file is damaged: {cause}", remedy)


def check_nesting(depth: int, count: int) -> None:
    if depth > _MOST_DEPTH:
        raise over_limit(f"{_MOST_DEPTH} levels of XML or records")
    if count > _MOST_ELEMENTS:
        raise over_limit(f"{_MOST_ELEMENTS:,} elements in one piece")


class _Names(dict[str, str]):
    def __missing__(self, full_name: str) -> str:
        space, _, name = full_name.rpartition(" ")
        is_reference = space.endswith("/relationships") and "/package/" not in space
        self[full_name] = f"r:{name}" if is_reference else name
        return self[full_name]


def _refuse_doctype(*_: object) -> None:
    raise damaged("its XML has a DOCTYPE, which can expand without limit")


class Parser:
    """`read` yields each outermost element whose tag is in `pieces`. The rest stays in `root`."""

    def __init__(self, pieces: Container[str] = ()) -> None:
        self.root = Element("")
        self._pieces = pieces
        self._builder = TreeBuilder()
        self._names = _Names()
        self._open: list[Element] = []
        self._ready: list[Element] = []
        self._piece: Element | None = None
        self._count = self._count_outside_piece = 0

    def _start(self, full_name: str, attributes: dict[str, str]) -> None:
        names = self._names
        if attributes:
            attributes = {names[name]: value for name, value in attributes.items()}
        element = self._builder.start(names[full_name], attributes)
        if self._piece is None and self._open and element.tag in self._pieces:
            self._piece, self._count_outside_piece = element, self._count
        self._open.append(element)
        self._count += 1
        check_nesting(len(self._open), self._count)

    def _end(self, _: str) -> None:
        element = self._open.pop()
        self._builder.end(element.tag)
        if element is self._piece:
            del self._open[-1][-1]
            self._ready.append(element)
            self._piece, self._count = None, self._count_outside_piece

    def read(self, chunks: Iterable[bytes]) -> Iterator[Element]:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._builder.data
        parser.StartDoctypeDeclHandler = _refuse_doctype
        size = 0
        try:
            for chunk in chunks:
                parser.Parse(chunk, False)
                size += len(chunk)
                if size - parser.CurrentByteIndex > _LONGEST_TAG:
                    raise over_limit(f"{_LONGEST_TAG // MEGABYTE} MB for one XML tag")
                yield from self._ready
                self._ready.clear()
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:  # odd encodings too
            if str(error).startswith(expat.errors.XML_ERROR_NO_MEMORY):
                raise MemoryError from None
            raise damaged("its XML is malformed") from None
        yield from self._ready
        self.root = self._builder.close()


def parse(chunks: Iterable[bytes]) -> Element:
    parser = Parser()
    list(parser.read(chunks))
    return parser.root


def attribute(element: Element, path: str, name: str = "val") -> str:
    """Return an attribute of the first element on `path`, or "" if either is missing."""
    found = element.find(path)
    return "" if found is None else found.get(name, "")


def number(text: str | None, default: int = 0) -> int:
    return int(text) if text and len(text) < 10 and text.removeprefix("-").isdecimal() else default


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_set(holder: Element, switch: str) -> bool:
    """Whether a child such as `<b/>` or `<b val="1"/>` switches something on."""
    return any(is_on(found.get("val", "1")) for found in holder.findall(switch))


def children(element: Iterable[Element]) -> Iterator[Element]:
    """Yield the children. Of alternative forms, take the first that has text, or else the last."""
    for child in element:
        if child.tag != "AlternateContent":
            yield child
        elif len(child):
            with_text = (form for form in child if any(text.text for text in form.iter("t")))
            yield from children(next(with_text, child[-1]))
