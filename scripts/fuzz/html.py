"""HTML to a document.

Mutated bytes seldom nest tags in the right order, and coverage does not lead there: a table of
pictures runs the same lines as any table. So an input that starts with an odd byte is taken as
the choices of a tree builder, and any other as the page itself.
"""

from __future__ import annotations

import random
import runpy
from contextlib import suppress
from pathlib import Path

from fetchlib.errors import Failure
from fetchlib.extract import extract

TESTS = Path(__file__).resolve().parents[2] / "tests"
build_page = runpy.run_path(str(TESTS / "unit/random_pages.py"))["page"]


def seeds() -> list[bytes]:
    pages = [b" " + path.read_bytes()[:3000] for path in sorted(TESTS.glob("cases/*/body"))]
    return pages + [b"\x01" + random.Random(seed).randbytes(300) for seed in range(200)]


def feed(data: bytes) -> None:
    if data and data[0] % 2:
        choices = iter(data[1:])
        html = build_page(lambda count: next(choices, 0) % count)
    else:
        html = data.decode(errors="replace")
    with suppress(Failure):
        page = extract(html, "http://site.example/a/b", with_rest=True)
        printed = (page.text + page.full_text + page.title).encode().decode()
        assert not {"\x1b", "\0", "\u202e"} & set(printed)
