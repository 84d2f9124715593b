"""--out and --save: go down the list and write whole pages."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from fetchlib.base import atomic, jobs, urls
from fetchlib.base.sanitize import one_line
from fetchlib.commands import read
from fetchlib.commands.options import Options
from fetchlib.commands.targets import Target
from fetchlib.context import Context
from fetchlib.errors import Failure
from fetchlib.output.report import ALREADY_SAVED, SAVED, SKIPPED, Result
from fetchlib.research import saved_page
from fetchlib.research.folder import Folder


def _header(target: Target, result: Result, options: Options) -> dict[str, str]:
    assert result.source and result.document
    query = target.query or options.query or ""
    relevance = target.relevance or options.relevance or ""
    url = urls.parse(target.url)
    return saved_page.header(url, result.source, result.document, query, relevance, result.notes)


def store(target: Target, result: Result, options: Options, folder: Folder | None) -> Result:
    """Write a page that was read, to its folder or else to --out."""
    assert result.document
    header, text = _header(target, result, options), result.document.text
    try:
        if not folder:
            assert options.out
            with atomic.user_file(options.out) as file:
                file.write(saved_page.encoded(header, text))
            return result._replace(status=SAVED, path=options.out)
        added = folder.add(header, text, options.max_sources, replace=options.fresh)
    except Failure as failure:
        return read.failed(target.url, failure)
    if not added.path:
        return result._replace(status=SKIPPED)
    if added.earlier_copy:
        note = f"the earlier file differed, and is kept as {one_line(added.earlier_copy, 500)}"
        result = result._replace(notes=[*result.notes, note])
    return result._replace(status=SAVED if added.was_written else ALREADY_SAVED, path=added.path)


def _before_reading(target: Target, folder: Folder | None) -> Result:
    path = ""
    with suppress(Failure):  # reading it will name the fault
        path = folder.path_of({saved_page.key_of(urls.parse(target.url))}) if folder else ""
    return Result(urls.shown(target.url), status=ALREADY_SAVED if path else SKIPPED, path=path)


def _save_all(wanted: list[Target], options: Options, context: Context) -> list[Result]:
    deadline = context.request.deadline
    folder = Folder(options.save, deadline) if options.save else None
    if folder:
        folder.prepare()
    results = [_before_reading(target, folder) for target in wanted]

    def save(indexes: list[int], places: Callable[[], int] | None) -> None:
        work = read.jobs_for([wanted[index] for index in indexes], options, context, None)
        for place, outcome in jobs.run_all(work, deadline, places):
            index = indexes[place]
            if isinstance(outcome, Failure):
                results[index] = read.failed(wanted[index].url, outcome)
            else:
                results[index] = store(wanted[index], outcome, options, folder)

    def free_places() -> int:
        assert folder and options.max_sources
        return options.max_sources - folder.count()

    known = [index for index, result in enumerate(results) if result.path]
    new = [index for index, result in enumerate(results) if not result.path]
    renewed = known if options.fresh else []
    if options.max_sources:
        save(renewed, None)  # they have their places already
        save(new, free_places)
    else:
        save(sorted(renewed + new), None)
    return results


def run(options: Options) -> int:
    with read.session(options) as (wanted, selection, context):
        results = _save_all(wanted, options, context)
    return read.print_results(results, options, selection)
