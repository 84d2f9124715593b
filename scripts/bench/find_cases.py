"""The questions that --find is measured and fitted on, each with its documents."""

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
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from fetchlib.commands.options import CRAWL_CHARS, FIND_CHARS
from fetchlib.extract import extract
from fetchlib.text.document import Document
from scripts import SKILL, corpus
from scripts.bench.crawl import served

DOCS = Path("/usr/share/doc")  # where Debian installs the manuals
FOLDS = 5
_SETTINGS = 30
_SETTING = r'<dt id="GUC-[^>]*>.*?class="varname">(\w+)<.*?<dd>(.*?)</dd>'
_DEFAULT = r"(?:The default|It defaults)(?: \w+){0,3} (?:is|to) (?:[^.,;]|\.\d)+"


class Case(NamedTuple):
    kind: str
    group: str  # cases of one group are never on both sides of a fit
    question: str
    answers: list[str]
    pages: list[Path]
    max_chars: int = FIND_CHARS
    entry: str = ""  # the name that the answer must stand under

    @property
    def fold(self) -> int:
        return zlib.crc32(self.group.encode()) % FOLDS

    def documents(self, cache_folder: Path) -> list[Document]:
        return [document(page, len(self.pages) == 1, cache_folder) for page in self.pages]

    def is_answer(self, text: str) -> bool:
        return any(plain(answer) in plain(text) for answer in self.answers)

    def is_answered_by(self, output: str) -> bool:
        passages = re.split(r"\n\n(?=\[.*offset \d+\]\n)", output)
        return any(self.is_answer(one) for one in passages if self.entry in one.partition("\n")[0])


@lru_cache(maxsize=1000)
def plain(text: str) -> str:
    return " ".join(corpus.words(corpus.without_link_targets(text)))


@lru_cache(maxsize=100)
def document(page: Path, with_rest: bool, cache_folder: Path) -> Document:
    kept = cache_folder / f"{zlib.crc32(bytes(page))}-{page.stem}-{with_rest}.pickle"
    if not kept.exists():
        data = page.read_bytes()
        text = zlib.decompress(data, 31) if page.suffix == ".gz" else data
        made = extract(text.decode(errors="replace"), "https://x.example/", with_rest=with_rest)
        kept.write_bytes(pickle.dumps(made))
    loaded: Document = pickle.loads(kept.read_bytes())
    return loaded


def _records(path: Path) -> list[dict[str, str]]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def written_by_people(folder: Path) -> Iterator[Case]:
    for record in _records(folder / "questions.jsonl"):
        name, answers = record["id"], list(record["answers"])
        page = folder / "html" / f"{name}.html"
        yield Case(name.partition("-")[0] + "s", name, record["question"], answers, [page])


def on_articles(questions: Path, folder: Path) -> Iterator[Case]:
    for record in _records(questions):
        page = next(folder.glob(f"**/html/{record['id']}.html.gz"))
        yield Case("articles", record["id"], record["question"], [record["answer"]], [page])


def on_references() -> Iterator[Case]:
    lines = Path(__file__).with_name("find_questions.tsv").read_text("utf-8").splitlines()
    for page, question, answer in (line.split("\t") for line in lines[1:]):
        yield Case("references", page, question, [answer], [DOCS / page])


def on_settings() -> Iterator[Case]:
    """PostgreSQL's longest settings that state a default, which must stand under their name."""
    found = []
    for page in sorted(DOCS.glob("postgresql-doc-15/html/runtime-config-*.html")):
        for name, markup in re.findall(_SETTING, page.read_text(encoding="utf-8"), re.DOTALL):
            text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
            if default := re.search(_DEFAULT, text):
                case = Case("settings", page.name, f"{name} default", [default[0]], [page], 1500)
                found.append((len(text), case._replace(entry=name)))
    return (case for _, case in sorted(found, reverse=True)[:_SETTINGS])


def _crawled(root: Path, question: str, cache_folder: Path) -> list[Path]:
    """The pages that --crawl reads for a question."""
    kept = cache_folder / f"crawl-{zlib.crc32(question.encode())}.txt"
    if not kept.exists():
        with served(root, 0, "", []) as site, tempfile.TemporaryDirectory() as home:
            command = [sys.executable, str(SKILL / "web_fetch.py"), site + "index.html"]
            command += ["--allow-private", "--crawl", "--find", question, "--save", home]
            command += ["--timeout", "900"]  # so that a busy machine reads the same pages
            subprocess.run(command, env={"HOME": home}, capture_output=True, check=True)
            sources = [path.read_text("utf-8").split()[2] for path in Path(home).glob("*.md")]
        kept.write_text("\n".join(urlsplit(source).path[1:] for source in sorted(sources)))
    pages = [root / line for line in kept.read_text().splitlines()]
    return [page for page in pages if page.suffix == ".html"]


def on_sites(questions: Path, cache_folder: Path) -> Iterator[Case]:
    for record in _records(questions):
        question, answers = record["question"], [record["answer"]]
        pages = _crawled(Path("/", record["root"]), question, cache_folder)
        yield Case("sites", question, question, answers, pages, CRAWL_CHARS)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cache", type=Path, required=True, help="a folder for converted pages; empty it at will")
    add("--people", type=Path, metavar="DIR", help="holds questions.jsonl and html/")
    add("--articles", type=Path, nargs=2, metavar=("QUESTIONS", "CORPUS"))
    add("--sites", type=Path, metavar="QUESTIONS", help="as for bench_crawl.py")
    add("--debian", action="store_true", help="find_questions.tsv, and PostgreSQL's settings")
    add("--misses", action="store_true", help="name each question that is missed")


def load(options: argparse.Namespace) -> list[Case]:
    options.cache.mkdir(parents=True, exist_ok=True)
    cases: list[Case] = []
    if options.people:
        cases += written_by_people(options.people)
    if options.articles:
        cases += on_articles(*options.articles)
    if options.debian:
        cases += [*on_references(), *on_settings()]
    if options.sites:
        cases += on_sites(options.sites, options.cache)
    if not cases:
        sys.exit("name at least one set of questions; see --help")
    return cases
