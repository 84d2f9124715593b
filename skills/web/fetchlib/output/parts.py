"""What a view is asked for, and what it gives."""

from __future__ import annotations

from collections.abc import Callable

from fetchlib.base.typed import NamedTuple


class Selection(NamedTuple):
    """Which part of each page is wanted."""

    max_chars: int
    is_budgeted: bool = True  # the user set no size, so the pages share one
    find: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()  # for each of `find`, the words its answer may use, or ""
    grep: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()
    outline: bool = False
    offset: int | None = None
    list_links: bool = False


class Part(NamedTuple):
    """A view, cut to one size."""

    content: str
    printed: str  # the content as text output shows it
    offset: int = 0
    next_offset: int | None = None
    hint: str = ""
    next_flags: str = ""  # those that give the next part


class View(NamedTuple):
    """The slow work is done once; then the part can be cut to any size."""

    part: Callable[[int], Part]
    notes: tuple[str, ...] = ()
    coverage: float = 0  # under --find, how much of the question the page has words for
    beside_the_point: str = ""  # if set, the reason that one line about the page is enough
    matches: int | None = None  # under --grep, the lines that hold the text


def listed(rows: Callable[[int], str], hint: str) -> View:
    """Make a view of a list. `rows` writes as much of it as fits a number of characters."""

    def part(max_chars: int) -> Part:
        text = rows(max_chars)
        return Part(text, text, hint=hint)

    return View(part)
