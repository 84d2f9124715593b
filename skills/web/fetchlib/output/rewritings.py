"""Data that reads better when it is written out as prose: feeds and OpenAPI specs.

Each is a module with `rewrite(document, wanted) -> Document | None`, and a row here.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module

from fetchlib.base.records import Form
from fetchlib.base.typed import NamedTuple
from fetchlib.text.document import Document, Wanted

_SPEC_VERSION = r"""(?m)(?:^|")(?:openapi|swagger)"?\s*:\s*["']?[23]"""  # "openapi": "3.1.0"


def _is_feed(text: str) -> bool:
    from fetchlib.formats.plain import is_feed

    return is_feed(text)


def is_spec(text: str) -> bool:
    may_be = ("openapi" in text or "swagger" in text) and "paths" in text
    return may_be and re.search(_SPEC_VERSION, text) is not None


class Rewriting(NamedTuple):
    module: str
    fits: Callable[[str], bool]
    is_whole: bool  # it replaces the page; otherwise only the parts that were asked for are written


REWRITINGS = (
    Rewriting("formats.feed", _is_feed, is_whole=True),
    Rewriting("output.openapi", is_spec, is_whole=False),
)


def _rewritten(document: Document, wanted: Wanted, is_whole: bool) -> Document:
    if document.form != Form.DATA:
        return document
    for row in REWRITINGS:
        if row.is_whole == is_whole and row.fits(document.text):
            return import_module(f"fetchlib.{row.module}").rewrite(document, wanted) or document
    return document


def as_a_whole(document: Document, wanted: Wanted) -> Document:
    return _rewritten(document, wanted, is_whole=True)


def as_asked(document: Document, wanted: Wanted) -> Document:
    return _rewritten(document, wanted, is_whole=False)
