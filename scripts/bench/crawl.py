"""Ask whole manuals questions with --crawl, and count the answers within 4,000 characters.

Each line of QUESTIONS has a `question`, the manual's `root` folder below --under, and an `answer`
or `answers` as in find_manuals.jsonl; `start` names another first page than index.html. The manual
is served on loopback, and each question is one run of the real command with an empty cache.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from scripts import SKILL, corpus

INDEXES = r"llms\.txt|sitemap|search_?index|search\.json|objects\.inv|(gen|book|keyword_)index"
KILOBYTES = 1 / 1024 if sys.platform == "darwin" else 1  # the unit of ru_maxrss


class Run(NamedTuple):
    is_answered: bool
    has_page: bool  # one with the answer was fetched
    requests: int
    seconds: float
    cpu_seconds: float
    megabytes: float


@contextmanager
def served(root: Path, delay: float, hidden: str, log: list[Path]) -> Iterator[str]:
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            self.directory = str(root)
            return super().translate_path(path)

        def log_message(self, *_: object) -> None:
            pass

        def do_GET(self) -> None:
            time.sleep(delay)
            log.append(Path(self.translate_path(self.path)))
            with suppress(OSError):
                if hidden and re.search(hidden, self.path):
                    self.send_error(404)
                else:
                    super().do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def holds(text: str, answer: str) -> bool:
    return " ".join(corpus.words(answer)) in " ".join(corpus.words(text))


def page_text(path: Path) -> str:
    path = path / "index.html" if path.is_dir() else path
    if path.suffix != ".html" or not path.is_file():
        return ""
    return unescape(re.sub(r"<[^<>]*>", " ", path.read_text(errors="replace")))


def is_answer(text: str, record: dict[str, Any]) -> bool:
    answers = record.get("answers") or [[record["answer"]]]
    return any(all(holds(text, piece) for piece in answer) for answer in answers)


def ask(record: dict[str, Any], site: str, log: list[Path], home: str | None) -> Run:
    """Without a `home`, the cache is empty."""
    if not home:
        log.clear()
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, str(SKILL / "web_fetch.py"), "--allow-private", "--json"]
        command += [
            site + record.get("start", "index.html"),
            "--crawl",
            "--find",
            record["question"],
        ]
        if record.get("expect"):
            command += ["--expect", record["expect"]]
        command += ["--timeout", "600"]  # so that a busy machine changes only the times
        started = time.monotonic()
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env={"HOME": home or empty}
        ) as process:
            assert process.stdout
            output = process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.monotonic() - started
    passages = [corpus.without_link_targets(page["content"]) for page in json.loads(output)]
    is_answered = is_answer("\n".join(passages), record)
    return Run(
        is_answered,
        is_answered or any(is_answer(page_text(path), record) for path in log),
        len(log),
        seconds,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss * KILOBYTES / 1024,
    )


def summary(name: str, runs: list[Run]) -> str:
    answered, has_page, requests, seconds, cpu_seconds, megabytes = zip(*runs)
    return (
        f"{name}: {sum(answered)} of {len(runs)} answered, the page fetched for {sum(has_page)}; "
        f"{mean(seconds):.1f} s on average ({mean(cpu_seconds):.1f} s of CPU); "
        f"at most {max(seconds):.1f} s, {max(requests)} requests and {max(megabytes):.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", metavar="QUESTIONS", type=Path)
    parser.add_argument("--under", default="/", help="the folder that bench.find --fetch filled")
    parser.add_argument("--delay", type=float, default=0.1, help="seconds a request (0.1)")
    parser.add_argument("--only", default="", help="the manuals whose root has this text")
    parser.add_argument("--no-index", action="store_true", help="answer 404 for every index")
    parser.add_argument("--step", type=int, default=1, help="ask only every Nth question")
    parser.add_argument(
        "--warm", action="store_true", help="keep the cache; then only the count of answers holds"
    )
    parser.add_argument("--expect", action="store_true", help="pass each question's `expect` too")
    options = parser.parse_args()
    lines = options.questions.read_text(encoding="utf-8").splitlines()[:: options.step]
    records = [record for record in map(json.loads, lines) if options.only in record["root"]]
    if not options.expect:
        records = [{**record, "expect": ""} for record in records]
    by_manual: dict[str, list[Run]] = {}
    for root, of_manual in groupby(records, key=itemgetter("root")):
        log: list[Path] = []
        hidden = INDEXES if options.no_index else ""
        server = served(Path(options.under, root), options.delay, hidden, log)
        with server as site, tempfile.TemporaryDirectory() as home:
            for record in of_manual:
                run = ask(record, site, log, home if options.warm else None)
                by_manual.setdefault(record["package"], []).append(run)
                if not run.is_answered:
                    missed = "the passage" if run.has_page else "the page"
                    print(f"missed {missed} in {root}: {record['question']}", flush=True)
    for name, runs in by_manual.items():
        print(summary(name, runs))
    print(summary("all", [run for runs in by_manual.values() for run in runs]))


if __name__ == "__main__":
    main()
