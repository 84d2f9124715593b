"""Read the WCXB corpus and score text against it."""

from __future__ import annotations

import gzip
import json
import re
import sys
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

SKILL = Path(__file__).resolve().parent.parent / "skills" / "web"
sys.path.insert(0, str(SKILL))

FOLDS = 5
KINDS = ("article", "documentation", "forum", "service", "listing", "collection", "product")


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
    def host(self) -> str:
        return (urlsplit(self.url).hostname or self.id).removeprefix("www.")

    @property
    def fold(self) -> int:
        """All pages of a host share a fold, so a model never meets a site that it was trained on."""
        return zlib.crc32(self.host.encode()) % FOLDS


def load(folder: str) -> list[Sample]:
    """`folder` holds html/ and ground-truth/, itself or below."""
    samples = []
    for path in sorted(Path(folder).glob("**/ground-truth/*.json")):
        record = json.loads(path.read_bytes())
        truth = record["ground_truth"]
        kind = record["_internal"]["page_type"]["primary"].replace("category", "collection")
        facts = {key: truth.get(key) or "" for key in ("title", "author", "publish_date")}
        html = path.parent.parent / "html" / f"{path.stem}.html.gz"
        samples.append(
            Sample(
                path.stem,
                record.get("url") or "",
                kind,
                truth.get("main_content") or "",
                facts,
                html,
            )
        )
    if not samples:
        sys.exit(f"no ground-truth/*.json under {folder}; unpack the corpus there")
    return samples


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def without_link_targets(markdown: str) -> str:
    return re.sub(r"\]\([^)\s]*\)", "]", markdown)


def score(markdown: str, truth: str) -> tuple[float, float, float]:
    """Precision, recall and F1 of the two word multisets."""
    got, wanted = Counter(words(without_link_targets(markdown))), Counter(words(truth))
    if not got and not wanted:
        return 1.0, 1.0, 1.0
    common = sum((got & wanted).values())
    if not common:
        return 0.0, 0.0, 0.0
    precision, recall = common / sum(got.values()), common / sum(wanted.values())
    return precision, recall, 2 * precision * recall / (precision + recall)


def score_line(name: str, samples: list[Sample], scores: list[tuple[float, float, float]]) -> str:
    precision, recall, f1 = (sum(column) / len(scores) for column in zip(*scores))
    by_kind = {
        kind: [s[2] for sample, s in zip(samples, scores) if sample.kind == kind] for kind in KINDS
    }
    kinds = "  ".join(
        f"{kind} {sum(values) / len(values):.3f}" for kind, values in by_kind.items() if values
    )
    return f"{name}: F1 {f1:.4f}  precision {precision:.3f}  recall {recall:.3f}  |  {kinds}"
