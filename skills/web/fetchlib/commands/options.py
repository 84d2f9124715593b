"""The command line."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from typing import NoReturn

from fetchlib import VERSION
from fetchlib.base import urls
from fetchlib.base.settings import Settings
from fetchlib.errors import USAGE, Failure

MAX_URLS = 200
DEFAULT_ROOM, FIND_ROOM = 8000, 3000
_FREE_TEXT_FLAGS = ("--find", "--section", "--query", "--relevance")
_EPILOG = "exit: 0 done, 1 a quotation fails, 64 bad arguments, 65 URL refused, 69 unavailable, 70 unreadable, 73 cannot write"


def misuse(message: str) -> Failure:
    return Failure(USAGE, message, "See --help.")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise misuse(" ".join(map(urls.shown, message.split()[:40])))


def _parser() -> _Parser:
    formatter = partial(argparse.HelpFormatter, width=110)  # with a width given, argparse does not load shutil
    parser = _Parser(
        "web_fetch.py", description="Read web pages as Markdown.", epilog=_EPILOG, formatter_class=formatter, allow_abbrev=False
    )
    add = parser.add_argument
    add("urls", nargs="*", metavar="URL", help="pages to read; - reads URLs, or web_search.py --json, from standard input")
    add("--find", action="append", default=[], metavar="TEXT", help="the passages that best answer this; repeatable")
    add("--outline", action="store_true", help="list the headings, with offset and size")
    add("--section", metavar="HEADING", help="one section with its subsections")
    add("--max-chars", type=int, metavar="N", help="bound on each page: 8000, or 3000 with --find; 0 for none")
    add("--offset", type=int, metavar="N", help="start at this character")
    add("--full", action="store_true", help="all visible text, not only the main content")
    add("--raw", action="store_true", help="the source, not converted")
    add("--no-links", action="store_true", help="leave out link targets")
    add("--json", action="store_true", help="print one array, an object for each URL")
    add(
        "--via", choices=["auto", "firecrawl", "direct"], default="auto", help="auto tries Firecrawl first where it is configured"
    )
    add("--fresh", action="store_true", help="skip the cache, and Firecrawl's")
    add("--out", metavar="FILE", help="write the whole page to this file")
    add("--save", metavar="DIR", help="write each whole page to a file in this folder")
    add("--query", metavar="Q", help="for a saved page's header: the search that found it")
    add("--relevance", metavar="WHY", help="for a saved page's header: why it was kept")
    add("--max-sources", type=int, metavar="N", help="with --save: go down the list until DIR holds N pages")
    add("--allow-private", action="store_true", help="allow loopback and private addresses")
    add("--timeout", type=float, default=45, metavar="S", help="total deadline in seconds (45)")
    add("--stdin", metavar="URL", help="convert HTML from standard input, with URL as its base")
    add("--check-quotes", metavar="FILE", help="check FILE's quotations against the saved pages that it cites")
    add("--check", action="store_true", help="report on Firecrawl, pdftotext, proxy, allow-list and cache")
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


def _mistake(options: argparse.Namespace) -> str:
    modes = [bool(options.urls), options.stdin is not None, options.check_quotes is not None, options.check]
    saves = options.out is not None or options.save is not None
    rules = (
        (sum(modes) != 1, "give URLs, or one of --stdin, --check-quotes and --check"),
        ((options.max_chars or 0) < 0 or (options.offset or 0) < 0, "--max-chars and --offset cannot be negative"),
        (not 0 < options.timeout <= 3600, "--timeout must be above 0 and at most 3600"),
        (options.full and options.raw, "--full and --raw exclude each other"),
        (options.raw and options.via == "firecrawl", "--raw reads the source directly, so it cannot go --via firecrawl"),
        (options.find and (options.outline or options.offset), "--find goes with neither --outline nor --offset"),
        (any(not isinstance(text, str) or not text.strip() for text in options.find), "--find needs some text"),
        ("" in (options.section, options.out, options.save), "--section, --out and --save need a value"),
        (options.out and options.save, "--out and --save exclude each other"),
        (
            saves and (options.find or options.outline or options.section or options.offset),
            "--out and --save write whole pages only",
        ),
        (
            not saves and (options.query or options.relevance),
            "--query and --relevance go with --out or --save; to search a page use --find",
        ),
        (
            options.max_sources is not None and (options.max_sources < 1 or not options.save),
            "--max-sources needs --save and 1 or more",
        ),
    )
    return next((message for is_broken, message in rules if is_broken), "")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = _parser()
    options, later = parser.parse_known_args(_joined(arguments))
    unknown = [argument for argument in later if argument.startswith("-") and argument not in ("-", "--")]
    if unknown:
        parser.error(f"unknown option {unknown[0]}")
    options.urls += [argument for argument in later if argument != "--"]
    mistake = _mistake(options)
    if mistake:
        raise misuse(mistake)
    return options


def set_room(options: argparse.Namespace, settings: Settings) -> None:
    """Add `room`, the characters allowed for each page, and `is_budgeted`, which holds where the user set no size."""
    asked = settings.number("WEB_FETCH_MAX_CHARS") if options.max_chars is None else options.max_chars
    options.is_budgeted = asked is None
    options.room = (FIND_ROOM if options.find else DEFAULT_ROOM) if asked is None else asked or sys.maxsize
