"""Count the whole answers that plain BM25 prints, as a baseline for scripts.bench.find.

    python -m scripts.bench.find_baseline --under DIR --fetch

It reads the same Markdown. A passage is a paragraph with the code that follows it, and the best
passages that fit are printed. It has the skill's stems and stop words, and a passage counts the
words of its heading as its own. Guesses are joined to the question.
"""

from __future__ import annotations

import argparse
import math
import re
from collections import Counter
from functools import lru_cache
from statistics import mean

from fetchlib.text.words import terms, without_stop_words, words
from scripts import corpus
from scripts.bench import find_cases

K1 = 1.2  # how soon the repeats of a word stop counting
B = 0.75  # how much a passage's length counts against it
_BLOCK = r"(?ms)^ *```.*?^ *```|\S.*?(?=\n\n|\n *```|\Z)"  # fenced code, or a paragraph


@lru_cache(maxsize=4)
def passages_of(markdown: str) -> list[tuple[str, Counter[str]]]:
    """Return each passage with the count of its words."""
    passages: list[tuple[str, Counter[str]]] = []
    heading = ""
    for block in re.findall(_BLOCK, corpus.without_link_targets(markdown)):
        if block.startswith("#"):
            heading = block
        elif passages and block.lstrip().startswith("```"):
            text, counts = passages.pop()
            passages.append((f"{text}\n{block}", counts + Counter(terms(block))))
        else:
            passages.append((block, Counter(terms(f"{heading} {block}"))))
    return passages


def best_passages(markdown: str, question: str, max_chars: int) -> str:
    passages = passages_of(markdown)
    usual_size = mean(sum(counts.values()) for _, counts in passages)
    scores = [0.0] * len(passages)
    for word in set(terms(" ".join(without_stop_words(words(question))))):
        holders = [place for place, (_, counts) in enumerate(passages) if word in counts]
        rarity = math.log(1 + (len(passages) - len(holders) + 0.5) / (len(holders) + 0.5))
        for place in holders:
            counts = passages[place][1]
            damping = K1 * (1 - B + B * sum(counts.values()) / usual_size)
            scores[place] += rarity * counts[word] * (K1 + 1) / (counts[word] + damping)
    output = ""
    for place in sorted(range(len(passages)), key=lambda place: -scores[place]):
        passage = passages[place][0]
        if scores[place] and len(output) + len(passage) <= max_chars:
            output += f"{passage}\n\n"
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    find_cases.add_options(parser)
    options = parser.parse_args()
    asked: Counter[str] = Counter()
    whole: Counter[str] = Counter()
    for case in find_cases.load(options):
        if case.answers:
            markdown = find_cases.document(case.page, options.cache).text
            output = best_passages(markdown, f"{case.question} {case.expect}", case.max_chars)
            asked[case.kind] += 1
            whole[case.kind] += case.is_answered_by(output)
    for kind, count in asked.items():
        print(f"{kind}: {whole[kind]} of {count} whole")


if __name__ == "__main__":
    main()
