"""Wall time over a slow network, as ratios to curl and urllib in the same run.

usage: python -m scripts.bench.network SITE page PATH...      each beside a bare urllib download
       python -m scripts.bench.network SITE crawl PATH WORDS  beside curl --parallel on its pages
       python -m scripts.bench.network SITE run COMMAND...    each beside curl on what it asked for

SITE is a folder, which is served over TLS through a delaying relay on loopback. A COMMAND is a line
of shell in which $FETCH and $SEARCH are the two scripts and $SITE is the folder's URL.
"""

from __future__ import annotations

import argparse
import compileall
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from scripts import SKILL
from scripts.bench.slow_network import Asked, FarSite, make_certificate

PYTHON = shlex.quote(sys.executable)
URLLIB = f"{PYTHON} -c 'import sys, urllib.request as u; u.urlopen(sys.argv[1]).read()'"
CURL = "curl --silent --compressed --parallel --parallel-max 4"


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    connections: int
    requests: list[Asked]  # their times count from the command's start


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Bench:
    def __init__(self, site: FarSite, environment: dict[str, str], rounds: int) -> None:
        self.site = site
        self._environment = environment
        self._rounds = rounds
        self.shows_requests = False

    def once(self, command: str) -> Timing:
        """In a new home, so with an empty cache."""
        self.site.connections = 0
        self.site.requests.clear()
        with tempfile.TemporaryDirectory() as home:
            environment = {**self._environment, "HOME": home}
            cpu, started = _children_cpu(), time.monotonic()
            ended = subprocess.run(
                ["sh", "-c", command], cwd=home, env=environment, capture_output=True
            )
            seconds = time.monotonic() - started
        if ended.returncode:
            sys.exit(f"exit {ended.returncode} from {command}\n{ended.stderr.decode()}")
        requests = [asked._replace(at=asked.at - started) for asked in self.site.requests]
        return Timing(seconds, _children_cpu() - cpu, self.site.connections, requests)

    def curl_for(self, command: str, only_pages: bool = False) -> str:
        """The curl command that downloads what this command asks for."""
        paths = [asked.path for asked in self.once(command).requests if asked.status == 200]
        if only_pages:
            paths = [path for path in paths if path.endswith((".html", "/"))]
        return f"{CURL} {shlex.join(self.site.url + path for path in paths)}"

    def compare(self, command: str, peer: str) -> None:
        pairs = [(self.once(command), self.once(peer)) for _ in range(self._rounds)]
        ratio = statistics.median(ours.seconds / theirs.seconds for ours, theirs in pairs)
        ours, theirs = (min(timings) for timings in zip(*pairs))
        print(
            f"{command}\n  {ratio:.2f} of the peer; at best {ours.seconds:.3f} s against "
            f"{theirs.seconds:.3f} s, with {ours.cpu_seconds:.2f} s of CPU; "
            f"{len(ours.requests)} requests on {ours.connections} connections",
            flush=True,
        )
        if self.shows_requests:
            for asked in ours.requests:
                print(f"    {asked.at:.3f} s  {asked.status} {asked.path}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=str(__doc__).partition("usage: ")[2])
    parser.add_argument("site", type=Path)
    parser.add_argument("part", choices=["page", "crawl", "run"])
    parser.add_argument("words", nargs="+")
    parser.add_argument("--round-trip", type=float, default=80, help="in milliseconds")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--skill", type=Path, default=SKILL, help="the folder of another version")
    parser.add_argument("--requests", action="store_true", help="show when each one arrived")
    options = parser.parse_args()
    compileall.compile_dir(options.skill, quiet=1)  # as setup.sh does
    with tempfile.TemporaryDirectory() as keys:
        trusted = str(make_certificate(Path(keys)))
        site = FarSite(options.site, Path(keys), options.round_trip / 1000)
        environment = {
            "PATH": os.environ["PATH"],
            "SSL_CERT_FILE": trusted,
            "CURL_CA_BUNDLE": trusted,
            "WEB_FETCH_ALLOW": "127.0.0.1",
            "WEB_FETCH_BROWSER": os.environ.get("WEB_FETCH_BROWSER", ""),
            "SEARXNG_URL": site.url,
            "SITE": site.url,
            "FETCH": f"{sys.executable} {options.skill.resolve()}/web_fetch.py",
            "SEARCH": f"{sys.executable} {options.skill.resolve()}/web_search.py",
        }
        bench = Bench(site, environment, options.rounds)
        bench.shows_requests = options.requests
        if options.part == "page":
            for path in options.words:
                bench.compare(f"$FETCH $SITE/{path}", f"{URLLIB} $SITE/{path}")
        elif options.part == "crawl":
            path, *words = options.words
            command = f"$FETCH $SITE/{path} --crawl --find {shlex.quote(' '.join(words))}"
            bench.compare(command, bench.curl_for(command, only_pages=True))
        else:
            for command in options.words:
                bench.compare(command, bench.curl_for(command))


if __name__ == "__main__":
    main()
