"""One release on GitHub, or a page of them."""

from __future__ import annotations

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import one_line
from fetchlib.base.urls import Url
from fetchlib.errors import UNAVAILABLE, Failure
from fetchlib.markdown.write import post_line
from fetchlib.sites.api import Api, needed_items, needed_text
from fetchlib.sites.github import common
from fetchlib.sites.writer import Writer

_PER_PAGE = 10  # as on the site, so that ?page= means the same
_LONGEST_URL = 2000


def _add_release(writer: Writer, release: Reply) -> None:
    tag, name = needed_text(release["tag_name"]), release["name"].text
    states = [state for state in ("prerelease", "draft") if release[state].is_true]
    date = iso_date(release["published_at"].text)
    line = post_line(tag, date, more=[*states, "" if name == tag else name])
    writer.section(line, common.body_of(release))


def _list(api: Api, name: str, page: int) -> Source:
    path = f"/repos/{name}/releases?per_page={_PER_PAGE}&page={page}"
    releases = needed_items(common.ask(api, path))
    if not releases:
        raise Failure(UNAVAILABLE, "it lists no release")
    writer = Writer(f"Releases of {name}")
    writer.add(f"A release's files are listed at https://github.com/{name}/releases/tag/TAG")
    for release in releases:
        _add_release(writer, release)
    if common.next_path(api):
        writer.notes.append(f"older releases follow at ?page={page + 1}")
    return writer.source()


def fetch(url: Url, api: Api) -> Source:
    name, (_, *which) = common.split(url)
    if not which:
        return _list(api, name, int(url.query.removeprefix("page=")[:9] or 1))
    key = "latest" if which == ["latest"] else "/".join(["tags", *which[1:]])
    release = common.ask(api, f"/repos/{name}/releases/{key}")
    writer = Writer(f"Release {release['tag_name'].text} of {name}")
    _add_release(writer, release)
    files = [needed_text(file["browser_download_url"]) for file in needed_items(release["assets"])]
    if files:
        writer.section("Files", "\n".join(f"- {one_line(file, _LONGEST_URL)}" for file in files))
    date = iso_date(release["published_at"].text)
    return writer.source(author=release["author"]["login"].text, published=date)
