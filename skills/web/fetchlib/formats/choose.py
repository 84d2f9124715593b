"""Hand a download to the module of its format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module

from fetchlib.base.limits import MAX_PAGE
from fetchlib.base.records import Download, Request, Source
from fetchlib.errors import over_limit
from fetchlib.formats import FORMATS


def read_download(download: Download, request: Request) -> Source:
    rows: Sequence[tuple[str, Callable[[Download], bool]]] = FORMATS
    name = next(name for name, fits in rows if fits(download))
    source: Source = import_module(f"fetchlib.formats.{name}").read(download, request)
    if len(source.text) > MAX_PAGE:
        raise over_limit("20 MB of text")
    return source
