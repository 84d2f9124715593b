"""--check-quotes: does each quotation stand in the saved page that it cites? Works offline."""

from __future__ import annotations

import json
from collections.abc import Iterator

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.sanitize import clean, framed
from fetchlib.commands import terminal
from fetchlib.commands.options import Options
from fetchlib.errors import QUOTE_FAILED
from fetchlib.research.check import PROBLEMS, Outcome, Problem, check
from fetchlib.research.library import Library, read_text

_MAX_BYTES = 25_000
_LONGEST_LINK = 300  # characters
_MEND = "Copy the page's own words; link a saved page by its URL, or by its path from this file."
_HEED = "For each warning, read the page's sentence and mend the claim if it differs."
_FORM = '"exact words" ([title](web/page.md))'


def _described(problem: Problem, warning: str = "") -> str:
    opening = f"line {problem.line}: {warning}{PROBLEMS[problem.kind]}"
    link, nearest = problem.link[:_LONGEST_LINK], problem.nearest or "(nothing like it)"
    if not (warning or problem.quotation):
        return f"{opening}: {link}"
    fields = {"quoted:": problem.quotation}
    if problem.figures:
        fields = {"figure:": problem.figures, "written:": problem.quotation}
    fields["page:" if warning else "nearest:"] = nearest
    return f"{opening} {link}" + "".join(f"\n  {name:8} {text}" for name, text in fields.items())


def _unchecked(problem: Problem) -> str:
    return f'line {problem.line}: {PROBLEMS[problem.kind]}: "{problem.quotation}"'


def _entries(outcome: Outcome) -> Iterator[str]:
    entries = [_described(problem) for problem in outcome.failures]
    entries += [_described(problem, "warning: ") for problem in outcome.warnings]
    entries += map(_unchecked, outcome.unchecked)
    size = 0
    for count, entry in enumerate(entries):
        size += len(entry.encode(errors="replace")) + 1
        if size > _MAX_BYTES:
            yield f"and {len(entries) - count} more, which --json lists"
            return
        yield entry


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _summary(outcome: Outcome) -> str:
    counts = f"{_counted(outcome.checked, 'quotation')} checked, {len(outcome.failures)} failed"
    advice = [_MEND] if outcome.failures else []
    if outcome.unchecked:
        counts += f", {len(outcome.unchecked)} not checked"
    if outcome.warnings:
        counts += ", " + _counted(len(outcome.warnings), "warning")
        advice.append(_HEED)
    if not outcome.failures and (outcome.unchecked or not outcome.checked):
        advice.append(f"Cite like this: {_FORM}")
    return f"{counts}. {' '.join(advice)}" if advice else counts


def _record(problem: Problem) -> dict[str, object]:
    fields = {"problem": PROBLEMS[problem.kind], **problem._asdict()}
    if not problem.figures:
        del fields["figures"]
    texts = {key: clean(value) for key, value in fields.items() if isinstance(value, str)}
    return {"line": problem.line, **texts, "untrusted": True}


def _as_json(outcome: Outcome) -> str:
    found = {
        "checked": outcome.checked,
        "failures": list(map(_record, outcome.failures)),
        "warnings": list(map(_record, outcome.warnings)),
        "unchecked": list(map(_record, outcome.unchecked)),
        "untrusted": True,
    }
    return json.dumps(found, ensure_ascii=False)


def run(options: Options) -> int:
    path = options.check_quotes
    assert path is not None
    outcome = check(read_text(path, MAX_PAGE), Library(path))
    if options.json:
        terminal.show(_as_json(outcome))
    else:
        listing = "\n".join(_entries(outcome))
        terminal.show(f"{framed(listing)}\n{_summary(outcome)}" if listing else _summary(outcome))
    return QUOTE_FAILED if outcome.failures or not outcome.checked else 0
