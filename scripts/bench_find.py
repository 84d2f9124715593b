"""Count the questions whose answer --find returns within 3,000 characters.

usage: bench_find.py CORPUS QUESTIONS [FOLDS]     with FOLDS, no page is read by a model that was trained on it
"""

from __future__ import annotations

import json
import runpy
import sys
from pathlib import Path

import corpus
from fetchlib.extract import model as classify
from fetchlib.extract import extract
from fetchlib.commands.options import FIND_ROOM
from fetchlib.find.passages import Finder


def main(folder: str, questions: str, folds: str = "") -> None:
    samples = {sample.id: sample for sample in corpus.load(folder)}
    hits, sizes = 0, []
    for line in Path(questions).read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        sample = samples[record["id"]]
        model = classify.load(runpy.run_path(f"{folds}/fold{sample.fold}.py")) if folds else None
        page = extract(sample.html(), sample.url, with_rest=True, model=model)
        found = "\n\n".join(Finder(page, [record["question"]], FIND_ROOM).passages(FIND_ROOM))
        sizes.append(len(found))
        if " ".join(corpus.words(record["answer"])) in " ".join(corpus.words(found)):
            hits += 1
        else:
            print(f"missed in {sample.id}: {record['question']}")
    print(
        f"{hits} of {len(sizes)} answered; {sum(sizes) // len(sizes):,} characters on average, {max(sizes):,} at most"
    )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else sys.exit(__doc__)
