"""Fuzz one parser with atheris. Any exception but a documented failure, or a slow input, stops it.

usage: python -m scripts.fuzz TARGET WORK_DIR [libFuzzer flags, such as -max_total_time=600]

A target is a module of this folder with `seeds() -> list[bytes]` and `feed(data: bytes)`.
"""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path

import atheris

TARGETS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))


def main(name: str, work: Path, flags: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    # The whole run is inside, since the skill imports many modules only when it needs them.
    with atheris.instrument_imports(include=["fetchlib", "web_search"]):
        target = import_module(f"scripts.fuzz.{name}")
        for number, seed in enumerate(target.seeds()):
            (work / f"seed{number}").write_bytes(seed)
        defaults = [f"-artifact_prefix={work}/", "-timeout=20", "-max_len=12000"]
        atheris.Setup([sys.argv[0], str(work), *defaults, *flags], target.feed)
        atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}The targets: {', '.join(TARGETS)}")
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
