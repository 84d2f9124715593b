"""Count the questions whose whole answer --find prints within its budget.

The ranking was fitted on most of these questions; scripts.train.fit_find gives held-out figures.
"""

from __future__ import annotations

import argparse
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from fetchlib.find.passages import MAP_TITLE
from fetchlib.output import views
from fetchlib.output.parts import Selection
from fetchlib.text import outline
from fetchlib.text.document import Document
from scripts.bench import find_cases
from scripts.bench.find_cases import Case

_PLAIN_READ = 8000  # characters that following a line of the map prints


def printed(case: Case, cache: Path) -> str:
    selection = Selection(case.max_chars, find=(case.question,))
    return views.choose(case.documents(cache)[0], selection).part(case.max_chars).content


def _followed(line: str, document: Document) -> str:
    if line.startswith("--offset"):
        return document.text[int(line.split()[1]) :][:_PLAIN_READ]
    (heading,) = outline.named(document.structure, shlex.split(line)[1])
    return document.text[heading.start : heading.end][:_PLAIN_READ]


def is_one_call_away(case: Case, output: str, cache: Path) -> bool:
    """Whether the passages and what one line of the map prints hold a whole answer."""
    passages, _, lines = output.partition(f"{MAP_TITLE}\n")
    further = (_followed(line, case.documents(cache)[0]) for line in lines.splitlines())
    return case.is_answered_by(output) or any(
        case._replace(entry="").is_answered_by(f"{passages}\n{text}") for text in further
    )


def breaks_off(output: str) -> bool:
    """Whether a passage ends at a colon, or has a gap after one."""
    return bool(re.search(r":\s*(?:…|\n\n\[.*offset \d+\]|\n\n\[Also|\Z)", output))


def print_counts(outputs: Iterable[tuple[Case, str]], cache: Path, with_misses: bool) -> None:
    by_kind = defaultdict(list)
    for case, output in outputs:
        is_hit, is_near = case.is_answered_by(output), is_one_call_away(case, output, cache)
        passages = len(re.findall(r"(?m)^\[.*offset \d+\]$", output))
        by_kind[case.kind].append((is_hit, is_near, breaks_off(output), passages, len(output)))
        if with_misses and not is_hit:
            print(f"missed{' but mapped' * is_near} in {case.group}: {case.question}")
    for kind, results in by_kind.items():
        hits, near, broken, counts, sizes = zip(*results)
        print(
            f"{kind}: {sum(hits)} of {len(hits)}; {sum(near)} with the map; {sum(broken)} break off"
            f" at a colon; {mean(counts):.1f} passages in {mean(sizes):,.0f} characters on average"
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
