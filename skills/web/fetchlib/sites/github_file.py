"""GitHub's page about a file is an application; the file itself is on another host."""

from __future__ import annotations

from fetchlib.base.records import Source
from fetchlib.base.urls import Url
from fetchlib.sites.api import Api


def fetch(url: Url, api: Api) -> Source:
    _, owner, repository, _, rest = url.path.split("/", 4)
    return api.page(f"https://raw.githubusercontent.com/{owner}/{repository}/{rest}")
