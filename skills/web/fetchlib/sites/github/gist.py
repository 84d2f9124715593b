"""A gist: its files and comments."""

from __future__ import annotations

import re

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Source
from fetchlib.base.urls import Url
from fetchlib.markdown.write import code_block
from fetchlib.sites.api import Api, needed_text, wrong_shape
from fetchlib.sites.github import common
from fetchlib.sites.writer import SiteWriter


def fetch(url: Url, api: Api) -> Source:
    path = f"/gists/{url.path.strip('/').rpartition('/')[2]}"
    gist = common.ask(api, path)
    files = gist["files"].fields
    if not files:
        raise wrong_shape()
    writer = SiteWriter(gist["description"].text.strip() or next(iter(files)))
    writer.facts({"Last active": iso_date(gist["updated_at"].text)})
    for name, file in files.items():
        text, language = needed_text(file["content"]), file["language"].text.lower()
        body = common.as_shown(text) if language == "markdown" else code_block(text, language)
        if file["truncated"].is_true:
            body = f"(Cut short. The whole file: {file['raw_url'].text})\n\n{body}"
        writer.section(f"File {name}", body, "file-" + re.sub(r"\W+", "-", name.lower()).strip("-"))
    if any(file["truncated"].is_true for file in files.values()):
        writer.notes.append("a long file is cut short; its URL stands above it")
    writer.note_cut("files", len(files), None, has_more=gist["truncated"].is_true)
    if gist["comments"].number:
        for reply in common.ask_list(api, f"{path}/comments", gist["comments"], writer, "comments"):
            post = common.post_of(reply, "gistcomment-")
            writer.post(post.line, post.body, post.anchor)
    date = iso_date(gist["created_at"].text)
    return writer.source(author=gist["owner"]["login"].text, published=date)
