"""Helpers that read a text as the command would, and give a part of it."""

from fetchlib.base.records import Download, Request
from fetchlib.formats import read_download
from fetchlib.output import views
from fetchlib.output.parts import Selection
from fetchlib.text.document import from_source


def file(name, text, kind="text/plain"):
    download = Download(text.encode(), kind, f"http://site.example/{name}")
    return from_source(read_download(download, Request(0)), Request(0))


def part(document, max_chars=8000, **asked):
    return views.choose(document, Selection(max_chars, **asked)).part(max_chars)


def section(document, name):
    return part(document, sections=(name,)).content
