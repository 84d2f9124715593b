"""One file for each thing that the command does.

A command is a module with `run(options) -> int`, and a row here. The parser adds each row's flag;
the first row whose flag is given runs, and `read` runs when none is. Only this package sees the
command line, standard input and the terminal.
"""

from __future__ import annotations

from fetchlib.base.typed import NamedTuple


class Command(NamedTuple):
    module: str
    flag: str
    value: str | None  # what the flag takes
    help: str


COMMANDS = (
    Command("check", "--check", None, "report on Firecrawl, browser, pdftotext, proxy and cache"),
    Command(
        "check_quotes", "--check-quotes", "FILE", "check FILE's quotations against saved pages"
    ),
    Command("saved", "--saved", "DIR", "search the Markdown files in DIR, offline"),
    Command("crawl", "--crawl", None, "search or save the site under each URL's folder"),
    Command("download", "--download", "FILE", "write the bytes as they are to this file"),
    Command("save", "--save", "DIR", "write each whole page to a file in this folder"),
    Command("save", "--out", "FILE", "write the whole page to this file"),
)
