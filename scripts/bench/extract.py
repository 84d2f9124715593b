"""Score the extractor on the labelled pages, source by source.

usage: python -m scripts.bench.extract CORPUS [FOLDS] [--every N] [--worst N] [--trafilatura]

FOLDS is the folder that scripts.train.extractor --folds wrote; each page is then read by the model
that never saw its host. Without it the installed model reads pages that it was trained on, which
flatters it, but still shows what a change to the code does.
"""

from __future__ import annotations

import argparse
import re
import runpy
import time
from collections import Counter
from pathlib import Path

from lxml import html as lxml_html

from fetchlib.base.sanitize import clean
from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.extract.model import chances, weights
from fetchlib.text.document import Document
from fetchlib.text.structure import structure_of
from scripts import corpus

RIGHT_FACT = 0.8  # the word F1 from which a title, author or date counts as right
LARGE_LOSS = 0.1  # a share of the main text


def code_in_main_text(sample: corpus.Sample) -> list[str]:
    """The text of each <pre> whose words are in the main text, as another parser reads it."""
    truth = f" {' '.join(corpus.words(sample.truth))} "
    parser = lxml_html.HTMLParser(encoding="utf-8")
    found = []
    for pre in lxml_html.fromstring(sample.html().encode(), parser=parser).iter("pre"):
        for line_break in pre.iter("br"):
            line_break.tail = "\n" + (line_break.tail or "")
        text = pre.text_content().replace("\xa0", " ").replace("\r\n", "\n").rstrip()
        text = re.sub(r"\A(?:[ \t]*\n)+", "", text)
        if len(corpus.words(text)) > 1 and f" {' '.join(corpus.words(text))} " in truth:
            found.append(clean(text))  # control characters never reach the output, by design
    return found


def is_intact(code: str, fenced: list[str]) -> bool:
    """Equal to the letter, but for line breaks where the source marks lines by elements alone."""
    if "\n" in code:
        return code in fenced
    return any(other.replace("\n", "") == code for other in fenced)


def checks(sample: corpus.Sample, page: Document) -> list[tuple[str, bool]]:
    """Whether each labelled fact, and each code block of a manual, came out right."""
    results = []
    got = {"title": page.title, "author": page.author, "publish_date": page.published}
    for name, wanted in sample.facts.items():
        if name == "publish_date":
            wanted = wanted.partition("T")[0][:10]
        if wanted:
            score = corpus.overlap(corpus.words(got[name]), corpus.words(wanted))
            results.append((name, score.f1 >= RIGHT_FACT))
    if sample.kind == "documentation":
        fences = structure_of(page.text).fences
        fenced = [page.text[fence.code_start : fence.code_end - 1] for fence in fences]
        results += [("code blocks", is_intact(code, fenced)) for code in code_in_main_text(sample)]
    return results


def loses_a_tenth(sample: corpus.Sample, page: Document) -> bool:
    """Whether --full has a tenth more of the main text than the default output has."""
    recall = sample.score(page.text).recall
    return bool(page.full_text) and sample.score(page.full_text).recall - recall > LARGE_LOSS


def losses(sample: corpus.Sample, page: Document) -> Counter[str]:
    is_loss = loses_a_tenth(sample, page)
    says_so = bool(page.omitted) or "[left out: " in page.text
    return Counter(pages=1, losing=is_loss, silent=is_loss and not says_so, size=len(page.text))


def load_models(folds: Path | None) -> list[chances.Model]:
    if not folds:
        return [chances.load(vars(weights))] * corpus.FOLDS
    paths = [folds / f"fold{fold}.py" for fold in range(corpus.FOLDS)]
    return [chances.load(runpy.run_path(str(path))) for path in paths]


def run_ours(samples: list[corpus.Sample], models: list[chances.Model], worst: int) -> None:
    scores, refused, seconds = [], [], 0.0
    results: Counter[tuple[str, bool]] = Counter()
    wcxb: Counter[str] = Counter()
    for sample in samples:
        html, started = sample.html(), time.process_time()
        try:
            page = extract(html, sample.url, with_rest=True, model=models[sample.fold])
        except Failure as failure:
            size = len(corpus.words(sample.truth))
            refused.append(f"  {sample.id}: exit {failure.code}, {size} words of main text")
            scores.append(sample.score(""))
            continue
        finally:
            seconds += time.process_time() - started
        scores.append(sample.score(page.text))
        results.update(checks(sample, page))
        if sample.source == corpus.WCXB:
            wcxb.update(losses(sample, page))
    print(*corpus.score_lines("this", samples, scores), sep="\n")
    print(f"this: {seconds / len(samples) * 1000:.1f} ms of CPU a page, with what is left out")
    print(
        f"WCXB: {wcxb['losing']} of {wcxb['pages']} pages lose a tenth of their text, "
        f"{wcxb['silent']} with no mark or note; "
        f"{wcxb['size'] // max(wcxb['pages'], 1):,} characters a page"
    )
    for name in sorted({name for name, _ in results}):
        print(f"{name}: {results[name, True]} of {results[name, True] + results[name, False]}")
    print(f"refused as a wall or shell: {len(refused)}", *refused, sep="\n")
    for score, sample in sorted(zip(scores, samples), key=lambda pair: pair[0].f1)[:worst]:
        print(f"{sample.id} precision {score.precision:.2f} recall {score.recall:.2f} {sample.url}")


def run_trafilatura(samples: list[corpus.Sample]) -> None:
    import trafilatura

    scores, seconds = [], 0.0
    for sample in samples:
        html, started = sample.html(), time.process_time()
        text = trafilatura.extract(html, url=sample.url)
        seconds += time.process_time() - started
        scores.append(sample.score(text or ""))
    print(*corpus.score_lines("trafilatura", samples, scores), sep="\n")
    print(f"trafilatura: {seconds / len(samples) * 1000:.1f} ms of CPU a page")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("folds", type=Path, nargs="?")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    parser.add_argument("--worst", type=int, default=0, metavar="N", help="list the N worst pages")
    parser.add_argument("--trafilatura", action="store_true", help="also score trafilatura")
    options = parser.parse_args()
    samples = corpus.load(options.corpus)[:: options.every]
    run_ours(samples, load_models(options.folds), options.worst)
    if options.trafilatura:
        run_trafilatura(samples)


if __name__ == "__main__":
    main()
