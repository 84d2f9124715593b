"""Read pages and print the part that was asked for. The commands that save pages start here too."""

from __future__ import annotations

import gc
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from fetchlib import pipeline
from fetchlib.base import jobs, limits, urls
from fetchlib.base.records import Download, Request
from fetchlib.commands import targets, terminal
from fetchlib.commands.options import Options, read_settings, request_of, selection_of
from fetchlib.commands.targets import Target
from fetchlib.context import Context
from fetchlib.errors import CANNOT_WRITE, UNREADABLE, USAGE, Failure, misuse
from fetchlib.output import report, rewritings, views
from fetchlib.output.parts import Selection, listed
from fetchlib.output.report import Result
from fetchlib.pipeline import Page
from fetchlib.text.document import Document, Wanted, of_text

_MAX_SETBACKS = 4
_MOST_ANSWERS = 12  # pages whose passages one --find prints
_OUTRANKED = "other pages match better"
_COLLECT_AFTER = 50_000  # new objects; at Python's 700, it walks the pages read so far too often
_SWITCH_AFTER = 0.0005  # seconds; at Python's 0.005, each socket call waits long for a converter
_MAY_GO_ON = "the next page may have more of this range"
_MOST_PAGES = 10  # of one changelog, for a range of versions


def _piped_page(url: urls.Url, request: Request) -> Page:
    from fetchlib.formats import read_download

    data = terminal.standard_input(limits.MAX_FILE)
    limits.check_size(len(data), data)
    source = read_download(Download(data, "text/html", url.shown), request)
    source = source._replace(final_url=url.shown, via="stdin", fetched_at=time.time())
    return Page(url, source, pipeline.convert(source, request))


def _is_plain_read(selection: Selection | None) -> bool:
    if not selection:
        return False
    return not (selection.find or selection.grep or selection.outline or selection.sections)


def _next_page(address: str, first: Page, context: Context) -> Document:
    """Read a page that continues the first one, leaving time to print."""
    url, request = urls.parse(address), context.request
    deadline = request.deadline - request.timeout / 10
    further = jobs.run_one(partial(pipeline.read, url, context), deadline)
    document = rewritings.as_a_whole(further.document, Wanted(address, request))
    if (
        document.form != first.document.form
    ):  # as when a reader's quota ends; the site pages otherwise
        raise Failure(UNREADABLE, "; ".join(further.setbacks) or "it is another kind of page")
    return document._replace(notes=further.notes)


def _with_further_releases(page: Page, names: Sequence[str], context: Context) -> Page:
    """Append the next pages of a changelog, for as long as they may have more of a range."""
    from fetchlib.text.release_ranges import may_go_on

    whole = page.document
    if not (whole.structure.releases and all(map(whole.structure.group, names))):
        return page
    origin = urls.parse(page.source.final_url).origin
    seen = {page.source.final_url}
    notes, next_page, last_start = list(whole.notes), whole.next_page, 0
    while next_page and any(may_go_on(whole.structure.releases, last_start, n) for n in names):
        if len(seen) == _MOST_PAGES or next_page in seen or not next_page.startswith(f"{origin}/"):
            notes.append(f"{_MAY_GO_ON}; ask it in the same way")
            break
        try:
            further = _next_page(next_page, page, context)
        except Failure as failure:
            notes.append(f"{_MAY_GO_ON}, but failed: {failure.cause}")
            break
        last_start = len(whole.text)
        joined = of_text(f"{whole.text}\n\n{further.text}", whole.form, whole.title)
        if not any(release.section.start > last_start for release in joined.structure.releases):
            notes.append("no release was found on the next page, so the search ended there")
            break
        seen.add(next_page)
        notes += [note for note in further.notes if note not in notes]
        whole, next_page = joined, further.next_page
    else:
        next_page = ""  # it has nothing of the range
    return page._replace(document=whole._replace(next_page=next_page, notes=notes))


def _check_origins(wanted: list[Target]) -> None:
    """A token for one site must not reach the others in a list."""
    if len({target.host for target in wanted} - {""}) > 1:
        raise misuse("with --header, all URLs must be on one origin; give the others in a new call")


@contextmanager
def session(options: Options) -> Iterator[tuple[list[Target], Selection, Context]]:
    """All that a command needs to read its URLs. Bad settings stop it before any is asked for."""
    settings = read_settings()
    selection = selection_of(options, settings)
    wanted = targets.collect(options)
    context = Context(request_of(options), settings)
    if options.header:
        _check_origins(wanted)
    settings.header_value("WEB_CONTACT")
    uses_firecrawl = options.via in ("auto", "firecrawl") and options.stdin is None
    if uses_firecrawl and not settings.firecrawl() and options.via == "firecrawl":
        cause = "--via firecrawl needs FIRECRAWL_API_URL or FIRECRAWL_API_KEY"
        raise Failure(USAGE, cause, "Set one, or drop the flag.")
    if len(wanted) > 1 or options.crawl:
        gc.set_threshold(_COLLECT_AFTER)
        gc.enable()
    sys.setswitchinterval(_SWITCH_AFTER)
    with context.at_exit:
        if options.crawl:
            from fetchlib.pipeline import workers

            context.at_exit.enter_context(workers.started())
        yield wanted, selection, context


def result_of(given: str, page: Page) -> Result:
    return Result(
        urls.shown(given),
        source=page.source,
        document=page.document,
        notes=page.notes,
        setbacks=page.setbacks,
    )


def jobs_for(
    wanted: Sequence[Target], options: Options, context: Context, selection: Selection | None
) -> list[tuple[str, Callable[[], Result]]]:
    def read(given: str) -> Result:
        url = urls.parse(given)
        if options.stdin is None:
            page = pipeline.read(url, context, options.offset or 0)
        else:
            page = _piped_page(url, context.request)
        if not (options.raw or (options.json and _is_plain_read(selection))):
            how = Wanted(page.source.final_url, context.request)
            page = page._replace(document=rewritings.as_a_whole(page.document, how))
        if page.document.next_page and options.stdin is None and ".." in "".join(options.section):
            page = _with_further_releases(page, options.section, context)
        view = views.choose(page.document, selection, url.fragment) if selection else None
        return result_of(given, page)._replace(view=view)

    return [(target.host, partial(read, target.url)) for target in wanted]


def failed(given: str, failure: Failure) -> Result:
    return Result(urls.shown(given), failure, setbacks=failure.setbacks)


def _exit_code(results: Sequence[Result]) -> int:
    codes = [result.failure.code for result in results if result.failure]
    if CANNOT_WRITE in codes:
        return CANNOT_WRITE
    has_page = any(result.document or result.path for result in results)
    return codes[0] if codes and not has_page else 0


def print_results(results: Sequence[Result], options: Options, selection: Selection) -> int:
    setbacks = dict.fromkeys(setback for result in results for setback in result.setbacks)
    for setback in list(setbacks)[:_MAX_SETBACKS]:
        terminal.say(setback)
    failures = [result.failure for result in results if result.failure]
    is_lone_failure = len(results) == len(failures) == 1
    if is_lone_failure:
        terminal.say(f"{results[0].url[:500]}: {failures[0]}", failures[0].quoted)
    elif failures:
        terminal.say(f"{len(failures)} of {len(results)} URLs failed; each has a [failed] line")
    if options.json:
        terminal.show(report.as_json(results, selection))
    elif not results:
        terminal.say("the list of search hits is empty, so there was nothing to read")
    elif options.save or not is_lone_failure:
        terminal.show(report.as_text(results, selection))
    return _exit_code(results)


def _only_the_best(results: list[Result]) -> list[Result]:
    """Keep the passages of the best pages, wherever in a long list of URLs they stand.

    All would get too little space, and cutting them to size would take longer than reading them.
    """
    found = {index: result.view for index, result in enumerate(results) if result.view}
    ranked = sorted(found, key=lambda at: (bool(found[at].beside_the_point), -found[at].coverage))
    kept = list(results)
    for index in ranked[_MOST_ANSWERS:]:
        reason = found[index].beside_the_point or _OUTRANKED
        view = listed(lambda _: "", reason)._replace(beside_the_point=reason)
        kept[index] = results[index]._replace(view=view)
    return kept


def run(options: Options) -> int:
    with session(options) as (wanted, selection, context):
        work = jobs_for(wanted, options, context, selection)
        outcomes = dict(jobs.run_all(work, context.request.deadline))
    results = []
    for index, target in enumerate(wanted):
        outcome = outcomes[index]
        results.append(failed(target.url, outcome) if isinstance(outcome, Failure) else outcome)
    if selection.find and len(results) > 1 and not selection.list_links:
        from fetchlib.output.found import by_merit

        results = by_merit(results, selection)
        if selection.is_budgeted:
            results = _only_the_best(results)
    return print_results(results, options, selection)
