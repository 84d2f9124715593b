"""One release on GitHub, or a page of them."""

from __future__ import annotations

from urllib.parse import parse_qsl

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import one_line
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure
from fetchlib.markdown.write import post_line
from fetchlib.sites.api import Api, needed_items, needed_text
from fetchlib.sites.github import common
from fetchlib.sites.writer import SiteWriter

_PER_PAGE = 10  # as on the site, so that ?page= means the same
_MOST_PER_PAGE = 100
_LONGEST_URL = 2000  # characters


def _add_release(writer: SiteWriter, release: Reply) -> None:
    tag, name = needed_text(release["tag_name"]), release["name"].text
    states = [state for state in ("prerelease", "draft") if release[state].is_true]
    date = iso_date(release["published_at"].text)
    line = post_line(tag, date, more=[*states, "" if name == tag else name])
    writer.post(line, common.body_of(release))


def _next_query(page: int, size: int) -> str:
    """Pages double in size, so a long history costs few requests: 1-10, 11-20, 21-40, 41-80."""
    if page == 2 and 2 * size <= _MOST_PER_PAGE:
        return f"page=2&per_page={2 * size}"
    return f"page={page + 1}" + ("" if size == _PER_PAGE else f"&per_page={size}")


def _list(api: Api, name: str, page: int, size: int) -> Source:
    path = f"/repos/{name}/releases?per_page={size}&page={page}"
    releases = needed_items(common.ask(api, path))
    if not releases:
        raise Failure(UNAVAILABLE, "it lists no release")
    writer = SiteWriter(f"Releases of {name}")
    writer.add(f"A release's files are listed at https://github.com/{name}/releases/tag/TAG")
    for release in releases:
        _add_release(writer, release)
    older = f"https://github.com/{name}/releases?{_next_query(page, size)}"
    return writer.source()._replace(next_page=older if common.next_path(api) else "")


def fetch(url: Url, api: Api) -> Source:
    name, (_, *which) = common.split(url)
    if not which:
        query = dict(parse_qsl(url.query))
        return _list(api, name, int(query.get("page", 1)), int(query.get("per_page", _PER_PAGE)))
    key = "latest" if which == ["latest"] else "/".join(["tags", *which[1:]])
    release = common.ask(api, f"/repos/{name}/releases/{key}")
    writer = SiteWriter(f"Release {release['tag_name'].text} of {name}")
    _add_release(writer, release)
    files = [needed_text(file["browser_download_url"]) for file in needed_items(release["assets"])]
    if files:
        writer.section("Files", "\n".join(f"- {one_line(file, _LONGEST_URL)}" for file in files))
    date = iso_date(release["published_at"].text)
    return writer.source(author=release["author"]["login"].text, published=date)
