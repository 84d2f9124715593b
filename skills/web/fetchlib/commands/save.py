"""--out and --save: go down the list and write whole pages."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable

from fetchlib.base import jobs as parallel
from fetchlib.base import urls
from fetchlib.commands.targets import Target
from fetchlib.errors import Failure
from fetchlib.output.report import Result
from fetchlib.research import folder as archive


def _address(text: str) -> str:
    try:
        return urls.parse(text).shown
    except Failure:
        return ""


def save(
    targets: list[Target], jobs: list[tuple[str, Callable[[], Result]]], options: Namespace, deadline: float
) -> list[Result]:
    results = [Result(urls.shown(target.url)) for target in targets]
    folder = archive.Folder(options.save or "")
    if options.save:
        folder.prepare()
    for target, result in zip(targets, results):
        result.path = folder.path_of(_address(target.url)) if options.save else ""
        result.status = "already saved" if result.path else "skipped"
    pending = [index for index, result in enumerate(results) if not result.path]
    wanted = (lambda: options.max_sources - folder.prepare()) if options.max_sources else None
    for place, outcome in parallel.run_all([jobs[index] for index in pending], deadline, wanted):
        index = pending[place]
        try:
            if isinstance(outcome, Failure):
                raise outcome
            assert outcome.source and outcome.document
            address = _address(targets[index].url)
            query = targets[index].query or options.query or ""
            relevance = targets[index].relevance or options.relevance or ""
            page = archive.with_header(address, outcome.source, outcome.document, query, relevance)
            if options.out:
                archive.write_file(options.out, page)
                outcome.status, outcome.path = "saved", options.out
            else:
                known_as = (address, outcome.source.final_url)
                outcome.status, outcome.path = folder.add(known_as, outcome.document.title, page, options.max_sources)
            results[index] = outcome
        except Failure as failure:
            results[index] = Result(results[index].url, failure)
    return results
