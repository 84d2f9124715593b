"""The export of a Google Doc or Sheet that is shared with anyone who has its link."""

from __future__ import annotations

import csv
import io
import re
from urllib.parse import unquote

from fetchlib.base.limits import MAX_PAGE, over
from fetchlib.base.records import Form, Source
from fetchlib.base.sanitize import one_line
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure, HttpError
from fetchlib.markdown.nest import without_embedded_data
from fetchlib.markdown.write import table
from fetchlib.sites.api import Api, wrong_shape

_NOT_SHARED = "the file is not shared with everyone who has its link"
_LEAST_CELL = len(" | ")


def _export(api: Api, address: str) -> str:
    try:
        text = api.text(address)
    except HttpError as error:
        if error.status in (401, 403):
            raise Failure(UNAVAILABLE, _NOT_SHARED) from None
        raise
    is_page = re.match(r"(?i)\s*<(?:!doctype html|html)", text)
    if is_page or "html" in api.headers.get("content-type", ""):
        raise Failure(UNAVAILABLE, _NOT_SHARED)  # the page that asks to sign in
    return text


def _title(api: Api) -> str:
    name = re.search(r"filename\*=UTF-8''([^;]+)\.\w+", api.headers.get("content-disposition", ""))
    return one_line(unquote(name[1])) if name else ""


def _table(text: str) -> str:
    try:
        rows = [row for row in csv.reader(io.StringIO(text, newline="")) if any(row)]
    except csv.Error:
        raise wrong_shape() from None
    if len(rows) * max(map(len, rows), default=0) * _LEAST_CELL > MAX_PAGE:
        raise over(MAX_PAGE)
    return table(rows)


def fetch(url: Url, api: Api) -> Source:
    kind, key = re.findall(r"^/(\w+)(?:/u/\d+)?/d/([\w-]+)", url.path)[0]
    export = f"https://docs.google.com/{kind}/d/{key}/export"
    name = "tab" if kind == "document" else "gid"
    chosen = re.search(rf"&{name}=[\w.-]+", f"&{url.fragment}&{url.query}", re.ASCII)
    part = chosen[0] if chosen else ""
    if kind == "document":
        text = without_embedded_data(_export(api, f"{export}?format=md{part}"))
        return Source(Form.TEXT, text, title=_title(api))
    text = _table(_export(api, f"{export}?format=csv{part}"))
    note = "this is one sheet, and the file may have others; #gid=N in the URL picks one"
    address = url.shown if part[1:] in url.query else f"{url.shown}#{part[1:]}"
    return Source(Form.TEXT, text, address, title=_title(api), notes=(note,))
