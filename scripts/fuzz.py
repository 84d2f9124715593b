"""Fuzz one reader with atheris. Any exception but a documented failure stops it, and so does a slow input.

usage: fuzz.py html|results|quotes WORK_DIR [libFuzzer flags, such as -max_total_time=600]
"""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path

import atheris
import corpus

with atheris.instrument_imports(include=["fetchlib", "web_search"]):
    import web_search
    from fetchlib.research.citations import Citations
    from fetchlib.errors import Failure
    from fetchlib.extract import extract
    from fetchlib.find.passages import Finder
    from fetchlib.research.matching import Page

TESTS = corpus.SKILL.parent.parent / "tests"


def html(text: str) -> None:
    with suppress(Failure):
        page = extract(text, "http://site.example/a/b", with_rest=True)
        assert not {"\x1b", "\0"} & set((page.text + page.full_text + page.title).encode().decode())
        assert sum(len(p.text) for p in Finder([page], [text[-20:]], 300).passages(300)) <= 300


def results(text: str) -> None:
    with suppress(web_search.Failure):
        hits = web_search.read_page('<div id="results">' + text).hits
        assert "\n" not in "".join(field for hit in hits for field in hit[:4])
        web_search.fuse(
            {"query": [hit for hit in hits if web_search.on_site(hit, ["example.org"])]}
        )


def quotes(text: str) -> None:
    page = Page(text[len(text) // 2 :])
    for quotation in Citations(text).quotations:
        if not page.holds(quotation.text):
            page.nearest(quotation.text)


SEEDS = {
    html: [*TESTS.glob("cases/*/body"), *TESTS.glob("pages/*.html")],
    results: list(TESTS.glob("pages/results/*.html")),
    quotes: list(corpus.SKILL.parent.glob("*/SKILL.md")),
}

if __name__ == "__main__":
    target = next((target for target in SEEDS if sys.argv[1:2] == [target.__name__]), None)
    if target is None or len(sys.argv) < 3:
        sys.exit(__doc__)
    work = Path(sys.argv[2])
    work.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (work / f"seed{number}").write_bytes(seed.read_bytes())
    flags = [f"-artifact_prefix={work}/", "-timeout=10", "-max_len=12000", *sys.argv[3:]]
    atheris.Setup(
        [sys.argv[0], str(work), *flags], lambda data: target(data.decode(errors="replace"))
    )
    atheris.Fuzz()
