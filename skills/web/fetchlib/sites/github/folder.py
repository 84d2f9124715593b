"""A folder of a repository on GitHub, with its README."""

from __future__ import annotations

from urllib.parse import unquote

from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import one_line
from fetchlib.base.urls import Url
from fetchlib.sites.api import Api, needed_items, needed_text
from fetchlib.sites.github import common
from fetchlib.sites.writer import SiteWriter

_MOST_ENTRIES = 1000  # the API's own limit
_READMES = ("readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme")


def _row(entry: Reply) -> str:
    name, size = one_line(needed_text(entry["name"])), entry["size"].number
    if entry["type"].text == "dir":
        return f"- {name}/"
    return f"- {name} ({size:,} bytes)" if size else f"- {name}"


def fetch(url: Url, api: Api) -> Source:
    """A branch with a slash in its name is not found, and so is left to the ordinary fetch."""
    name, (_, branch, *folders) = common.split(url)
    contents = "/".join([f"/repos/{name}/contents", *folders])
    query = f"?{common.at(branch)}"
    entries = needed_items(common.ask(api, contents + query))
    entries.sort(key=lambda entry: entry["type"].text != "dir")
    root = f"https://github.com/{name}/blob/{branch}"
    writer = SiteWriter(unquote(f"{'/'.join([name, *folders])} at {branch}"))
    writer.add(f"A file's URL is {'/'.join([root, *folders])}/NAME")
    writer.add("\n".join(map(_row, entries)))
    writer.note_cut("entries", len(entries), None, has_more=len(entries) >= _MOST_ENTRIES)
    files = {e["name"].text.lower(): e["name"].text for e in entries if e["type"].text != "dir"}
    readme = next((files[known] for known in _READMES if known in files), "")
    if readme and not common.add_readme(writer, api, f"{contents}/{readme}{query}", root):
        writer.notes.append("the folder's README could not be read")
    return writer.source()
