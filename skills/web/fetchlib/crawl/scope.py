"""Which URLs belong to a crawl, and which of them are one page."""

from __future__ import annotations

import re
from collections import Counter
from urllib.parse import unquote

from fetchlib.base import urls
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.crawl import actions
from fetchlib.errors import Failure

_NOT_PAGES = frozenset(
    "png jpg jpeg gif webp avif svg ico bmp tif tiff mp3 mp4 m4a mov avi mkv webm ogg wav flac "
    "zip gz tgz bz2 xz zst tar rar 7z jar whl deb rpm apk dmg exe msi iso bin wasm "
    "woff woff2 ttf otf eot css map inv ics rss atom".split()
)
_SOURCE_COPIES = (".rst.txt", ".md.txt")  # published beside a page, they only say it again
# Servers add these to every link for a client without cookies.
_SESSION = r"(?i);jsessionid=[^?/;]*|(?<=[?&])(?:jsessionid|phpsessid)=[^&]*&?"
_SAME_PAGE = r"(?:/index)?(?:\.html?)?(?:\.md)?$"  # endings that name no other page
_LEAST_REDIRECTS = 3  # that must agree before they are taken for the site's habit
_LONGEST_TARGET = 500  # characters; a longer path and query is a trap
_MOST_REPEATS = 2  # of one name in a path; more come from a relative link that leads in a circle


def _without_session(url: Url) -> Url:
    target, count = re.subn(_SESSION, "", url.target)
    return url._replace(target=target.rstrip("?&")) if count else url


def page_key(url: Url) -> str:
    """Return one name for `a/`, `a/index.html`, `a.html` and the Markdown twin `a.md`."""
    path, _, query = urls.identity(_without_session(url).address).removesuffix("#").partition("?")
    return re.sub(_SAME_PAGE, "", path, count=1) + "?" + "&".join(sorted(query.split("&")))


def _folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _names(path: str) -> list[str]:
    return re.split(r"[/\\]", unquote(path))


def _stem_and_ending(url: Url) -> tuple[str, str]:
    """Split off the ending that a site may add or remove by a redirect, such as `/`."""
    stem = re.sub(r"(?:/index\.html|\.html|/)$", "", url.path)
    return stem, url.path[len(stem) :]


class Spelling:
    """Learns that a site redirects, say, every `a` to `a/`, which would double the requests."""

    def __init__(self) -> None:
        self._seen: dict[str, list[str]] = {}  # for an ending that was asked for, those reached

    def note(self, asked: Url, reached: Url) -> None:
        (stem, ending), (new_stem, new_ending) = map(_stem_and_ending, (asked, reached))
        if stem == new_stem and asked.ending in ("", "html"):
            self._seen.setdefault(ending, []).append(new_ending)

    def usual(self, url: Url) -> Url:
        """Return the URL as the site would redirect it, where its redirects so far agree."""
        stem, ending = _stem_and_ending(url)
        reached = self._seen.get(ending, [])
        if len(reached) < _LEAST_REDIRECTS or len(set(reached)) > 1 or not stem:
            return url
        if url.query or url.ending not in ("", "html"):
            return url
        return url._replace(target=stem + reached[0])


class Scope(NamedTuple):
    """The part of a site that one crawl reads."""

    start: Url  # where the URL that was asked for led
    folder: str  # a path that ends in a slash
    has_credentials: bool = False  # the requests carry the user's login or headers

    @classmethod
    def around(cls, asked: Url, start: Url) -> Scope:
        """Take the folder that was asked for, unless the site has moved the page out of it."""
        for folder in (asked.path + "/", _folder_of(asked.path)):
            if start.path.startswith(folder):
                return cls(start, folder)
        return cls(start, _folder_of(start.path))

    def holds(self, url: Url) -> bool:
        is_inside = url.origin == self.start.origin and f"{url.path}/".startswith(self.folder)
        return is_inside and ".." not in _names(url.path)

    def _moved_here(self, address: str) -> Url | None:
        """Return the address at this origin, or None if it names another site.

        Sitemaps often name their own site by another scheme, or with www.
        """
        try:
            url = _without_session(urls.parse(address))
        except Failure:
            return None
        is_same = url.authority.removeprefix("www.") == self.start.authority.removeprefix("www.")
        login = url.login or self.start.login
        return self.start._replace(target=url.target, fragment="", login=login) if is_same else None

    def _has_secret(self, url: Url) -> bool:
        return url.login != self.start.login or url.shown != url.address

    def on_site(self, address: str) -> Url | None:
        """Return the URL to ask for, or None if it is on another site or holds a secret."""
        url = self._moved_here(address)
        return url if url and not self._has_secret(url) else None

    def page_at(self, address: str) -> Url | None:
        """Return the URL to ask for, or None if it is outside the folder or is no page."""
        url = self._moved_here(address)
        if not url or url.ending in _NOT_PAGES or url.path.endswith(_SOURCE_COPIES):
            return None
        return url if self.holds(url) else None

    def is_secret_or_trap(self, url: Url) -> bool:
        if len(url.target) > _LONGEST_TARGET or self._has_secret(url):
            return True
        repeats = Counter(filter(None, _names(url.path[len(self.folder) :])))
        return max(repeats.values(), default=0) > _MOST_REPEATS

    def acts(self, url: Url, label: str = "") -> bool:
        """Tell whether asking for the URL might change something on the site."""
        path = url.path[len(self.folder) :]
        if self.has_credentials:
            return actions.may_act(path, url.query, label)
        return actions.acts(path, url.query)
