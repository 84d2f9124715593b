"""The quote check: the bytes are a report and, after a form feed, the page that it cites."""

from __future__ import annotations

from fetchlib.research.check import check
from fetchlib.research.library import Library
from fetchlib.research.matching import CitedPage


class _OnePage(Library):
    def __init__(self, text: str) -> None:
        self._page = CitedPage(text)

    def paths(self, target: str) -> list[str]:
        return [target]

    def pages(self, target: str) -> list[CitedPage]:
        return [self._page]


def seeds() -> list[bytes]:
    report = (
        'It "does … work" ([a](a.md)), and [“is 100”](a.md) of 1,000 on 5 May 2024.[^1]\n\n'
        "> 동작하지\n> — [b][1]\n\n'old' <https://s.example/>\n\n[^1]: a.md\n[1]: a.md\n"
    )
    page = "# T\n\nIt does not work.[2] It is 100K ~~old~~ 2^3.\n\n"
    page += "[page 2]\n동작하지 않다 2024년 5월 6일"
    return [f"{report}\f{page}".encode(), report.encode()]


def feed(data: bytes) -> None:
    report, _, page = data.decode(errors="replace").partition("\f")
    outcome = check(report, _OnePage(page or report))
    assert len(outcome.failures) <= outcome.checked
    for finding in outcome.failures + outcome.warnings + outcome.unchecked:
        assert 1 <= finding.line <= report.count("\n") + 1
        assert "\n" not in "".join(finding[1:])
