"""The diff of a commit or of a pull request on GitHub."""

from __future__ import annotations

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.urls import Url
from fetchlib.markdown.write import code_block, post_line
from fetchlib.sites.api import Api, needed_items, needed_text
from fetchlib.sites.github import common
from fetchlib.sites.writer import UNKNOWN_AUTHOR, SiteWriter, figure


def _add_files(writer: SiteWriter, files: list[Reply]) -> None:
    for file in files:
        facts = [file["status"].text]
        if file["previous_filename"].text:
            facts.append(f"was {file['previous_filename'].text}")
        if figure(file["additions"]) and figure(file["deletions"]):
            facts.append(f"+{figure(file['additions'])} -{figure(file['deletions'])}")
        body = "(No diff: the file is binary, too large, or its text is the same.)"
        if file["patch"].text:
            body = code_block(file["patch"].text, "diff")
        writer.section(f"{needed_text(file['filename'])} ({', '.join(filter(None, facts))})", body)


def _commit(api: Api, name: str, sha: str) -> Source:
    reply = common.ask(api, f"/repos/{name}/commits/{sha}")
    commit, files = reply["commit"], needed_items(reply["files"])
    subject, _, message = needed_text(commit["message"]).partition("\n")
    author = reply["author"]["login"].text or commit["author"]["name"].text
    date = iso_date(commit["author"]["date"].text)
    writer = SiteWriter(subject)
    if writer.title != subject.strip():  # too long for a title
        message = f"{subject}\n{message}"
    writer.facts(
        {
            "Commit": reply["sha"].text or sha,
            "parents": ", ".join(parent["sha"].text[:12] for parent in reply["parents"].items),
            "lines added": figure(reply["stats"]["additions"]),
            "lines removed": figure(reply["stats"]["deletions"]),
        }
    )
    writer.post(post_line(author or UNKNOWN_AUTHOR, date), message)
    _add_files(writer, files)
    writer.note_cut("files", len(files), None, has_more=bool(common.next_path(api)))
    if commit["comment_count"].number:
        writer.notes.append("the comments on this commit are left out")
    return writer.source(author=author, published=date)


def fetch(url: Url, api: Api) -> Source:
    name, (_, key, *rest) = common.split(url)
    if not url.path.rstrip("/").endswith(("/files", "/changes")):
        return _commit(api, name, rest[-1] if rest else key)
    writer = SiteWriter(f"Files changed in {name}#{key}")
    path = f"/repos/{name}/pulls/{key}/files"
    _add_files(writer, common.ask_list(api, path, Reply(), writer, "files"))
    writer.facts({"Discussion": f"https://github.com/{name}/pull/{key}"})
    return writer.source()
