"""GitHub's page about a file is an application; the file itself is on another host."""

from __future__ import annotations

from fetchlib.base.records import Form, Source
from fetchlib.base.urls import Url
from fetchlib.errors import HttpError
from fetchlib.sites.api import Api


def _private(url: Url, api: Api) -> Source:
    """The token is for the API alone, so the file must come from there."""
    from fetchlib.sites.github import common

    name, (_, branch, *names) = common.split(url)
    address = f"{common.API}/repos/{name}/contents/{'/'.join(names)}?{common.at(branch)}"
    source = api.page(address, "application/vnd.github.raw+json", common.own_headers(api))
    return source._replace(final_url="", form=Form.TEXT if url.ending == "md" else source.form)


def fetch(url: Url, api: Api) -> Source:
    _, owner, repository, _, rest = url.path.split("/", 4)
    try:
        return api.page(f"https://raw.githubusercontent.com/{owner}/{repository}/{rest}")
    except HttpError as error:
        if error.status == 404 and "/" in rest.strip("/") and api.settings.get("WEB_GITHUB_TOKEN"):
            return _private(url, api)
        raise
