"""What GitHub's readers share: its API, and its kind of Markdown."""

from __future__ import annotations

import re
from binascii import a2b_base64
from urllib.parse import quote, unquote

from fetchlib.base.dates import iso_date
from fetchlib.base.replies import Reply
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url, joined
from fetchlib.errors import UNAVAILABLE, Failure, HttpError
from fetchlib.markdown.inline import LINK
from fetchlib.markdown.nest import nested, without_embedded_data
from fetchlib.markdown.write import post_line
from fetchlib.sites.api import Api, Headers, needed_items, needed_text, wrong_shape
from fetchlib.sites.writer import UNKNOWN_AUTHOR, SiteWriter, figure

API = "https://api.github.com"
_MOST_PAGES = 3  # of 100 items, out of 60 requests an hour
_ROLES = ("OWNER", "MEMBER", "COLLABORATOR")
# A fenced block, an indented line, or a span between backticks.
_CODE = (
    r"^[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:\n[ \t]*(?P=fence)|\Z)"
    r"|^(?:    |\t)[^\n]*|`[^`\n]+`"
)
# An HTML comment. One that starts in the middle of a line ends with its paragraph.
_COMMENT = r"^ {0,3}<!--.*?(?:-->\n?|\Z)|<!--.*?(?:-->|(?=\n\n)|\Z)"
_CODE_COMMENT_OR_LINK = rf"(?ms){_CODE}|(?P<comment>{_COMMENT})|{LINK}"


class Comment(NamedTuple):
    time: str
    line: str
    body: str
    anchor: str


def own_headers(api: Api) -> Headers:
    version = ("X-GitHub-Api-Version", "2022-11-28")
    token = api.settings.header_value("WEB_GITHUB_TOKEN")
    return (version, ("Authorization", f"Bearer {token}")) if token else (version,)


def ask(api: Api, path: str) -> Reply:
    headers = own_headers(api)
    try:
        return api.json(API + path, "application/vnd.github+json", headers)
    except HttpError as error:
        if error.status == 401 and "Authorization" in dict(headers):
            raise Failure(UNAVAILABLE, "GitHub refused WEB_GITHUB_TOKEN") from None
        raise


def next_path(api: Api) -> str:
    """Return the last reply's next page. Only a path is kept, so the token stays with the API."""
    link = re.search(r'<([^<>]*)>; *rel="next"', api.headers.get("link", ""))
    if link and not link[1].startswith(API + "/"):
        raise wrong_shape()
    return link[1].removeprefix(API) if link else ""


def ask_list(api: Api, path: str, stated: Reply, writer: SiteWriter, what: str) -> list[Reply]:
    """`stated` is how many there should be. At 0 no request is spent."""
    if stated.number == 0:
        return []
    items: list[Reply] = []
    path += "?per_page=100"
    for _ in range(_MOST_PAGES):
        items += needed_items(ask(api, path))
        path = next_path(api)
        if not path:
            break
    writer.note_cut(what, len(items), stated.number, has_more=bool(path))
    return items


def split(url: Url) -> tuple[str, list[str]]:
    """Return `OWNER/REPOSITORY`, and the names after it."""
    owner, repository, *rest = url.path.strip("/").split("/")
    return f"{owner}/{repository.removesuffix('.git')}", rest


def at(branch: str) -> str:
    """Return the query that names a branch, given as a URL's path spells it."""
    return f"ref={quote(unquote(branch), safe='')}"


def page_of(reply: Reply) -> str:
    """Return the present address of a repository or issue, which may have moved."""
    address = reply["html_url"].text
    return address if re.fullmatch(r"https://github\.com/[\w./-]{1,300}", address) else ""


def as_shown(markdown: str, folder: str = "", root: str = "") -> str:
    """Remove the comments that GitHub hides. Given its `folder`, make a file's links absolute."""

    def absolute(target: str) -> str:
        if not folder or target.startswith(("#", "<")) or not target.strip():
            return target
        if target.startswith("/") and not target.startswith("//"):
            return root + target
        address, space, title = target.strip().partition(" ")
        return (joined(folder, address) or address) + space + title

    def shown(match: re.Match[str]) -> str:
        if match["comment"] and "-->" in match["comment"]:
            return ""
        if match["target"] is None:
            return match[0]
        opening = match.string[match.start() : match.start("text")]
        text = re.sub(_CODE_COMMENT_OR_LINK, shown, match["text"])  # it may hold an image
        return f"{opening}{text}]({absolute(match['target'])})"

    text = without_embedded_data(markdown.replace("\r\n", "\n"))
    return re.sub(_CODE_COMMENT_OR_LINK, shown, text)


def body_of(reply: Reply) -> str:
    """A description that was left empty is null."""
    if "body" in reply.fields and reply["body"].value is None:
        return ""
    return as_shown(needed_text(reply["body"]))


def post_of(reply: Reply, anchor: str, *more: str) -> Comment:
    time = reply["created_at"].text or reply["submitted_at"].text
    author = reply["user"]["login"].text or UNKNOWN_AUTHOR
    if reply["author_association"].text in _ROLES:
        more = (reply["author_association"].text.lower(), *more)
    up, down = reply["reactions"]["+1"].number or 0, reply["reactions"]["-1"].number or 0
    score = str(up - down) if up or down else ""
    line = post_line(author, iso_date(time), score, more=more)
    return Comment(time, line, body_of(reply), anchor + figure(reply["id"]))


def add_readme(writer: SiteWriter, api: Api, path: str, root: str) -> bool:
    """Return False if there is no README. `root` is the page of the repository's top folder."""
    try:
        readme = ask(api, path)
    except HttpError as error:
        if error.status == 404:
            return False
        raise
    if readme["encoding"].text != "base64":  # as for a file over 1 MB
        raise wrong_shape()
    try:
        text = a2b_base64(needed_text(readme["content"])).decode("utf-8-sig")
    except ValueError:
        raise wrong_shape() from None
    writer.add(nested(as_shown(text, f"{root}/{readme['path'].text}", root), 0))
    return True
