"""Count the questions whose answer --find prints within its budget.

The ranking was fitted on most of these questions; fit_find.py gives the held-out figures.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from fetchlib.output import views
from fetchlib.output.found_across import found_across
from fetchlib.output.parts import Selection
from scripts.bench import find_cases
from scripts.bench.find_cases import Case


def printed(case: Case, cache: Path) -> str:
    documents = case.documents(cache)
    if len(documents) > 1:
        found = found_across(documents, [case.question], case.max_chars)
        return "\n\n".join(view.part(case.max_chars).content for _, view in found.views)
    selection = Selection(case.max_chars, find=(case.question,))
    return views.choose(documents[0], selection).part(case.max_chars).content


def print_counts(outputs: Iterable[tuple[Case, str]], with_misses: bool) -> None:
    by_kind = defaultdict(list)
    for case, output in outputs:
        is_hit = case.is_answered_by(output)
        by_kind[case.kind].append((is_hit, len(output)))
        if with_misses and not is_hit:
            print(f"missed in {case.group}: {case.question}")
    for kind, results in by_kind.items():
        hits, sizes = zip(*results)
        print(f"{kind}: {sum(hits)} of {len(hits)}, in {mean(sizes):,.0f} characters on average")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    find_cases.add_options(parser)
    parser.add_argument("--max-chars", type=int, help="in place of each set's own budget")
    options = parser.parse_args()
    cases = [
        case._replace(max_chars=options.max_chars or case.max_chars)
        for case in find_cases.load(options)
    ]
    print_counts(((case, printed(case, options.cache)) for case in cases), options.misses)


if __name__ == "__main__":
    main()
