"""--check-quotes: does each quotation stand in the saved page that it cites? Works offline."""

from __future__ import annotations

import json
import os
import re
from bisect import bisect_left
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from argparse import Namespace
from fetchlib.base import urls
from fetchlib.base import sanitize as report
from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.sanitize import one_line
from fetchlib.errors import QUOTE_FAILED, USAGE, Failure
from fetchlib.research import folder, saved_page
from fetchlib.research import matching as wording
from fetchlib.research.citations import Citations, Link

_MAX_FOLDERS = 500
_MAX_UNLINKED, _MAX_LISTING_BYTES = 20, 21_000
_FORM = '"exact words" ([title](web/page.md))'


class Problem(NamedTuple):
    line: int
    problem: str
    link: str
    quotation: str = ""
    nearest: str = ""


def _read(path: str, limit: int) -> str:
    try:
        size = os.path.getsize(path)
        if size > limit:
            raise Failure(
                USAGE, f"{one_line(path)} is over the limit of {limit >> 20} MB", "Split it."
            )
        with open(path, encoding="utf-8-sig") as file:
            return file.read(size or limit)  # a pipe has no size
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8")
        raise Failure(
            USAGE,
            f"cannot read {one_line(path)}: {cause}",
            "Give the path of a UTF-8 Markdown file.",
        ) from None


def _identity(url: str) -> str:
    with suppress(Failure):
        url = urls.parse(url).shown
    return urls.identity(url)


class _Library:
    """The saved pages around a file: in its folder and up to three levels below."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._home = os.path.dirname(file) or "."
        self._by_url: dict[str, str] = {}
        self._pages: dict[str, wording.Page] = {}
        for path in folder.markdown_files(self._home):
            for key in saved_page.keys_in(folder.header_of(path)):
                self._by_url.setdefault(key, path)

    def path(self, target: str) -> str:
        """The file that a link names, or ""."""
        if re.match(r"(?i)https?://", target):
            return self._by_url.get(_identity(target), "")
        paths = (
            os.path.join(self._home, name) for name in (target, unquote(target.partition("#")[0]))
        )
        return next(
            (
                path
                for path in paths
                if os.path.isfile(path) and not os.path.samefile(path, self._file)
            ),
            "",
        )

    def page(self, path: str) -> wording.Page:
        if path not in self._pages:
            header, text = saved_page.split_header(_read(path, 4 * MAX_PAGE))
            self._pages[path] = wording.Page(
                f"{header.get('title', '')}\n\n{text}"
            )  # the query and relevance are not the page's words
        return self._pages[path]


def _is_citation(link: Link) -> bool:
    return not re.match(r"(?i)#|mailto:", link.target)


def problems_in(text: str, path: str) -> tuple[list[Problem], int, list[Problem]]:
    """What does not hold, how many quotations were checked, and those that no link follows."""
    found, library = Citations(text), _Library(path)
    line_ends = [match.start() for match in re.finditer("\n", text)]

    def line(offset: int) -> int:
        return bisect_left(line_ends, offset) + 1

    paths = {target: library.path(target) for target in {link.target for link in found.links}}
    unsaved = [link for link in found.links if _is_citation(link) and not paths[link.target]]
    problems = [
        Problem(line(link.start), "cites a page that was never saved", urls.shown(link.target))
        for link in unsaved
    ]
    checked, unlinked = 0, []
    for quotation in found.quotations:
        links = list(filter(_is_citation, quotation.links))
        pages = [library.page(paths[link.target]) for link in links if paths.get(link.target)]
        if not wording.fragments(quotation.text):
            continue
        checked += bool(links)
        if not links:
            unlinked.append(
                Problem(
                    line(quotation.start),
                    "not checked, since no link follows",
                    "",
                    one_line(quotation.text, 50),
                )
            )
        elif pages and not any(page.holds(quotation.text) for page in pages):
            words, nearest = one_line(quotation.text), pages[0].nearest(quotation.text)
            problems.append(
                Problem(
                    line(quotation.start),
                    "the quotation is not in",
                    urls.shown(links[0].target),
                    words,
                    nearest,
                )
            )
    return sorted(problems), checked, unlinked


def _listing(problems: list[Problem]) -> list[str]:
    entries: list[str] = []
    size = 0
    for problem in problems:
        entry = f"line {problem.line}: {problem.problem}{' ' if problem.quotation else ': '}{problem.link[:300]}"
        if problem.quotation:
            entry += f"\n  quoted:  {problem.quotation}\n  nearest: {problem.nearest or '(nothing like it)'}"
        size += len(entry.encode(errors="replace"))
        if size > _MAX_LISTING_BYTES:
            return [
                *entries,
                f"and {len(problems) - len(entries)} more, which the next run will list",
            ]
        entries.append(report.defused(entry))
    return entries


def run(options: Namespace) -> int:
    path, as_json = options.check_quotes, options.json
    problems, checked, unlinked = problems_in(_read(path, MAX_PAGE), path)
    if as_json:
        found = {
            "checked": checked,
            "failures": [p._asdict() for p in problems],
            "unchecked": [p._asdict() for p in unlinked],
        }
        print(json.dumps(found, ensure_ascii=False))
    else:
        if problems:
            print("\n".join([report.BEGIN, *_listing(problems), report.END]))
        for skipped in unlinked[:_MAX_UNLINKED]:
            print(report.defused(f'line {skipped.line}: {skipped.problem}: "{skipped.quotation}"'))
        summary = f"{checked} quotation{'s' * (checked != 1)} checked, {len(problems)} failed"
        summary += f", {len(unlinked)} not checked" * bool(unlinked)
        if problems:
            summary += ". Copy the page's own words; link a saved page by its URL, or by its path from this file."
        elif unlinked or not checked:
            summary += f". Cite like this: {_FORM}"
        print(summary)
    return QUOTE_FAILED if problems or not checked else 0
