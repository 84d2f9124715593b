"""--crawl: read the most promising pages of one site or several, then search or save them."""

from __future__ import annotations

import copy
import time
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from fetchlib.base import jobs, urls
from fetchlib.base.sanitize import one_line
from fetchlib.commands import read, save, terminal
from fetchlib.commands.answers import answers_in, counted, print_answers
from fetchlib.commands.options import MAX_PAGES, Options
from fetchlib.commands.targets import Target
from fetchlib.context import Context
from fetchlib.crawl import walk
from fetchlib.crawl.walk import Crawl, Limit
from fetchlib.errors import CANNOT_WRITE, UNAVAILABLE, Failure, NeedsScripts
from fetchlib.find.passages import Origin
from fetchlib.find.relevance import Relevance
from fetchlib.output.parts import Selection
from fetchlib.output.report import ALREADY_SAVED, Result
from fetchlib.research.folder import Folder

_USUAL_PAGES = 25  # for each folder
_FETCHING_SHARE = 0.85  # of the timeout; the rest is for ranking and saving


def _by_folder(wanted: Sequence[Target]) -> list[list[Target]]:
    """Group the URLs that share a folder, since one crawl serves them all."""
    groups: dict[str, list[Target]] = {}
    for target in wanted:
        folder = target.url
        if target.host:
            url = urls.parse(target.url)
            folder = url.origin + url.path.rpartition("/")[0]
        groups.setdefault(folder, []).append(target)
    return list(groups.values())


class _Crawler:
    """Runs a crawl for each folder: hosts side by side, and one host's folders in turn."""

    def __init__(self, wanted: Sequence[Target], options: Options, context: Context) -> None:
        self.groups = _by_folder(wanted)
        self.most_pages = MAX_PAGES // len(self.groups)  # for each folder
        self._max_pages = min(options.max_pages or _USUAL_PAGES, self.most_pages)
        self._context = context
        questions = [*options.find, *options.grep, *options.section]
        self._relevance = Relevance(questions, options.expect)
        self._pages_read = [0] * len(self.groups)
        self._outcomes: dict[int, Crawl | Failure] = {}

    def _show_progress(self, place: int, count: int) -> None:
        self._pages_read[place] = count
        most = counted(self._max_pages * len(self.groups), "page")
        terminal.progress(f"web_fetch: read {sum(self._pages_read)} of at most {most}")

    def _crawl(self, place: int, deadline: float) -> Crawl:
        given = [urls.parse(target.url) for target in self.groups[place]]
        context = copy.copy(self._context)
        context.network = self._context.network
        context.request = context.request._replace(deadline=deadline)
        on_page = partial(self._show_progress, place)
        on_page(0)
        try:
            return walk.crawl(given, self._relevance, self._max_pages, context, on_page)
        except NeedsScripts as shell:
            shell.remedy = (
                "--crawl runs no JavaScript: read the page without it, with --list-links."
            )
            raise

    def _crawl_host(self, places: list[int]) -> None:
        """Give each folder an equal share of the time that is left."""
        request = self._context.request
        end = request.deadline - request.timeout * (1 - _FETCHING_SHARE)
        for done, place in enumerate(places):
            now = time.monotonic()
            deadline = now + (end - now) / (len(places) - done)
            outcome = jobs.outcome_of(partial(self._crawl, place, deadline))
            self._outcomes[place] = outcome
            if isinstance(outcome, Crawl) and outcome.ended_by == Limit.RATE:
                return

    def run(self) -> list[Crawl | Failure]:
        """Return an outcome for each of `groups`."""
        by_host: dict[str, list[int]] = {}
        for place, group in enumerate(self.groups):
            by_host.setdefault(group[0].host, []).append(place)
        work = [(host, partial(self._crawl_host, places)) for host, places in by_host.items()]
        try:
            list(jobs.run_all(work, self._context.request.deadline))
        finally:
            terminal.progress("")
        cause = "not read before the deadline or the site's rate limit"
        left_out = Failure(UNAVAILABLE, cause, "Raise --timeout, or give fewer URLs.")
        return [self._outcomes.get(place, left_out) for place in range(len(self.groups))]


def _results_of(crawls: Sequence[Crawl]) -> list[Result]:
    """Return each page once, though folders may overlap."""
    pages = {text: page for crawl in crawls for text, page in crawl.pages.items()}
    return [read.result_of(page.url.address, page) for page in pages.values()]


def _saving_summary(stored: list[Result], folder: str) -> str:
    kept = [result for result in stored if result.path]
    old = sum(result.status == ALREADY_SAVED for result in kept)
    size = sum(len(result.document.text) for result in kept if result.document)
    facts = [f"{one_line(folder)} holds {len(kept)} of the pages that were read"]
    facts.append(f"{size:,} characters")
    if old:
        facts.append(f"{old} were there already")
    if doubtful := sum(bool(result.notes) for result in kept):
        facts.append(f"{doubtful} with a caveat line or an earlier copy beside them")
    return f"{', '.join(facts)}; search them with --saved and --find or --grep"


def _searched(
    results: list[Result], selection: Selection, context: Context
) -> tuple[list[Result], list[str]]:
    origins = [Origin(result.source.final_url) for result in results if result.source]
    shown, notes = answers_in(results, origins, selection, "page", "another folder's URL")
    if shown and selection.find:
        flags = "--via direct --offset N" if context.settings.firecrawl() else "--offset N"
        notes.append(f"to read on from a passage, fetch its source with {flags}")
    return shown, notes


def run(options: Options) -> int:
    with read.session(options) as (wanted, selection, context):
        folder = Folder(options.save, context.request.deadline) if options.save else None
        if folder:
            folder.prepare()
        if options.find:
            jobs.while_waiting(partial(import_module, "fetchlib.output.found_across"))
        crawler = _Crawler(wanted, options, context)
        outcomes = crawler.run()
    crawls, failed, accounts = [], [], []
    for (target, *_), outcome in zip(crawler.groups, outcomes):
        if isinstance(outcome, Failure):
            failed.append(read.failed(target.url, outcome))
            continue
        crawls.append(outcome)
        name = f"{urls.shown(target.url)}: " if len(outcomes) > 1 else ""
        accounts.append(name + outcome.account(outcome.read < crawler.most_pages))
    if not crawls:
        return read.print_results(failed, options, selection)

    results = _results_of(crawls)
    stored = []
    if folder:
        query = options.query or "; ".join(options.find)
        stored = [save.store(Target(one.url, query), one, options, folder) for one in results]
        results = [old if new.failure else new for old, new in zip(results, stored)]
    unwritten = [result for result in stored if result.failure]
    shown: list[Result] = []
    notes: list[str] = []
    if selection.find or selection.grep or selection.sections:
        shown, notes = _searched(results, selection, context)
    elif options.json:
        shown, unwritten = stored, []
    if options.save:
        notes.append(_saving_summary(stored, options.save))
    print_answers([*shown, *unwritten[:1], *failed], [*notes, *accounts], selection, options.json)
    return CANNOT_WRITE if any(result.failure for result in stored) else 0
