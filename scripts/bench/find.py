"""Count the questions whose whole answer --find prints within its budget.

    python -m scripts.bench.find --under DIR --fetch

The first run downloads the manuals into DIR, on Debian 12. The ranking was fitted on the first two
sets; scripts.train.fit_find gives held-out figures for them, and scripts.bench.find_baseline the
figures of plain BM25.
"""

from __future__ import annotations

import argparse
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from fetchlib.find.passages import MAP_TITLE
from fetchlib.output import views
from fetchlib.output.parts import Part, Selection
from fetchlib.text.document import Document
from scripts.bench import find_cases
from scripts.bench.find_cases import Case

_PLAIN_READ = 8000  # characters that following a line of the map prints


class Outcome(NamedTuple):
    is_whole: bool
    is_one_call_away: bool
    is_called_unlikely: bool
    breaks_off: bool
    passages: int
    size: int


def printed(case: Case, cache: Path | None) -> Part:
    selection = Selection(case.max_chars, find=(case.question,), expect=(case.expect,))
    return views.choose(find_cases.document(case.page, cache), selection).part(case.max_chars)


def _followed(line: str, document: Document) -> str:
    """Return what the flags on a line of the map print."""
    words = shlex.split(line, comments=True)
    flags = dict(zip(words[::2], words[1::2]))
    sections = (flags["--section"],) if "--section" in flags else ()
    offset = int(flags["--offset"]) if "--offset" in flags else None
    selection = Selection(_PLAIN_READ, sections=sections, offset=offset)
    return views.choose(document, selection).part(_PLAIN_READ).content


def is_one_call_away(case: Case, output: str, cache: Path | None) -> bool:
    """Whether the passages and what one line of the map prints hold a whole answer."""
    passages, _, lines = output.partition(f"{MAP_TITLE}\n")
    further = (
        _followed(line, find_cases.document(case.page, cache)) for line in lines.splitlines()
    )
    return case.is_answered_by(output) or any(
        case._replace(entry="").is_answered_by(f"{passages}\n{text}") for text in further
    )


def breaks_off(output: str) -> bool:
    """Whether a passage ends at a colon, or has a gap after one."""
    return bool(
        re.search(r":\s*(?:…|\n\n\[.*offset \d+\]|\n\n\[Also|\Z)", output.partition(MAP_TITLE)[0])
    )


def print_counts(parts: Iterable[tuple[Case, Part]], cache: Path | None, with_misses: bool) -> None:
    by_kind = defaultdict(list)
    for case, part in parts:
        output = part.content
        outcome = Outcome(
            case.is_answered_by(output),
            is_one_call_away(case, output, cache),
            "unlikely" in part.hint or "no match" in part.hint,
            breaks_off(output),
            len(re.findall(r"(?m)^\[.*offset \d+\]$", output)),
            len(output),
        )
        by_kind[case.kind].append(outcome)
        if with_misses and not (outcome.is_whole if case.answers else outcome.is_called_unlikely):
            print(f"missed in {case.kind}, {case.group}: {case.question}")
    for kind, outcomes in by_kind.items():
        whole, near, unlikely, broken, passages, sizes = zip(*outcomes)
        print(
            f"{kind}: {sum(whole)} of {len(whole)} whole, {sum(near)} with the map; "
            f"{sum(unlikely)} called unlikely; {sum(broken)} break off at a colon; "
            f"{mean(passages):.1f} passages in {mean(sizes):,.0f} characters"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    find_cases.add_options(parser)
    parser.add_argument("--max-chars", type=int, help="in place of each set's own budget")
    options = parser.parse_args()
    cases = [
        case._replace(max_chars=options.max_chars or case.max_chars)
        for case in find_cases.load(options)
    ]
    outputs = ((case, printed(case, options.cache)) for case in cases)
    print_counts(outputs, options.cache, options.misses)


if __name__ == "__main__":
    main()
