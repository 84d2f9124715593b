"""Read the command line into `Options`, and refuse values and combinations that make no sense.

argparse is not used: it takes a tenth of a cached read's time, and refuses `--find --no-cache`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from fetchlib import VERSION
from fetchlib.backends import BACKENDS
from fetchlib.base import urls
from fetchlib.base.sanitize import clean
from fetchlib.base.typed import Any
from fetchlib.commands import COMMANDS, Flag, terminal
from fetchlib.commands.options import MAX_PAGES, Options, field_of
from fetchlib.errors import misuse

_MAX_TIMEOUT = 3600  # seconds
_FREE_TEXT_FLAGS = ("--find", "--expect", "--grep", "--section", "--query", "--relevance")
_USAGE = "usage: web_fetch.py URL... [options]\n\nRead web pages as Markdown."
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


_VIA = ("auto", *(backend.name for backend in BACKENDS))
_FLAGS = (
    Flag("--find", "TEXT", "the passages that best answer this; repeatable"),
    Flag("--expect", "WORDS", "words that the answer to the --find before it would probably use"),
    Flag("--grep", "TEXT", "every line that holds this, and their count; repeatable"),
    Flag("--outline", None, "list the headings, definitions, keys or API operations"),
    Flag("--section", "HEADING", "a heading, name, 'GET /path', /pointer or 1.2..2.0"),
    Flag("--list-links", None, "list the page's links, menus too; with --find, the matching ones"),
    Flag("--max-chars", "N", "bound on each page: 8000, or 3000 with --find; 0 for none"),
    Flag("--offset", "N", "start at this character; if negative, from the end"),
    Flag("--full", None, "all visible text, not only the main content"),
    Flag("--raw", None, "the source, not converted"),
    Flag("--no-links", None, "leave out link targets"),
    Flag("--json", None, "print one array, an object for each URL"),
    Flag("--via", "NAME", f"force one backend: {', '.join(_VIA)}"),
    Flag("--fresh", None, "skip the cache, and Firecrawl's; with --save, renew the page"),
    Flag("--header", "'NAME: VALUE'", "send this to the URL's origin; or @FILE"),
    Flag("--charset", "NAME", "decode by this charset, whatever the page declares"),
    *COMMANDS,
    Flag("--max-pages", "N", f"with --crawl: pages for each URL (25); {MAX_PAGES} in all"),
    Flag("--query", "Q", "for a saved page's header: the search that found it"),
    Flag("--relevance", "WHY", "for a saved page's header: why it was kept"),
    Flag("--max-sources", "N", "with --save: go down the list until DIR holds N pages"),
    Flag("--allow-private", None, "allow loopback and private addresses"),
    Flag("--timeout", "S", "total deadline in seconds (45)"),
    Flag("--stdin", "URL", "convert HTML from standard input, with URL as its base"),
    Flag("--version", None, "print the version"),
    Flag("--help", None, "print this help"),
)


def _help() -> str:
    rows = {"URL": "- reads URLs, or web_search.py --json, from a pipe"}
    rows.update({f"{flag.name} {flag.value or ''}": flag.help for flag in _FLAGS})
    lines = "\n".join(f"  {usage:23} {text}" for usage, text in rows.items())
    return "\n\n".join([_USAGE, lines, _EPILOG])


def _is_flag(argument: str) -> bool:
    """A lone dash is none, nor a negative number, nor a pasted line such as `- https://a.org`."""
    name = argument.partition("=")[0]
    return name.startswith("-") and name != "-" and not name[1].isdecimal() and " " not in name


def _value_of(flag: Flag, text: str) -> str | float:
    if flag.name == "--via" and text not in _VIA:
        raise misuse(f"--via must be one of {', '.join(_VIA)}")
    try:
        if flag.value in ("N", "S"):
            return int(text) if flag.value == "N" else float(text)
    except ValueError:
        kind = "a whole number" if flag.value == "N" else "a number"
        raise misuse(f"{flag.name} needs {kind}") from None
    return text


def _given(arguments: Iterator[str]) -> Iterator[tuple[str, Any]]:
    """Yield each argument as the name of a field of `Options`, and a value for it."""
    for argument in arguments:
        if argument == "#":  # an interactive zsh passes on the comment after flags that we suggest
            return
        if argument == "--":
            yield from (("urls", rest) for rest in arguments)
        elif not _is_flag(argument):
            yield "urls", argument
        else:
            yield _flag_with_value("--help" if argument == "-h" else argument, arguments)


def _flag_with_value(argument: str, following: Iterator[str]) -> tuple[str, Any]:
    name, has_value, attached = argument.partition("=")
    flag = next((flag for flag in _FLAGS if flag.name == name), None)
    if not flag:
        raise misuse(f"unknown option {urls.shown(name)}")
    if not flag.value:
        if has_value:
            raise misuse(f"{name} takes no value")
        return field_of(name), True
    text = attached if has_value else next(following, None)
    may_look_like_flag = has_value or name in _FREE_TEXT_FLAGS  # as in `--find --no-cache`
    if text is None or (_is_flag(text) and not may_look_like_flag):
        raise misuse(f"{name} needs a value")
    return field_of(name), _value_of(flag, text)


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
        if not all(clean(text).strip() for text in getattr(options, name)):
            raise misuse(f"--{name} needs some text")
    if options.download == "-":
        raise misuse(
            "--download writes to a file; name one, such as --download data.json, then read it"
        )
    for name in ("out", "save", "saved", "download", "charset"):
        if getattr(options, name) == "":
            raise misuse(f"--{name} needs a value")


def parse(arguments: list[str]) -> Options:
    fields: dict[str, Any] = Options()._asdict()
    expected: defaultdict[int, str] = defaultdict(str)  # by the place of its --find
    for field, value in _given(iter(arguments)):
        if field in ("help", "version"):
            terminal.show(_help() if field == "help" else f"web_fetch.py {VERSION}")
            raise SystemExit(0)
        if field == "expect":  # before any --find, the words are for the first
            expected[max(len(fields["find"]) - 1, 0)] += f" {clean(value).strip()}"
        elif isinstance(fields[field], tuple):
            fields[field] += (value,)
        else:
            fields[field] = value
    if expected and not fields["find"]:
        raise misuse("--expect goes after the --find whose answer it describes")
    fields["expect"] = tuple(expected[place].strip() for place in range(len(fields["find"])))
    options = Options(**fields)
    _check_values(options)
    _check_combination(options)
    return options
