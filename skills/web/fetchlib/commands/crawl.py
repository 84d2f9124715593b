"""--crawl: read a site's most promising pages, then search or save them."""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.base import urls
from fetchlib.base.sanitize import one_line
from fetchlib.commands import read, save, terminal
from fetchlib.commands.answers import print_answers
from fetchlib.commands.options import MAX_PAGES, Options
from fetchlib.commands.targets import Target
from fetchlib.context import Context
from fetchlib.crawl import walk
from fetchlib.crawl.walk import Crawl
from fetchlib.errors import CANNOT_WRITE, Failure, NeedsScripts
from fetchlib.output.parts import Selection
from fetchlib.output.report import Result
from fetchlib.research.folder import Folder

_USUAL_PAGES = 25
_FETCHING_SHARE = 0.85  # of the timeout; the rest is for ranking and saving
_CAUSES_SHOWN = 2
_ENDINGS = {
    walk.REQUEST_LIMIT: "redirects and failures used up the requests",
    walk.TEXT_LIMIT: f"stopped at the limit of {walk.MAX_TEXT:,} characters",
    walk.DEADLINE: "stopped at the deadline, which --timeout sets",
    walk.RATE_LIMIT: "stopped because the site answered HTTP 429, so wait before asking it again",
}


def _pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count:,} pages"


def _facts(crawl: Crawl) -> Iterator[str]:
    used, passed_over = crawl.indexes.used, crawl.passed_over()
    chosen = f", chosen with the site's {' and '.join(used)}" if used else ""
    yield f"read {_pages(crawl.read)}{chosen}"
    if crawl.failures:
        causes = "; ".join(cause for cause, _ in crawl.failures.most_common(_CAUSES_SHOWN))
        yield f"{sum(crawl.failures.values())} gave no text ({causes})"
    if crawl.forbidden:
        yield f"robots.txt forbids {crawl.forbidden:,} more"
    if crawl.ended_by in _ENDINGS:
        yield _ENDINGS[crawl.ended_by]
    if passed_over:
        yield f"links skipped for a secret, an action or a loop: {passed_over:,}"
    if crawl.indexes.unread:
        yield f"sitemaps or indexes not read in full: {crawl.indexes.unread:,}"
    skipped = crawl.failures or crawl.forbidden or passed_over or crawl.indexes.unread
    if not (crawl.ended_by or skipped):
        yield "no other page under the URL's folder was found"
    elif crawl.ended_by == walk.PAGE_LIMIT and crawl.read < MAX_PAGES:
        more = f"at least {crawl.unread:,} more were not read, and " if crawl.unread else ""
        yield f"{more}--max-pages N reads more"
    elif crawl.unread:
        yield f"at least {crawl.unread:,} more were not read"


def _walk(given: str, options: Options, context: Context) -> Crawl:
    request = context.request
    held_back = request.timeout * (1 - _FETCHING_SHARE)
    context.request = request._replace(deadline=request.deadline - held_back)
    max_pages = options.max_pages or _USUAL_PAGES

    def show_progress(count: int) -> None:
        terminal.progress(f"web_fetch: read {count} of at most {_pages(max_pages)}")

    show_progress(0)
    try:
        return walk.crawl(urls.parse(given), options.find, max_pages, context, show_progress)
    except NeedsScripts as shell:
        shell.remedy = "--crawl runs no JavaScript: read the page without it, with --list-links."
        raise
    finally:
        terminal.progress("")


def _saved(results: list[Result], crawl: Crawl, options: Options, folder: Folder) -> list[Result]:
    query = options.query or "; ".join(options.find)
    return [
        save.store(Target(page.url.address, query), result, options, folder)
        for page, result in zip(crawl.pages.values(), results)
    ]


def _answers(
    results: list[Result], selection: Selection, has_firecrawl: bool
) -> tuple[list[Result], list[str]]:
    """The pages that give a passage, the best first, and the notes on them all."""
    from fetchlib.find.passages import Origin
    from fetchlib.output.found_across import found_across

    documents = [result.document for result in results if result.document]
    origins = [Origin(result.source.final_url) for result in results if result.source]
    elsewhere = "another folder's URL"
    found = found_across(documents, selection.find, selection.max_chars, origins, elsewhere)
    notes = [found.note] if found.note else []
    if found.views:
        flags = "--via direct --offset N" if has_firecrawl else "--offset N"
        notes.append(f"to read on from a passage, fetch its source with {flags}")
    return [results[index]._replace(view=view) for index, view in found.views], notes


def run(options: Options) -> int:
    with read.session(options) as (wanted, selection, context):
        folder = Folder(options.save, context.request.deadline) if options.save else None
        if folder:
            folder.prepare()
        try:
            crawl = _walk(wanted[0].url, options, context)
        except Failure as failure:
            return read.print_results([read.failed(wanted[0].url, failure)], options, selection)
    results = [read.result_of(page.url.address, page) for page in crawl.pages.values()]
    stored = _saved(results, crawl, options, folder) if folder else []
    failed = [result for result in stored if result.failure]
    shown = stored
    notes: list[str] = []
    if selection.find:
        results = [old if new.failure else new for old, new in zip(results, stored or results)]
        has_firecrawl = bool(context.settings.firecrawl())
        shown, notes = _answers(results, selection, has_firecrawl)
        shown += failed[:1]
        if folder:
            kept = sum(bool(result.path) for result in stored)
            notes.append(f"{one_line(str(options.save))} holds {kept} of the pages that were read")
    print_answers(shown, [*notes, "; ".join(_facts(crawl))], selection, options.json)
    return CANNOT_WRITE if failed else 0
