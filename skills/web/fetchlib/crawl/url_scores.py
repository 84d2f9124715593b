"""What a URL says of its page, whatever the question."""

from __future__ import annotations

import re

from fetchlib.base.urls import Url
from fetchlib.crawl.scope import Scope
from fetchlib.find.relevance import COPY

_CONTENTS_NAME = r"""(?x)
    (?: toc | contents? | table[-_]?of[-_]?contents | site[-_]?map | summary | all | a-z | archives?
      | (?:doc|page)s?[-_]?list                                        # doclist
      | (?:gen|book|doc|the|00)[-_]?index (?:[-_]all)? | index[-_]all  # genindex-all
      | (?:keyword|concept|function|variable|command|option|general)[-_]index
    ) (?:\.\w+|/)?
"""
_CONTENTS_LABELS = frozenset(
    "frame,index,contents,table of contents,site map,sitemap,all pages,a-z,a to z,keyword index,"
    "general index,documentation,docs,inhalt,inhaltsverzeichnis,sommaire,table des matières,"
    "índice,indice,содержание,оглавление,목차,색인,사이트맵,目次,索引,目录,目錄,サイトマップ".split(
        ","
    )
)
_LONGEST_LABEL = 20  # characters
_CONTENTS_BONUS = 1.5  # added to the score of the first such page
_CONTENTS_DECAY = 0.5  # each further one gets this share of the last one's bonus

# These mention everything and explain little.
_HISTORY = r"change-?log|changes|rel(?:ease)?[-_]?(?:notes|log)|releases?[-_/]|whats-?new|/news\."
_NO_TEXT = r"/(?:search|log-?in|sign-?in|sign-?up|register|cart)(?:\.\w+|/)?$|/tags?/"
_LANGUAGE = r"(?:ar|cs|de|el|en|es|fa|fr|he|it|ja|ko|nl|pl|pt|ru|sv|tr|uk|vi|zh)(?:[-_][a-z]{2,4})?"
_EDITION = rf"{_LANGUAGE}|v?\d{{1,2}}(?:\.(?:\d+|x))+|v\d+|dev|nightly"
_PAGE_ENDINGS = ("", "html", "htm", "xhtml", "shtml", "php", "asp", "aspx", "jsp", "md", "mdx")
# Factors on the score of such pages.
_SIDE_PAGE = 0.5
_COPIED_PAGE = 0.1
_OTHER_EDITION = 0.4
_FILE = 0.6
_WITH_QUERY = 0.8

# The score of a page that no word of the question leads to.
_LEAST_START = 0.1
_FOLDER_PAGE = 0.04  # more for a folder's own page
_NEAR_START = 0.1  # more for a page below the first one
_PER_LEVEL = 0.2  # the divisor grows by this for each folder down


def is_contents(url: Url, label: str) -> bool:
    """Whether it is a table of contents or an index, by its name or by a link's text."""
    if label:
        return len(label) <= _LONGEST_LABEL and label.casefold() in _CONTENTS_LABELS
    name = url.path.rstrip("/").rpartition("/")[2].lower()
    return re.fullmatch(_CONTENTS_NAME, name) is not None


def contents_bonus(taken: int) -> float:
    """Return the bonus of a table of contents, after `taken` others. The first tell most."""
    return _CONTENTS_BONUS * _CONTENTS_DECAY**taken


def _is_other_edition(path: str, start: str) -> bool:
    """Tell whether the path is in another language or version than the first page."""
    folders = set(path.split("/")[:-1]) - set(start.split("/")) - {"en"}
    return any(re.fullmatch(_EDITION, folder) for folder in folders)


def worth(url: Url, scope: Scope, is_asked_for: bool) -> float:
    """Return a factor on the page's score. `is_asked_for`: the URL has a word of the question."""
    path = url.path[len(scope.folder) - 1 :].lower()
    factor = 1.0
    if re.search(COPY, path):
        factor *= _COPIED_PAGE
    if not is_asked_for and (re.search(_HISTORY, path) or re.search(_NO_TEXT, path)):
        factor *= _SIDE_PAGE
    if _is_other_edition(path, scope.start.path.lower()):
        factor *= _OTHER_EDITION
    if url.ending not in _PAGE_ENDINGS:
        factor *= _FILE
    if url.query:
        factor *= _WITH_QUERY
    return factor


def head_start(url: Url, scope: Scope) -> float:
    """Return the score of a page without clues. Those near the top lead to most others."""
    path = url.path[len(scope.folder) :].removesuffix("index.html")
    start = _LEAST_START
    if path.endswith("/"):
        start += _FOLDER_PAGE
    own_branch = scope.start.path.removesuffix("index.html").rstrip("/") + "/"
    if own_branch != scope.folder and url.path.startswith(own_branch):
        start += _NEAR_START
    return start / (1 + _PER_LEVEL * path.rstrip("/").count("/"))
