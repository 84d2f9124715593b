"""The questions that --find is measured and fitted on, each with its page.

A line of a question file has a Debian `package`, the manual's `root` in it, a `page`, a `question`
and its `answers`, which are none if the page does not answer. `expect` has the words that a model
guessed the answer would use, and `wrong` has guesses that were meant to be wrong. All are
model-written and model-labelled.
"""

from __future__ import annotations

import argparse
import html
import json
import pickle
import re
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from fetchlib.commands.options import FIND_CHARS
from fetchlib.extract import extract
from fetchlib.find.passages import MAP_TITLE
from fetchlib.text.document import Document
from fetchlib.text.structure import structure_of
from scripts import corpus

DOCS = "usr/share/doc"  # where Debian's packages hold the manuals
QUESTIONS = Path(__file__).parent
# The sets that are asked when none is named. The weights are fitted on the first two.
USUAL_SETS = (
    "whole-answers",
    "find_manuals",
    "find_held_out",
    "find_fresh",
    "find_unanswerable",
    "find_unanswerable_fresh",
)
_SETTINGS = 30
_SETTING = r'<dt id="GUC-[^>]*>.*?class="varname">(\w+)<.*?<dd>(.*?)</dd>'
_DEFAULT = r"(?:The default|It defaults)(?: \w+){0,3} (?:is|to) (?:[^.,;]|\.\d)+"


class Case(NamedTuple):
    kind: str
    group: str  # cases of one group are never on both sides of a fit
    question: str
    answers: list[list[str]]  # any one will do, if all of its pieces are printed
    page: Path
    max_chars: int = FIND_CHARS
    entry: str = ""  # the name that the answer must stand under
    expect: str = ""

    def is_answered_by(self, output: str) -> bool:
        passages = re.split(r"\n\n(?=\[.*offset \d+\]\n)", output.partition(MAP_TITLE)[0])
        text = plain("\n".join(one for one in passages if self.entry in one.partition("\n")[0]))
        return any(all(plain(piece) in text for piece in answer) for answer in self.answers)


@lru_cache(maxsize=20_000)
def plain(text: str) -> str:
    return " ".join(corpus.words(corpus.without_link_targets(text)))


def _converted(page: Path) -> Document:
    data = page.read_bytes()
    text = zlib.decompress(data, 31) if page.suffix == ".gz" else data
    return extract(text.decode(errors="replace"), "https://x.example/", with_rest=True)


@lru_cache(maxsize=400)
def document(page: Path, cache_folder: Path | None) -> Document:
    if not cache_folder:
        return _converted(page)
    kept = cache_folder / f"{zlib.crc32(bytes(page))}-{page.stem}.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(_converted(page)._asdict() | {"structure": None}))
    fields = pickle.loads(kept.read_bytes())
    return Document(**fields | {"structure": structure_of(fields["text"], fields["form"])})


def _records(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def written_by_people(folder: Path) -> Iterator[Case]:
    for record in _records(folder / "questions.jsonl"):
        name, answers = record["id"], [[answer] for answer in record["answers"]]
        page = folder / "html" / f"{name}.html"
        yield Case(name.partition("-")[0] + "s", name, record["question"], answers, page)


def on_articles(questions: Path, folder: Path) -> Iterator[Case]:
    for record in _records(questions):
        page = next(folder.glob(f"**/html/{record['id']}.html.gz"))
        yield Case("articles", record["id"], record["question"], [[record["answer"]]], page)


def on_references(under: Path) -> Iterator[Case]:
    lines = (QUESTIONS / "find_questions.tsv").read_text("utf-8").splitlines()
    for page, question, answer in (line.split("\t") for line in lines[1:]):
        manual = page.partition("/")[0]
        yield Case("references", manual, question, [[answer]], under / DOCS / page)


def on_settings(under: Path) -> Iterator[Case]:
    """PostgreSQL's longest settings that state a default, which must stand under their name."""
    found = []
    for page in sorted(under.glob(f"{DOCS}/postgresql-doc-15/html/runtime-config-*.html")):
        for name, markup in re.findall(_SETTING, page.read_text(encoding="utf-8"), re.DOTALL):
            text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
            if default := re.search(_DEFAULT, text):
                question, answers = f"{name} default", [[default[0]]]
                case = Case("settings", "postgresql-doc-15", question, answers, page, 1500)
                found.append((len(text), case._replace(entry=name)))
    return (case for _, case in sorted(found, reverse=True)[:_SETTINGS])


def whole_answers(questions: Path, under: Path) -> Iterator[Case]:
    """Give each question alone, and once more for each kind of guess that it has."""
    for record in _records(questions):
        manual, page = record["root"].split("/")[3], under / record["root"] / record["page"]
        case = Case(questions.stem, manual, record["question"], record["answers"], page)
        yield case
        for key in ("expect", "wrong"):
            if key in record:
                yield case._replace(kind=f"{case.kind}, with `{key}`", expect=record[key])


def fetch_manuals(question_files: Iterable[Path], under: Path) -> None:
    """Download and unpack the Debian packages whose manuals are not there yet."""
    roots = {one["package"]: one["root"] for path in question_files for one in _records(path)}
    for package, root in roots.items():
        if not (under / root).exists():
            with tempfile.TemporaryDirectory() as folder:
                subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
                subprocess.run(["dpkg", "-x", *Path(folder).glob("*.deb"), under], check=True)


def add_options(parser: argparse.ArgumentParser) -> None:
    usual = [QUESTIONS / f"{name}.jsonl" for name in USUAL_SETS]
    add = parser.add_argument
    add("--under", type=Path, required=True, help="the folder where the manuals are unpacked")
    add("--fetch", action="store_true", help="first get the missing manuals, with apt-get")
    add("--cache", type=Path, help="a folder that keeps converted pages between runs")
    add("--whole", type=Path, nargs="*", default=usual, metavar="FILE", help="question files")
    add("--people", type=Path, metavar="DIR", help="holds questions.jsonl and html/")
    add("--articles", type=Path, nargs=2, metavar=("QUESTIONS", "CORPUS"))
    add("--debian", action="store_true", help="find_questions.tsv, and PostgreSQL's settings")
    add("--misses", action="store_true", help="name each question that is missed")


def load(options: argparse.Namespace) -> list[Case]:
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)
    if options.fetch:
        options.under.mkdir(parents=True, exist_ok=True)
        fetch_manuals(options.whole, options.under)
    cases = [case for path in options.whole for case in whole_answers(path, options.under)]
    if options.people:
        cases += written_by_people(options.people)
    if options.articles:
        cases += on_articles(*options.articles)
    if options.debian:
        cases += [*on_references(options.under), *on_settings(options.under)]
    if not cases:
        sys.exit("name at least one set of questions; see --help")
    for case in cases:
        if not case.page.exists():
            sys.exit(f"{case.page} is missing; add --fetch")
    return cases
