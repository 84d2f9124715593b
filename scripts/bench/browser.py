"""The browser backend beside `chromium --dump-dom`, on real apps served from loopback.

usage: python -m scripts.bench.browser [NODE_MODULES [ROUNDS]]

NODE_MODULES holds swagger-ui-dist and docsify; .ci/run installs them in .tools/node_modules.
"""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Left to choose, the skill would read Swagger UI's spec and start no browser.
FLAGS = ["--allow-private", "--fresh", "--via", "browser"]
FETCH = [sys.executable, str(ROOT / "skills/web/web_fetch.py"), *FLAGS]
CHROMIUM = [
    *"chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync".split(),
    *"--disable-background-networking --disable-component-update --dump-dom".split(),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
BUNDLES = (
    "swagger-ui-dist/swagger-ui.css",
    "swagger-ui-dist/swagger-ui-bundle.js",
    "docsify/lib/themes/pure.css",
    "docsify/lib/docsify.min.js",
)
APPS = {"swagger.html": "Report a reading", "docsify.html": "through the winter"}  # and text


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def timed(command: list[str], text: str) -> tuple[float, int]:
    """Seconds, in a new home; and how often the text was printed."""
    with tempfile.TemporaryDirectory() as home:
        settings = {"PATH": os.environ["PATH"], "HOME": home, "WEB_FETCH_BROWSER": "chromium"}
        started = time.monotonic()
        output = subprocess.run(command, capture_output=True, env=settings).stdout
        return time.monotonic() - started, output.count(text.encode())


def compare(url: str, text: str, rounds: int) -> None:
    five = [f"{url}?copy={number}" for number in range(5)]
    peers: list[float] = []
    ones: list[float] = []
    fives: list[float] = []
    complete = 0
    for _ in range(rounds):
        seconds, found = timed([*CHROMIUM, url], text)
        peers.append(seconds)
        complete += found > 0
        for times, urls in ((ones, [url]), (fives, five)):
            seconds, found = timed([*FETCH, "--timeout", "120", *urls], text)
            assert found == len(urls), f"web_fetch did not render {urls}"
            times.append(seconds)
    peer, one, several = map(statistics.median, (peers, ones, fives))
    print(f"  chromium --dump-dom  {peer:.2f} s, with the app's text {complete} of {rounds} times")
    print(f"  web_fetch            {one:.2f} s, {one / peer:.2f} times that")
    print(f"  web_fetch, five      {several:.2f} s, {several / one:.2f} times one")


def main(modules: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as site:
        shutil.copytree(ROOT / "tests/pages/apps", site, dirs_exist_ok=True)
        for bundle in BUNDLES:
            shutil.copy(modules / bundle, site)
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for page, text in APPS.items():
            print(page)
            compare(f"http://127.0.0.1:{server.server_port}/{page}", text, rounds)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / ".tools/node_modules"
    if not (folder / BUNDLES[0]).exists():
        sys.exit(__doc__)
    main(folder, int(sys.argv[2]) if sys.argv[2:] else 5)
