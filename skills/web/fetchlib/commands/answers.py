"""Print the passages of a search across pages, and the notes on them all."""

from __future__ import annotations

from fetchlib.base.sanitize import defused
from fetchlib.commands import terminal
from fetchlib.output import report
from fetchlib.output.parts import Selection
from fetchlib.output.report import Result


def print_answers(
    results: list[Result], notes: list[str], selection: Selection, as_json: bool
) -> None:
    if as_json:
        terminal.show(report.as_json(results, selection))
        for note in notes:
            terminal.say(note)
    else:
        pages = [report.as_text(results, selection)] if results else []
        terminal.show("\n".join([*pages, *(f"[{defused(note)}]" for note in notes)]))
