"""An issue or a pull request on GitHub, with its comments and reviews."""

from __future__ import annotations

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.urls import Url
from fetchlib.markdown.write import code_block
from fetchlib.sites.api import Api
from fetchlib.sites.github import common
from fetchlib.sites.github.common import Comment
from fetchlib.sites.writer import SiteWriter, figure

_HUNK_LINES = 4  # a hunk ends at the line that the comment is about


def _state(issue: Reply) -> str:
    if issue["merged"].is_true or issue["merged_at"].text:
        return f"merged {iso_date(issue['merged_at'].text)}"
    state = issue["state"].text
    if state != "closed":
        return f"{state} (draft)" if issue["draft"].is_true else state
    reason = issue["state_reason"].text.replace("_", " ")
    if issue["merged"].value is False:
        reason = "not merged"
    closed = f"closed {iso_date(issue['closed_at'].text)}"
    return f"{closed} ({reason})" if reason else closed


def _facts(issue: Reply) -> dict[str, str]:
    return {
        "State": _state(issue),
        "labels": ", ".join(label["name"].text or label.text for label in issue["labels"].items),
        "milestone": issue["milestone"]["title"].text,
        "from": issue["head"]["label"].text,
        "into": issue["base"]["ref"].text,
        "files changed": figure(issue["changed_files"]),
        "lines added": figure(issue["additions"]),
        "lines removed": figure(issue["deletions"]),
    }


def _on_line(comment: Reply) -> Comment:
    line = figure(comment["line"])
    place = f"on {comment['path'].text or 'a file'}"
    if line:
        place += f":{line}"
    elif figure(comment["original_line"]):
        place += f":{figure(comment['original_line'])} (outdated)"
    if comment["in_reply_to_id"]:
        return common.post_of(comment, "discussion_r", f"reply {place}")
    post = common.post_of(comment, "discussion_r", place)
    hunk = "\n".join(comment["diff_hunk"].text.split("\n")[-_HUNK_LINES:])
    return post._replace(body=f"{code_block(hunk, 'diff')}\n\n{post.body}") if hunk else post


def _reviews(api: Api, path: str, pull: Reply, writer: SiteWriter) -> list[Comment]:
    posts = []
    for review in common.ask_list(api, f"{path}/reviews", Reply(), writer, "reviews"):
        verdict = review["state"].text.lower().replace("_", " ")
        post = common.post_of(review, "pullrequestreview-", f"review: {verdict or 'unknown'}")
        if post.body or verdict != "commented":  # else it only wraps comments on lines
            posts.append(post)
    stated = pull["review_comments"]
    began: dict[str, str] = {}
    for comment in common.ask_list(api, f"{path}/comments", stated, writer, "comments on lines"):
        post = _on_line(comment)
        first = figure(comment["in_reply_to_id"]) or figure(comment["id"]) or post.time
        posts.append(post._replace(time=began.setdefault(first, post.time) + first))
    return posts


def fetch(url: Url, api: Api) -> Source:
    name, (kind, number) = common.split(url)
    issue_path, pull_path = f"/repos/{name}/issues/{number}", f"/repos/{name}/pulls/{number}"
    is_pull = kind == "pull"
    issue = common.ask(api, pull_path if is_pull else issue_path)
    if not is_pull and issue["pull_request"]:
        is_pull, issue = True, common.ask(api, pull_path)
    page = common.page_of(issue) or f"https://github.com/{name}/{kind}/{number}"
    writer = SiteWriter(issue["title"].text)
    writer.facts({**_facts(issue), "diff": f"{page}/files" if is_pull else ""})
    first = common.post_of(issue, "issue-")
    comments = common.ask_list(api, f"{issue_path}/comments", issue["comments"], writer, "comments")
    posts = [common.post_of(comment, "issuecomment-") for comment in comments]
    if is_pull:
        posts += _reviews(api, pull_path, issue, writer)
        posts.sort(key=lambda post: post.time)  # a reply on a line stays with what it answers
    for post in [first, *posts]:
        writer.post(post.line, post.body, post.anchor)
    return writer.source(page, issue["user"]["login"].text, iso_date(first.time))
