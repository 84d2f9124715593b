"""What a second call costs, as a ratio of CPU time to the first call in the same run.

usage: python -m scripts.bench.cache DOCS PAGE QUESTION [ROUNDS]

DOCS is the folder of a built site, such as the html/ of Debian's python3.11-doc. PAGE is a long
page in it, such as library/stdtypes.html. The crawl starts in that page's folder.
"""

from __future__ import annotations

import compileall
import os
import statistics
import sys
import tempfile
import threading
from collections import defaultdict
from functools import partial
from http.server import ThreadingHTTPServer

from scripts import SKILL
from scripts.bench.browser import Quiet
from scripts.bench.speed import child_cpu

FETCH = [sys.executable, str(SKILL / "web_fetch.py"), "--allow-private", "--timeout", "300"]


def ratios(url: str, question: str) -> dict[str, float]:
    first = child_cpu([*FETCH, url])
    paging = child_cpu([*FETCH, url, "--offset", "8000"])
    finding = child_cpu([*FETCH, url, "--find", question])
    crawl = [*FETCH, url.rpartition("/")[0] + "/", "--crawl", "--find", question]
    first_crawl = child_cpu([*crawl, "--fresh"])
    return {
        "--offset, to the first read": paging / first,
        "--find, to the first read": finding / first,
        "the same crawl again, to the first": child_cpu(crawl) / first_crawl,
    }


def main(docs: str, page: str, question: str, rounds: str = "5") -> None:
    compileall.compile_dir(SKILL, quiet=1)  # as setup.sh does
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=docs))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    measured = defaultdict(list)
    for _ in range(int(rounds)):
        with tempfile.TemporaryDirectory() as home:
            os.environ.update(XDG_CACHE_HOME=home, XDG_CONFIG_HOME=home)
            url = f"http://127.0.0.1:{server.server_port}/{page}"
            for name, ratio in ratios(url, question).items():
                measured[name].append(ratio)
    for name, values in measured.items():
        print(f"{name}: {statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})")


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
