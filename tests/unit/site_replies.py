"""Invented replies in the shape of each site's API, and a stand-in for Api that gives them."""

import json
import re
from base64 import encodebytes
from importlib import import_module

from fetchlib.base import urls
from fetchlib.base.records import Form, Source
from fetchlib.errors import HttpError
from fetchlib.sites import SITES
from fetchlib.sites.api import Api

REPO = "https://api.github.com/repos/acme/quill"
STACK = "https://api.stackexchange.com/2.3"
BY_VOTES = "site=unix&filter=withbody&sort=votes&order=desc&pagesize=100"
COMMENTS = f"{STACK}/posts/11;12;13/comments?{BY_VOTES}"
MARCH_1, MARCH_2 = 1772355600, 1772442000


def by(login, day, body, **more):
    time = f"2026-03-0{day}T09:00:00Z"
    return {"id": day, "user": {"login": login}, "created_at": time, "body": body, **more}


def readme(path, text):
    return {"path": path, "encoding": "base64", "content": encodebytes(text.encode()).decode()}


def answer(key, name, score, **more):
    owner, body = {"display_name": name}, f"<p>Answer {key}.</p>"
    return {"answer_id": key, "owner": owner, "score": score, "body": body, **more}


def remark(key, post, name, score, body):
    facts = {"owner": {"display_name": name}, "creation_date": MARCH_1 + key}
    return {"comment_id": key, "post_id": post, "score": score, "body": body, **facts}


def comment(key, author, text, *children):
    facts = {"type": "comment", "created_at_i": MARCH_1 + key, "points": None}
    return {"id": key, "author": author, "text": text, "children": list(children), **facts}


def forum_post(number, name, **more):
    facts = {"created_at": "2026-03-01T09:00:00.000Z", "cooked": f"<p>Post {number}.</p>"}
    return {"id": 80 + number, "post_number": number, "username": name, **facts, **more}


# fmt: off
FILES = [
    {"filename": "a.py", "status": "modified", "additions": 1, "deletions": 1, "patch": "@@ -1 +1 @@\n-x = 1\n+x = 2"},
    {"filename": "b.png", "previous_filename": "c.png", "status": "renamed"},
]
RELEASE = {"tag_name": "v2", "name": None, "body": "# Fixes\n- Retries stop.", "published_at": "2026-03-02T00:00:00Z", "prerelease": True,
           "author": {"login": "ann"}, "assets": [{"browser_download_url": "https://github.com/acme/quill/releases/download/v2/q.zip"}]}
REPLIES = {
    REPO: {"full_name": "acme/quill", "description": "A job queue", "topics": ["jobs", "queue"], "language": "Python", "archived": True,
           "license": {"name": "MIT License"}, "stargazers_count": 0, "pushed_at": "2026-03-02T00:00:00Z", "default_branch": "trunk"},
    f"{REPO}/readme": readme("README.md", "Quill\n=====\n<!-- badge -->\nSee [the guide](docs/guide.md) and [usage](#usage). 큐"),
    f"{REPO}/contents/docs?ref=v2": [{"name": "README.md", "type": "file", "size": 1200}, {"name": "api", "type": "dir", "size": 0}],
    f"{REPO}/contents/docs/README.md?ref=v2": readme("docs/README.md", "Read [this](a.md), then [that](/b.md)."),
    f"{REPO}/issues/7": by("ann", 1, "<!-- Describe it -->\r\n## Steps\r\nRun it.", title="Retry never stops", state="closed", state_reason="not_planned",
                           closed_at="2026-03-02T10:00:00Z", labels=[{"name": "bug"}], comments=1, html_url="https://github.com/acme/quill/issues/7"),
    f"{REPO}/issues/7/comments?per_page=100": [by("bob", 2, "Fixed in 2.1.", author_association="OWNER", reactions={"+1": 5, "-1": 1})],
    f"{REPO}/issues/8": by("ann", 1, None, title="Stop retries", pull_request={"url": ""}),
    f"{REPO}/pulls/8": by("ann", 1, None, title="Stop retries", state="closed", merged=True, merged_at="2026-03-06T00:00:00Z", comments=1, review_comments=2,
                          base={"ref": "trunk"}, head={"label": "ann:stop"}, additions=1, deletions=1, changed_files=2, html_url="https://github.com/acme/quill/pull/8"),
    f"{REPO}/issues/8/comments?per_page=100": [by("cy", 3, "Thanks.")],
    f"{REPO}/pulls/8/reviews?per_page=100": [
        {"id": 50, "user": {"login": "bob"}, "state": "COMMENTED", "body": "", "submitted_at": "2026-03-02T09:00:00Z"},
        {"id": 51, "user": {"login": "bob"}, "state": "APPROVED", "body": "", "submitted_at": "2026-03-05T09:00:00Z"}],
    f"{REPO}/pulls/8/comments?per_page=100": [
        by("bob", 2, "Why 2?", path="a.py", line=None, original_line=1, diff_hunk="@@ -1 +1 @@\n+x = 2"),
        by("ann", 4, "Measured.", path="a.py", line=1, in_reply_to_id=2)],
    f"{REPO}/pulls/8/files?per_page=100": FILES,
    f"{REPO}/commits/abc123": {"sha": "abc1234", "author": None, "files": FILES, "stats": {"additions": 1, "deletions": 1},
        "commit": {"message": "Stop retries\n\nThey ran for ever.", "author": {"name": "Ann", "email": "ann@example.org", "date": "2026-03-01T09:00:00Z"}}},
    f"{REPO}/releases?per_page=10&page=1": [RELEASE, {"tag_name": "v1", "name": "First", "body": None}],
    f"{REPO}/releases/latest": RELEASE,
    f"{REPO}/releases/tags/v2": RELEASE,
    "https://api.github.com/gists/abc123": {"description": "", "owner": {"login": "ann"}, "comments": 1, "files": {
        "a.py": {"language": "Python", "content": "# one\nx = 1", "truncated": True, "raw_url": "https://gist.githubusercontent.com/a.py"},
        "b.md": {"language": "Markdown", "content": "# Notes"}}},
    "https://api.github.com/gists/abc123/comments?per_page=100": [by("bob", 2, "Neat.")],
    f"{STACK}/answers/13?site=unix": {"items": [{"question_id": 11}]},
    f"{STACK}/questions/11?site=unix&filter=withbody": {"items": [{"title": "Is &quot;retry&quot; safe?", "tags": ["cron"], "score": 0, "answer_count": 2,
        "body": "<h1>Setup</h1><pre><code>a &lt; b\n</code></pre>", "accepted_answer_id": 12, "creation_date": MARCH_1, "owner": {"display_name": "Ren&#233;"}}], "quota_remaining": 9},
    f"{STACK}/questions/11/answers?site=unix&filter=withbody&sort=votes&order=desc&pagesize=100": {"has_more": False, "items": [
        answer(13, "cy · accepted", 40), answer(12, "bob", -1, is_accepted=True, creation_date=MARCH_1, last_edit_date=MARCH_2)]},
    COMMENTS: {"has_more": False, "items": [
        remark(3, 12, "eve", 31, "Not since <code>v2</code>."), remark(2, 12, "di", 2, "Works."), remark(4, 11, "fay", 1, "Which shell?"), remark(5, 13, "gus", 0, "Thanks!")]},
    "https://hn.algolia.com/api/v1/items/100": {"id": 100, "type": "story", "author": "ann", "title": "Quill 2", "url": "https://example.org/", "text": None,
        "points": 42, "created_at_i": MARCH_1, "children": [
            comment(101, "bob", "It&#x27;s fast.<p>Very.", comment(103, None, None, comment(104, "di", "No."))), comment(102, "cy", "Top."), comment(105, None, None)]},
    "https://hacker-news.firebaseio.com/v0/item/100.json": {"kids": [102, 101], "descendants": 3},
    "https://forum.example/help/t/57.json": {"title": "Retry never stops", "closed": True, "tags": [{"name": "bug"}, "old"], "posts_count": 3,
        "accepted_answer": {"post_number": 3}, "post_stream": {"stream": [81, 82, 83], "posts": [forum_post(1, "ann")]}},
    "https://forum.example/help/t/57/posts.json?post_ids%5B%5D=82&post_ids%5B%5D=83": {"post_stream": {"posts": [
        forum_post(2, "bob"), forum_post(3, "cy", reply_to_post_number=1, staff=True, actions_summary=[{"id": 2, "count": 7}])]}},
    "https://export.arxiv.org/api/query?id_list=2603.01234": """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">
        <title>Query</title><entry><id>http://arxiv.org/abs/2603.01234v2</id><title>On\n  Queues</title><summary>We study\nqueues.</summary>
        <published>2026-03-01T09:00:00Z</published><updated>2026-03-02T09:00:00Z</updated><author><name>A. Author</name></author>
        <category term="cs.DC"/><arxiv:comment>9 pages</arxiv:comment></entry></feed>""",
    "https://arxiv.org/html/astro-ph/0601001v2": "<h1>On Stars</h1>",
    "https://docs.google.com/document/d/1Ab/export?format=md": f"# Plan\n\n![][image1]\n\n[image1]: <data:image/png;base64,{'A' * 200}>",
    "https://docs.google.com/spreadsheets/d/1Ab/export?format=csv&gid=7": 'name,retries\r\n"a|b\nc",3\r\n,\r\n',
}
# fmt: on

PAGES = {
    "repository": "https://github.com/acme/quill",
    "folder": "https://github.com/acme/quill/tree/v2/docs",
    "issue": "https://github.com/acme/quill/issues/7",
    "pull": "https://github.com/acme/quill/pull/8",
    "pull as issue": "https://github.com/acme/quill/issues/8",
    "files": "https://github.com/acme/quill/pull/8/files",
    "changes": "https://github.com/acme/quill/pull/8/changes",
    "commit of a pull": "https://github.com/acme/quill/pull/8/changes/abc123",
    "commit": "https://github.com/acme/quill/commit/abc123",
    "releases": "https://github.com/acme/quill/releases",
    "latest": "https://github.com/acme/quill/releases/latest",
    "tag": "https://github.com/acme/quill/releases/tag/v2",
    "gist": "https://gist.github.com/ann/abc123",
    "question": "https://unix.stackexchange.com/questions/11/is-retry-safe",
    "answer": "https://unix.stackexchange.com/a/13/999",
    "story": "https://news.ycombinator.com/item?id=100",
    "topic": "https://forum.example/help/t/retry/57",
    "abstract": "https://arxiv.org/abs/2603.01234",
    "paper": "https://arxiv.org/pdf/astro-ph/0601001v2.pdf",
    "doc": "https://docs.google.com/document/d/1Ab/edit?usp=sharing",
    "sheet": "https://docs.google.com/spreadsheets/d/1Ab/edit#gid=7",
}


class FakeApi(Api):
    """A reply may be a pair of a body and its headers. An unknown address is a 404."""

    def __init__(self, replies=REPLIES):
        self.replies, self.asked, self.pauses = replies, [], []
        self.settings, self.headers = self, {}

    def header_value(self, name):
        return ""

    def wait_turn(self, service, interval):
        pass

    def pause(self, address, seconds, cause, headers=()):
        self.pauses.append(seconds)

    def text(self, address, accept="", headers=()):
        self.asked.append(address)
        if address not in self.replies:
            raise HttpError(404, {}, "HTTP 404", "")
        reply = self.replies[address]
        body, self.headers = reply if isinstance(reply, tuple) else (reply, {})
        return body if isinstance(body, str) else json.dumps(body)

    def page(self, address, accept="", headers=()):
        return Source(Form.HTML, self.text(address), address)


def site_of(address):
    url = urls.parse(address)
    for site in SITES:
        is_host = url.host == "forum.example" if site.generator else site.serves(url.authority)
        if is_host and re.match(site.target, url.target):
            return site.module
    return None


def read(address, api):
    return import_module(f"fetchlib.sites.{site_of(address)}").fetch(urls.parse(address), api)
