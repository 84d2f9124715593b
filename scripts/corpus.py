"""Read the labelled pages that corpus_pages.txt chooses, and score text against them."""

from __future__ import annotations

import gzip
import json
import re
import sys
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

FOLDS = 5
WCXB = "wcxb"
SOURCES = (WCXB, "fundus", "magic-html")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


class Sample(NamedTuple):
    id: str
    url: str
    kind: str
    truth: str
    facts: dict[str, str]
    path: Path

    def html(self) -> str:
        return gzip.decompress(self.path.read_bytes()).decode("utf-8", "replace")

    @property
    def source(self) -> str:
        return next((source for source in SOURCES if self.id.startswith(source)), WCXB)

    @property
    def host(self) -> str:
        return (urlsplit(self.url).hostname or self.id).removeprefix("www.")

    @property
    def fold(self) -> int:
        """All pages of a host share a fold, so a model never meets a site that it has learnt."""
        return zlib.crc32(self.host.encode()) % FOLDS

    def words(self, text: str) -> list[str]:
        """WCXB defines its own score, in which a run of Han characters is one word."""
        return words(text) if self.source == WCXB else words_in_any_script(text)

    def score(self, markdown: str) -> Score:
        text = without_marks(without_link_targets(markdown))
        return overlap(self.words(text), self.words(self.truth))


def chosen_ids() -> set[str]:
    lines = Path(__file__).with_name("corpus_pages.txt").read_text().splitlines()
    ids: set[str] = set()
    for word in " ".join(line for line in lines if not line.startswith("#")).split():
        if span := re.fullmatch(r"(\d{4})-(\d{4})", word):
            ids.update(f"{number:04}" for number in range(int(span[1]), int(span[2]) + 1))
        else:
            ids.add(word)
    return ids


def _sample(path: Path) -> Sample:
    record = json.loads(path.read_bytes())
    truth = record["ground_truth"]
    return Sample(
        id=path.stem,
        url=record.get("url") or "",
        kind=record["_internal"]["page_type"]["primary"].replace("category", "collection"),
        truth=truth.get("main_content") or "",
        facts={key: truth.get(key) or "" for key in ("title", "author", "publish_date")},
        path=path.parent.parent / "html" / f"{path.stem}.html.gz",
    )


def load(folder: str) -> list[Sample]:
    """The chosen pages under `folder`, which holds html/ and ground-truth/, itself or below."""
    chosen = chosen_ids()
    paths = sorted(Path(folder).glob("**/ground-truth/*.json"))
    samples = [_sample(path) for path in paths if path.stem in chosen]
    if not samples:
        sys.exit(f"no ground-truth/*.json of a chosen page under {folder}; unpack the corpus there")
    return samples


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def words_in_any_script(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each of their characters counts as a word."""
    return re.findall(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+", text.lower())


def without_link_targets(markdown: str) -> str:
    return re.sub(r"\]\([^)\s]*\)", "]", markdown)


def without_marks(markdown: str) -> str:
    """Remove marks such as "[left out: 6 links]", which are our words and not the page's."""
    return re.sub(r"(?<!\\)\[(?:left out: [^\]\n]*|tab|end of tabs)\]", "", markdown)


def overlap(got: list[str], wanted: list[str]) -> Score:
    """How alike two multisets of words are."""
    if not got and not wanted:
        return Score(1.0, 1.0, 1.0)
    common = sum((Counter(got) & Counter(wanted)).values())
    if not common:
        return Score(0.0, 0.0, 0.0)
    precision, recall = common / len(got), common / len(wanted)
    return Score(precision, recall, 2 * precision * recall / (precision + recall))


def score_lines(name: str, samples: list[Sample], scores: list[Score]) -> list[str]:
    """A line for each source, with the F1 of each kind of page."""
    lines = []
    for source in SOURCES:
        by_kind = defaultdict(list)
        for sample, score in zip(samples, scores):
            if sample.source == source:
                by_kind[sample.kind].append(score)
        own = [score for of_kind in by_kind.values() for score in of_kind]
        if own:
            precision, recall, f1 = (sum(column) / len(own) for column in zip(*own))
            kinds = "  ".join(
                f"{kind} {sum(score.f1 for score in of_kind) / len(of_kind):.3f}"
                for kind, of_kind in sorted(by_kind.items())
            )
            lines.append(
                f"{name}, {len(own)} {source} pages: F1 {f1:.4f}  "
                f"precision {precision:.3f}  recall {recall:.3f}  |  {kinds}"
            )
    return lines
