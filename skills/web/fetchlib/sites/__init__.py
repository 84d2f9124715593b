"""Better ways to get some URLs.

A site's reader is a module with `fetch(url, api) -> Source`, and a row here. It opens no socket:
`api` asks through the guard. If it fails in any way, the page is fetched as any other.
"""

from __future__ import annotations

from typing import NamedTuple


class Site(NamedTuple):
    module: str
    via: str
    hosts: tuple[str, ...]  # with their subdomains; none means any host
    path: str  # a pattern for the start of the path
    generator: str = ""  # if set, the page is fetched first, and must name this as its maker
    is_file: bool = False  # it only finds the file behind a page, so it serves --via direct too


_GITHUB, _REPOSITORY = ("github.com",), r"/[\w.-]+/[\w.-]+"

SITES = (Site("github_file", "direct", _GITHUB, _REPOSITORY + "/blob/.", is_file=True),)
