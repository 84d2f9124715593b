"""One file for each thing that the command does.

A command is a module with `run(options) -> int`, and a row here. The parser adds each row's flag;
the first row whose flag is given runs, and `read` runs when none is. Only this package sees the
command line, standard input and the terminal.
"""

from __future__ import annotations

from fetchlib.base.typed import NamedTuple


class Flag(NamedTuple):
    name: str
    value: str | None  # what it takes; N is a whole number, and S any number
    help: str
    module: str = ""  # of the command that it chooses


COMMANDS = (
    Flag("--check", None, "report on Firecrawl, browser, pdftotext, proxy and cache", "check"),
    Flag("--check-quotes", "FILE", "check FILE's quotations against saved pages", "check_quotes"),
    Flag("--saved", "DIR", "search the Markdown files in DIR, offline", "saved"),
    Flag("--crawl", None, "search or save the site under each URL's folder", "crawl"),
    Flag("--download", "FILE", "write the bytes as they are to this file", "download"),
    Flag("--save", "DIR", "write each whole page to a file in this folder", "save"),
    Flag("--out", "FILE", "write the whole page to this file", "save"),
)
