"""Better ways to get some URLs.

A site's reader is a module with `fetch(url, api) -> Source`, and a row here. It opens no socket:
`api` asks through the guard. If it fails in any way, the page is fetched as any other.
"""

from __future__ import annotations

from fetchlib.base.typed import NamedTuple


class Site(NamedTuple):
    module: str
    via: str
    hosts: tuple[str, ...]  # one that starts with a dot stands for its subdomains
    target: str  # a pattern for the start of the path and query
    generator: str = ""  # if set, any host's page is fetched first, and must name this as its maker
    is_file: bool = False  # it only finds the file behind a page, so it serves --via direct too

    def serves(self, authority: str) -> bool:
        host = authority.removeprefix("www.")
        return host in self.hosts or host[host.find(".") :] in self.hosts


# Parts of the patterns below.
_END = r"/?(?:\?|$)"
_GITHUB = ("github.com",)
_NO_OWNER = (  # GitHub's own pages, whose paths look like OWNER/REPOSITORY
    "about|advisories|apps|collections|customer-stories|enterprise|features|login|marketplace|"
    "orgs|readme|resources|security|settings|solutions|sponsors|topics|trending|users"
)
_REPOSITORY = rf"/(?!(?:{_NO_OWNER})/)[\w-]+/[\w.-]+"
_COMMIT = r"/(?:commit|pull/\d+/(?:changes|commits))/[0-9a-fA-F]{4,64}"
_PAGING = r"\?page=\d{1,9}(?:&per_page=\d\d)?"
_RELEASES = rf"/releases(?:/?(?:{_PAGING})?$|/latest{_END}|/tag/[^?])"
_STACK_EXCHANGE = (
    *"stackoverflow.com superuser.com serverfault.com askubuntu.com mathoverflow.net".split(),
    *".stackoverflow.com .superuser.com .serverfault.com .askubuntu.com .mathoverflow.net".split(),
    *".stackexchange.com .meta.stackexchange.com .meta.stackoverflow.com stackapps.com".split(),
)
_PAPER = r"(?:\d{4}\.\d{4,5}|[a-zA-Z.-]+/\d{7})(?:v\d+)?(?:\.pdf)?"  # 2603.01234v2
_GOOGLE_FILE = r"/(?:document|spreadsheets)(?:/u/\d+)?/d/[\w-]{2,}(?:/edit|/view|/preview)?"

SITES = (
    Site("github.file", "direct", _GITHUB, _REPOSITORY + "/blob/[^?]", is_file=True),
    Site("github.repository", "github", _GITHUB, _REPOSITORY + _END),
    Site("github.folder", "github", _GITHUB, _REPOSITORY + "/tree/[^?/]"),
    Site("github.issue", "github", _GITHUB, rf"{_REPOSITORY}/(?:issues|pull)/\d+{_END}"),
    Site("github.changes", "github", _GITHUB, rf"{_REPOSITORY}/pull/\d+/(?:files|changes){_END}"),
    Site("github.changes", "github", _GITHUB, _REPOSITORY + _COMMIT + _END),
    Site("github.releases", "github", _GITHUB, _REPOSITORY + _RELEASES),
    Site("github.gist", "github", ("gist.github.com",), r"(?:/[\w-]+)?/[0-9a-f]{4,}" + _END),
    Site("stackexchange", "stackexchange", _STACK_EXCHANGE, r"/(?:questions|q|a)/\d+(?:[/?]|$)"),
    Site("hackernews", "hackernews", ("news.ycombinator.com",), r"/item\?(?:.*&)?id=\d+(?:&|$)"),
    Site("arxiv", "arxiv", ("arxiv.org",), f"/(?:abs|pdf)/{_PAPER}{_END}"),
    Site("google_docs", "google_docs", ("docs.google.com",), _GOOGLE_FILE + _END),
    Site("discourse", "discourse", (), rf"[^?]*/t/(?:[^/?]+/)?\d+(?:/\d+)?{_END}", "Discourse"),
)
