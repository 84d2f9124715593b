"""Score the extractor on the corpus, each page with the model that never saw its host.

usage: bench_extract.py CORPUS FOLDS [--worst N]     FOLDS is the folder that train.py --folds wrote
"""

from __future__ import annotations

import argparse
import re
import runpy
from collections import Counter
from pathlib import Path

import corpus
from fetchlib.extract import model as classify
from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.base.sanitize import clean
from fetchlib.text.scan import Structure
from lxml import html as lxml_html


def listings_in_main_text(sample: corpus.Sample) -> list[str]:
    """The text of each <pre> whose words are in the main text, as an independent parser reads it."""
    truth = f" {' '.join(corpus.words(sample.truth))} "
    found = []
    for pre in lxml_html.fromstring(
        sample.html().encode(), parser=lxml_html.HTMLParser(encoding="utf-8")
    ).iter("pre"):
        for line_break in pre.iter("br"):
            line_break.tail = "\n" + (line_break.tail or "")
        text = re.sub(
            r"\A(?:[ \t]*\n)+",
            "",
            pre.text_content().replace("\xa0", " ").replace("\r\n", "\n").rstrip(),
        )
        if len(corpus.words(text)) > 1 and f" {' '.join(corpus.words(text))} " in truth:
            found.append(clean(text))  # control characters never reach the output, by design
    return found


def is_intact(listing: str, fenced: list[str]) -> bool:
    """Equal to the letter. Where the source marks lines by elements alone, equal but for the line breaks."""
    return listing in fenced or (
        "\n" not in listing and any(code.replace("\n", "") == listing for code in fenced)
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("folds", type=Path)
    parser.add_argument(
        "--worst",
        type=int,
        default=0,
        metavar="N",
        help="list the N worst pages, and each broken listing",
    )
    options = parser.parse_args()
    models = [
        classify.load(runpy.run_path(str(options.folds / f"fold{fold}.py")))
        for fold in range(corpus.FOLDS)
    ]
    samples = corpus.load(options.corpus)
    scores, refused, counts = [], [], Counter[str]()
    for sample in samples:
        try:
            page = extract(sample.html(), sample.url, model=models[sample.fold])
        except Failure as failure:
            refused.append(
                f"  {sample.id}: exit {failure.code}, {len(corpus.words(sample.truth))} words of main text"
            )
            scores.append(corpus.score("", sample.truth))
            continue
        scores.append(corpus.score(page.text, sample.truth))
        for name, got in (
            ("title", page.title),
            ("author", page.author),
            ("publish_date", page.published),
        ):
            wanted = sample.facts[name][: 10 if name == "publish_date" else None]
            counts[name] += bool(wanted)
            counts[name + " right"] += bool(wanted) and corpus.score(got, wanted)[2] >= 0.8
        if sample.kind == "documentation":
            fenced = [
                page.text[fence.code_start : fence.code_end - 1]
                for fence in Structure(page.text).fences
            ]
            for listing in listings_in_main_text(sample):
                counts["listings"] += 1
                counts["intact"] += is_intact(listing, fenced)
                if options.worst and not is_intact(listing, fenced):
                    print(f"broken listing in {sample.id}: {listing[:100]!r}")
    print(corpus.score_line(f"{len(samples)} pages", samples, scores))
    print(f"listings intact on documentation pages: {counts['intact']} of {counts['listings']}")
    print(
        ", ".join(
            f"{name} {counts[name + ' right']} of {counts[name]}" for name in samples[0].facts
        )
    )
    print(f"refused as a wall or shell: {len(refused)}", *refused, sep="\n")
    for (precision, recall, _), sample in sorted(zip(scores, samples), key=lambda pair: pair[0][2])[
        : options.worst
    ]:
        print(
            f"{sample.id} {sample.kind} precision {precision:.2f} recall {recall:.2f} {sample.url}"
        )


if __name__ == "__main__":
    main()
