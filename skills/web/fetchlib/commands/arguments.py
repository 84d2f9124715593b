"""Read the command line into `Options`, and refuse values and combinations that make no sense."""

from __future__ import annotations

import argparse
from functools import partial
from typing import Any, NoReturn

from fetchlib import VERSION
from fetchlib.backends import BACKENDS
from fetchlib.base import urls
from fetchlib.base.sanitize import clean
from fetchlib.commands import COMMANDS
from fetchlib.commands.options import MAX_PAGES, Options
from fetchlib.errors import misuse

_MAX_TIMEOUT = 3600
_FREE_TEXT_FLAGS = ("--find", "--expect", "--grep", "--section", "--query", "--relevance")
_EPILOG = (  # Hancom requires the last line, unchanged
    "exit: 0 done, 1 a quotation fails, 64 bad arguments, 65 URL refused, 69 unavailable,\n"
    "      70 unreadable, 73 cannot write\n"
    "본 제품은 한컴의 HWP 문서 파일(.hwp) 공개 문서를 참고하여 개발하였습니다."
)
_PARTS = "--find --grep --outline --section --offset --list-links"
_EXCLUDES = {
    "--full": "--raw",
    "--find": "--outline --offset",
    "--grep": "--find --outline --list-links",
    "--list-links": "--outline --section --raw",
    "--out": f"--save {_PARTS}",
    "--crawl": "--out --stdin --raw --outline --offset --list-links",
    "--download": f"--out --save --crawl --stdin --full --raw --charset {_PARTS}",
    "--saved": "--out --save --crawl --download --outline --offset --list-links",
}
_NEEDS_ONE_OF = {
    "--query": "--out --save",
    "--relevance": "--out --save",
    "--max-sources": "--save",
    "--max-pages": "--crawl",
    "--crawl": "--find --grep --section --save",
    "--saved": "--find --grep --section",
}
_FOR_THE_SITE_ONLY = {  # these flags, and the backends that can honour them
    "--raw": "direct browser archive",
    "--header": "direct browser",
    "--charset": "direct archive",
    "--download": "direct",
    "--crawl": "direct",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise misuse(" ".join(map(urls.shown, message.split()[:40])))


class _Expect(argparse.Action):
    """Add the words to those of the --find that came last."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        words: object,
        option_string: str | None = None,
    ) -> None:
        place = max(len(namespace.find) - 1, 0)  # before any --find, they are for the first
        namespace.expect.append((place, words or ""))  # argparse turns the value "--" into []


def _parser() -> _Parser:
    parser = _Parser(
        "web_fetch.py",
        usage="%(prog)s URL... [options]",
        description="Read web pages as Markdown.",
        epilog=_EPILOG,
        formatter_class=partial(
            argparse.RawDescriptionHelpFormatter, width=100
        ),  # or it loads shutil
        allow_abbrev=False,
    )
    add = parser.add_argument
    switch = partial(add, action="store_true")
    many = partial(add, action="append", default=[])
    number = partial(add, type=int, metavar="N")
    add("urls", nargs="*", metavar="URL", help="- reads URLs, or web_search.py --json, from a pipe")
    many("--find", metavar="TEXT", help="the passages that best answer this; repeatable")
    add(
        "--expect",
        action=_Expect,
        default=[],
        metavar="WORDS",
        help="words that the answer to the --find before it would probably use",
    )
    many("--grep", metavar="TEXT", help="every line that holds this, and their count; repeatable")
    switch("--outline", help="list the headings, definitions, keys or API operations")
    many("--section", metavar="HEADING", help="a heading, name, 'GET /path', /pointer or 1.2..2.0")
    switch("--list-links", help="list the page's links, menus too; with --find, the matching ones")
    number("--max-chars", help="bound on each page: 8000, or 3000 with --find; 0 for none")
    number("--offset", help="start at this character; if negative, from the end")
    switch("--full", help="all visible text, not only the main content")
    switch("--raw", help="the source, not converted")
    switch("--no-links", help="leave out link targets")
    switch("--json", help="print one array, an object for each URL")
    choices = ["auto", *(backend.name for backend in BACKENDS)]
    add("--via", choices=choices, default="auto", help="force one backend")
    switch("--fresh", help="skip the cache, and Firecrawl's; with --save, renew the page")
    many("--header", metavar="'NAME: VALUE'", help="send this to the URL's origin; or @FILE")
    add("--charset", metavar="NAME", help="decode by this charset, whatever the page declares")
    for command in COMMANDS:
        if command.value:
            add(command.flag, metavar=command.value, help=command.help)
        else:
            switch(command.flag, help=command.help)
    number("--max-pages", help=f"with --crawl: pages for each URL (25); {MAX_PAGES} in all")
    add("--query", metavar="Q", help="for a saved page's header: the search that found it")
    add("--relevance", metavar="WHY", help="for a saved page's header: why it was kept")
    number("--max-sources", help="with --save: go down the list until DIR holds N pages")
    switch("--allow-private", help="allow loopback and private addresses")
    add("--timeout", type=float, default=45, metavar="S", help="total deadline in seconds (45)")
    add("--stdin", metavar="URL", help="convert HTML from standard input, with URL as its base")
    add("--version", action="version", version=f"web_fetch.py {VERSION}")
    return parser


def _joined(arguments: list[str]) -> list[str]:
    """So that `--find --no-cache` looks for that flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in _FREE_TEXT_FLAGS:
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _check_combination(options: Options) -> None:
    given = options.has
    modes = ("--stdin", "--saved", "--check-quotes", "--check")
    if bool(options.urls) + sum(map(given, modes)) != 1:
        raise misuse("give URLs, or one of --stdin, --saved, --check-quotes and --check")
    if len(options.section) > 1 and given("--offset") and not options.grep:
        raise misuse("--offset reads on in one --section, so give that one alone")
    excludes = _EXCLUDES if options.crawl else {**_EXCLUDES, "--save": _PARTS}
    for flag, others in excludes.items():
        clashing = list(filter(given, others.split()))
        if given(flag) and clashing:
            raise misuse(f"{flag} and {clashing[0]} exclude each other")
    for flag, others in _NEEDS_ONE_OF.items():
        if given(flag) and not any(map(given, others.split())):
            advice = "; to search a page use --find" if flag == "--query" else ""
            raise misuse(f"{flag} goes with {' or '.join(others.split())}{advice}")
    for flag, backends in _FOR_THE_SITE_ONLY.items():
        if given(flag) and options.via not in ("auto", *backends.split()):
            raise misuse(f"{flag} cannot go --via {options.via}")


def _check_values(options: Options) -> None:
    if (options.max_chars or 0) < 0:
        raise misuse("--max-chars cannot be negative")
    if not 0 < options.timeout <= _MAX_TIMEOUT:
        raise misuse(f"--timeout must be above 0 and at most {_MAX_TIMEOUT}")
    if options.max_sources is not None and options.max_sources < 1:
        raise misuse("--max-sources must be 1 or more")
    if options.max_pages is not None and not 1 <= options.max_pages <= MAX_PAGES:
        raise misuse(f"--max-pages must be from 1 to {MAX_PAGES}")
    for name in ("find", "grep", "section"):
        if not all(
            isinstance(text, str) and clean(text).strip() for text in getattr(options, name)
        ):
            raise misuse(f"--{name} needs some text")
    if options.download == "-":
        raise misuse(
            "--download writes to a file; name one, such as --download data.json, then read it"
        )
    for name in ("out", "save", "saved", "download", "charset"):
        if getattr(options, name) in ("", ()):
            raise misuse(f"--{name} needs a value")


def _expected_words(given: argparse.Namespace) -> list[str]:
    """Return the words of --expect, as one string for each --find."""
    if given.expect and not given.find:
        raise misuse("--expect goes after the --find whose answer it describes")
    expected = [""] * len(given.find)
    for place, words in given.expect:
        expected[place] = f"{expected[place]} {clean(words)}".strip()
    return expected


def parse(arguments: list[str]) -> Options:
    parser = _parser()
    given, later = parser.parse_known_args(_joined(arguments))
    for argument in later:
        if argument.startswith("-") and argument not in ("-", "--") and " " not in argument:
            parser.error(f"unknown option {argument.partition('=')[0]}")
    given.urls += [argument for argument in later if argument != "--"]
    given.expect = _expected_words(given)
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in vars(given).items()
    }
    options = Options(**fields)
    _check_values(options)
    _check_combination(options)
    return options
