"""--header, from the command line or a file. No message repeats a value."""

from __future__ import annotations

import os
import re

from fetchlib.base.sanitize import one_line
from fetchlib.errors import USAGE, Failure

_MAX_FILE = 64 * 1024  # characters
_NAME = r"[!#$%&'*+.^_`|~0-9A-Za-z-]{1,100}"  # X-Api-Key
_OURS = ("host", "connection", "content-length", "transfer-encoding", "accept-encoding", "range")
_FORM = "Write it like --header 'Authorization: Bearer TOKEN', or put such lines in a @FILE."


def _lines_of_file(path: str) -> list[str]:
    try:
        with open(os.path.expanduser(path), encoding="utf-8-sig") as file:
            text = file.read(_MAX_FILE + 1)
    except (OSError, ValueError) as error:
        cause = f"cannot read {one_line(path)}: {getattr(error, 'strerror', 'it is not UTF-8')}"
        raise Failure(USAGE, cause, _FORM) from None
    lines = [line.strip() for line in text.split("\n")]
    lines = [line for line in lines if line and not line.startswith("#")]
    if len(text) > _MAX_FILE or not lines:
        raise Failure(USAGE, f"{one_line(path)} holds no header, or is over 64 KB", _FORM)
    return lines


def _pair(line: str) -> tuple[str, str]:
    if not line.replace("\t", " ").isprintable():
        raise Failure(USAGE, "a --header holds a line break or control character", _FORM)
    name, colon, value = line.partition(":")
    if not colon or not re.fullmatch(_NAME, name.strip()):
        raise Failure(USAGE, "a --header is not NAME: VALUE", _FORM)
    if not value.strip():  # without quotes, the token would be taken for a URL and printed
        raise Failure(USAGE, "a --header has no value", _FORM)
    if name.strip().lower() in _OURS:
        raise Failure(USAGE, f"--header cannot set {name.strip()}", "Leave it out.")
    return name.strip(), value.strip()


def parse_headers(given: list[str]) -> tuple[tuple[str, str], ...]:
    lines: list[str] = []
    for argument in given:
        lines += _lines_of_file(argument[1:]) if argument.startswith("@") else [argument]
    headers: dict[str, tuple[str, str]] = {}
    for name, value in map(_pair, lines):
        if name.lower() in headers:  # HTTP reads a repeated name as one list
            name, earlier = headers[name.lower()]
            value = earlier + ("; " if name.lower() == "cookie" else ", ") + value
        headers[name.lower()] = name, value
    return tuple(headers.values())
