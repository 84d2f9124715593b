"""A repository on GitHub, with its README."""

from __future__ import annotations

from urllib.parse import quote

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Source
from fetchlib.base.urls import Url
from fetchlib.sites.api import Api
from fetchlib.sites.github import common
from fetchlib.sites.writer import SiteWriter, figure


def fetch(url: Url, api: Api) -> Source:
    name, _ = common.split(url)
    repository = common.ask(api, f"/repos/{name}")
    page = common.page_of(repository) or f"https://github.com/{name}"
    branch = quote(repository["default_branch"].text or "HEAD", errors="replace")
    writer = SiteWriter(repository["full_name"].text)
    writer.facts({"About": repository["description"].text})
    writer.facts(
        {
            "state": "archived" if repository["archived"].is_true else "",
            "fork of": repository["parent"]["full_name"].text,
            "language": repository["language"].text,
            "license": repository["license"]["name"].text,
            "stars": figure(repository["stargazers_count"]),
            "last push": iso_date(repository["pushed_at"].text),
            "topics": ", ".join(topic.text for topic in repository["topics"].items),
            "site": repository["homepage"].text,
            "files": f"{page}/tree/{branch}",
        }
    )
    if not common.add_readme(writer, api, f"/repos/{name}/readme", f"{page}/blob/{branch}"):
        writer.notes.append("the repository has no README")
    return writer.source(page)
