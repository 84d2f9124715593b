"""Speed, as ratios to peers measured in the same run.

usage: python -m scripts.bench.speed CORPUS [convert] [process] [scaling] [many]     with
       no part named, all four
"""

from __future__ import annotations

import compileall
import gc
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Callable
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.find.passages import Finder
from fetchlib.research.check import check
from fetchlib.research.library import Library
from fetchlib.text.document import Document
from scripts import SKILL, corpus

FETCH = [sys.executable, str(SKILL / "web_fetch.py"), "--allow-private", "--fresh"]
DOWNLOAD = "import sys, urllib.request; page = urllib.request.urlopen(sys.argv[1]).read().decode()"
# A small parent measures it, since a child starts with its parent's peak.
PEAK_MEMORY = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL); "
    "print(r.getrusage(-1).ru_maxrss)"
)


def cpu_time(work: Callable[[], object]) -> float:
    gc.collect(0)
    started = time.process_time()
    work()
    gc.collect(0)  # each tool pays for its own garbage
    return time.process_time() - started


def ours(html: str, url: str = "http://example.org/") -> Document | None:
    try:
        return extract(html, url)
    except Failure:
        return None


def convert(samples: list[corpus.Sample]) -> None:
    import rs_trafilatura
    import trafilatura

    tools: dict[str, Callable[[str, str], object]] = {
        "trafilatura": lambda html, url: trafilatura.extract(html),
        "rs-trafilatura": lambda html, url: rs_trafilatura.extract(html, url=url),
        "an empty html.parser pass": lambda html, url: HTMLParser().feed(html),
        "web_fetch": ours,
    }
    totals = dict.fromkeys(tools, 0.0)
    for sample in samples:
        html = sample.html()
        for name, tool in tools.items():
            totals[name] += cpu_time(lambda: tool(html, sample.url))  # noqa: B023
    for name, total in totals.items():
        each, share = total / len(samples) * 1000, total / totals["trafilatura"]
        print(f"{name}: {each:.1f} ms of CPU a page, {share:.3f} of trafilatura")


def serve(body: bytes, delay: float = 0) -> str:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(delay)
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b"
                % (len(body), body)
            )

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def wall_time(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def child_cpu(command: list[str]) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return spent() - before


def near_130_kb(samples: list[corpus.Sample]) -> list[str]:
    return sorted(
        (sample.html() for sample in samples if sample.truth),
        key=lambda html: abs(len(html.encode()) - 130_000),
    )[:9]


def process(samples: list[corpus.Sample]) -> None:
    ratios = []
    for html in near_130_kb(samples):
        url = serve(html.encode())
        pairs = [
            (child_cpu([*FETCH, url]), child_cpu([sys.executable, "-c", DOWNLOAD, url]))
            for _ in range(15)
        ]
        fetch, bare = map(statistics.median, zip(*pairs))
        ratios.append(fetch / bare)
    kilobytes = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *FETCH, url]))
    ratio, spread = statistics.median(ratios), f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(
        f"a whole run: {ratio:.2f} of a bare download's CPU ({spread}), {kilobytes / 1024:.0f} MB"
    )


def scaling(samples: list[corpus.Sample]) -> None:
    def works(pages: list[str], folder: str) -> dict[str, Callable[[], object]]:
        html = "".join(pages)
        page = extract(html, "http://example.org/", full=True)
        Path(folder, "page.md").write_text(
            f"> source: http://example.org/\n\n{page.text}", encoding="utf-8"
        )
        lines = [
            line
            for line in page.text.splitlines()
            if len(line) > 150 and line[:100].replace(" ", "").isalpha()
        ]
        quotes = "\n\n".join(
            f'"{line[:100]} oops" [a](page.md)' for line in (lines * 200)[: 20 * len(pages) // 9]
        )
        Path(folder, "answer.md").write_text(quotes, encoding="utf-8")
        return {
            "extraction": lambda: ours(html),
            "--find": lambda: Finder([page], ["how much does it cost"]).passages(3000),
            "--check-quotes": lambda: check(quotes, Library(f"{folder}/answer.md")),
        }

    def cost(work: Callable[[], object]) -> tuple[float, int]:
        seconds = min(cpu_time(work) for _ in range(5))
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak

    pages = near_130_kb(samples)
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for (name, once), tenfold in zip(
            works(pages, small).items(), works(pages * 10, large).values()
        ):
            (seconds, peak), (seconds_10, peak_10) = cost(once), cost(tenfold)
            print(
                f"{name}, ten times the page: {seconds_10 / seconds:.1f} times the time, "
                f"{peak_10 / peak:.1f} times the memory "
                f"({seconds_10:.2f} s, {peak_10 / 2**20:.0f} MB)"
            )


def many(samples: list[corpus.Sample]) -> None:
    hosts = [serve(html.encode(), delay=0.5) for html in near_130_kb(samples)[:5]]
    seconds = statistics.median(
        wall_time([*FETCH, *(f"{host}{n}" for host in hosts for n in range(4))]) for _ in range(5)
    )
    print(
        f"twenty 130 KB pages on five hosts that take 0.5 s each: {seconds:.2f} s, "
        f"{seconds / 10:.2f} of the time in turn"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (convert, process, scaling, many)}
    if len(sys.argv) < 2 or not parts.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CACHE_HOME=home, XDG_CONFIG_HOME=home)
        compileall.compile_dir(SKILL, quiet=1)  # as setup.sh does
        for name in sys.argv[2:] or parts:
            parts[name](corpus.load(sys.argv[1]))
