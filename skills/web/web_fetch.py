#!/usr/bin/env python3
"""Read web pages as Markdown: through Firecrawl where it is configured, else with the extractor in fetchlib."""

from __future__ import annotations

import gc
import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial

gc.disable()  # loading makes no garbage, and most runs end before a collection would pay
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # python3 -I leaves this folder out

from fetchlib.base import jobs as parallel
from fetchlib.base import urls
from fetchlib.base.records import HTML, Source
from fetchlib.base.settings import Settings
from fetchlib.commands import options as command_line
from fetchlib.commands import targets
from fetchlib.errors import CANNOT_WRITE, Failure
from fetchlib.extract import extract
from fetchlib.formats.plain import decode
from fetchlib.net import body
from fetchlib.net.client import Network
from fetchlib.output import report, views
from fetchlib.output.report import Result
from fetchlib.pipeline import Routes
from fetchlib.text import document

MAX_NOTES = 4


def say(message: str) -> None:
    print(f"web_fetch: {report.defused(message)}", file=sys.stderr)


def piped_page(url: urls.Url, deadline: float) -> Source:
    data = targets.standard_input(body.MAX_PDF)
    body.check_size(len(data), data)
    return Source(*decode(data, "text/html", "", deadline), url.shown, "stdin", [], time.time())


def read(given: str, result: Result, options: Namespace, routes: Routes | None, deadline: float) -> Result:
    """One URL, from its text to the part that was asked for."""
    url = urls.raw_file(urls.parse(given)) if routes else urls.parse(given)
    source = routes.fetch(url, result, deadline) if routes else piped_page(url, deadline)
    if source.form == HTML and not options.raw:
        with parallel.turn(deadline):
            page = extract(source.text, source.final_url, options.full, not options.no_links, with_rest=bool(options.find))
    else:
        page = document.from_text(source, not options.no_links)
    if routes and not result.is_cached:
        routes.remember(url, source)
    if page.text.count("\ufffd") > 2:
        result.notes.append("some characters are lost: the page does not declare its charset, or declares a wrong one")
    if not (options.out or options.save):
        result.view = views.choose(page, options, url.fragment, result.notes)
    result.source, result.document = source._replace(text=""), page
    return result


def host_of(given: str) -> str:
    try:
        return urls.parse(given).authority
    except Failure:
        return ""


def read_all(options: Namespace, settings: Settings) -> list[Result]:
    routes = None if options.stdin is not None else Routes(options, settings, Network(settings))
    wanted = targets.collect(options)
    if len(wanted) > 1:
        gc.enable()
    deadline = time.monotonic() + options.timeout
    results = [Result(urls.shown(target.url)) for target in wanted]
    jobs: list[tuple[str, Callable[[], Result]]] = [
        (host_of(target.url), partial(read, target.url, result, options, routes, deadline))
        for target, result in zip(wanted, results)
    ]
    fallbacks = results[:]
    if options.out or options.save:
        from fetchlib.commands.save import save

        results = save(wanted, jobs, options, deadline)
    else:
        for index, outcome in parallel.run_all(jobs, deadline):
            results[index] = Result(results[index].url, outcome) if isinstance(outcome, Failure) else outcome
    if options.find and options.is_budgeted:
        searched = {result: result.view for result in results if result.view}
        for result, view in zip(searched, views.by_merit(list(searched.values()), options.room)):
            result.view = view
    for cause in list(dict.fromkeys(result.fallback for result in fallbacks if result.fallback))[:MAX_NOTES]:
        say(f"Firecrawl did not serve ({cause}); fetching directly")
    return results


def print_results(results: list[Result], options: Namespace) -> int:
    failures = [result.failure for result in results if result.failure]
    is_lone_failure = len(results) == len(failures) == 1
    if is_lone_failure:
        say(f"{results[0].url[:500]}: {failures[0]}")
    elif failures:
        say(f"{len(failures)} of {len(results)} URLs failed; each cause stands in its place")
    if options.json:
        print(report.as_json(results, options.room, options.is_budgeted))
    elif not results:
        say("the list of search hits is empty, so there was nothing to read")
    elif options.save or not is_lone_failure:
        print(report.as_text(results, options.room, options.is_budgeted))
    if any(failure.code == CANNOT_WRITE for failure in failures):
        return CANNOT_WRITE
    return failures[0].code if failures and not any(result.document or result.path for result in results) else 0


def run(arguments: list[str]) -> int:
    options = command_line.parse(arguments)
    if options.check_quotes is not None:
        from fetchlib.commands.check_quotes import check_quotes

        return check_quotes(options.check_quotes, options.json)
    settings = Settings()
    for warning in settings.warnings[:MAX_NOTES]:
        say(warning)
    command_line.set_room(options, settings)
    if options.check:
        from fetchlib.commands.check import check

        return check(options, settings)
    return print_results(read_all(options, settings), options)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except Failure as failure:
        say(str(failure))
        code = failure.code
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        code = 0
    except OSError as error:
        say(f"cannot write the output: {error.strerror}. Send it somewhere else.")
        code = CANNOT_WRITE
    os._exit(code)  # at once: a thread may still be waiting on a server, and freeing a page's tree takes time


if __name__ == "__main__":
    main()
