"""A paper on arXiv: its abstract, or its HTML form in place of the PDF."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Form, Source
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure, HttpError
from fetchlib.formats import xml_tree
from fetchlib.sites.api import Api, wrong_shape
from fetchlib.sites.writer import SiteWriter

_API = "https://export.arxiv.org/api/query"
_INTERVAL = 3  # seconds between requests, as arXiv asks
_MOST_AUTHORS = 30
_NO_HTML = "the paper has no HTML form"


def _html_form(url: Url, api: Api, paper: str) -> Source:
    if url.fragment.startswith("page="):
        raise Failure(UNAVAILABLE, "only the PDF has pages")
    try:
        source = api.page(f"https://arxiv.org/html/{paper}", "text/html")
    except HttpError as error:
        if error.status == 404:
            raise Failure(UNAVAILABLE, _NO_HTML) from None
        raise
    is_paper = source.form == Form.HTML and "arxiv.org/html/" in source.final_url
    if not is_paper or "HTML is not available for the source" in source.text:
        raise Failure(UNAVAILABLE, _NO_HTML)
    note = "this is arXiv's HTML form of the paper; --via direct reads the PDF"
    return source._replace(notes=(*source.notes, note))


def _words(entry: Element, name: str) -> str:
    return " ".join(entry.findtext(name, "").split())


def _authors(entry: Element) -> str:
    names = list(filter(None, [_words(author, "name") for author in entry.findall("author")]))
    more = len(names) - _MOST_AUTHORS
    return ", ".join(names[:_MOST_AUTHORS]) + (f" and {more:,} more" if more > 0 else "")


def _abstract(api: Api, paper: str) -> Source:
    api.wait_turn(_API, _INTERVAL)
    feed = api.text(f"{_API}?id_list={paper}", "application/atom+xml")
    try:
        entry = xml_tree.parse([feed.encode()]).find("entry")
    except Failure:
        raise wrong_shape() from None
    if entry is None or "/api/errors" in _words(entry, "id"):
        raise Failure(UNAVAILABLE, "it has no such paper")
    abstract, authors = _words(entry, "summary"), _authors(entry)
    if not abstract:
        raise wrong_shape()
    published, updated = iso_date(_words(entry, "published")), iso_date(_words(entry, "updated"))
    writer = SiteWriter(_words(entry, "title"))
    writer.facts({"Authors": authors})
    writer.facts(
        {
            "Version": "".join(re.findall(r"v\d+$", _words(entry, "id"))),
            "submitted": published,
            "revised": "" if updated == published else updated,
            "subjects": ", ".join(subject.get("term", "") for subject in entry.findall("category")),
            "comments": _words(entry, "comment"),
            "journal": _words(entry, "journal_ref"),
            "DOI": _words(entry, "doi"),
        }
    )
    writer.section("Abstract", abstract)
    writer.facts({"Full text": f"https://arxiv.org/pdf/{paper}"})
    return writer.source(published=published)


def fetch(url: Url, api: Api) -> Source:
    kind, _, paper = url.path.strip("/").removesuffix(".pdf").partition("/")
    return _abstract(api, paper) if kind == "abs" else _html_form(url, api, paper)
