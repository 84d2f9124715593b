"""Tell from a page's HTML which program made the site, and where the site's root is."""

from __future__ import annotations

import re

from fetchlib.base.typed import NamedTuple

SPHINX = "Sphinx"
MKDOCS = "MkDocs"
ZENSICAL = "Zensical"
MDBOOK = "mdBook"
DOXYGEN = "Doxygen"
_PATH = r"""([^"'<>\s]{0,300}?)"""  # such as ../../
# The group is the way from the page to the root. The first match wins.
_SIGNS = (
    (SPHINX, rf"""data-(?:content|url)_root=["']{_PATH}["']"""),
    (SPHINX, rf"""src=["']{_PATH}_static/(?:documentation_options|doctools)\.js"""),
    (SPHINX, rf"""<link rel="search" title="[^"]{{0,50}}" href="{_PATH}search(?:\.html|/)\""""),
    (MKDOCS, rf"""id=["']?__config[^{{<]{{0,50}}\{{[^<]{{0,500}}?"base": ?"{_PATH}\""""),
    (MKDOCS, rf"""var base_url ?= ?["']{_PATH}["']"""),
    (MDBOOK, rf"""path_to_root ?= ?["']{_PATH}["']"""),
    (DOXYGEN, r"""content=["']Doxygen ()"""),
)


class Generator(NamedTuple):
    name: str = ""
    root: str = ""  # relative to the page
    index_name: str = ""  # of the search index, where the page gives it
    sitemap: str = ""  # relative to the page, where it links to one


def generator_of(html: str) -> Generator:
    for name, sign in _SIGNS:
        match = re.search(sign, html)
        if not match:
            continue
        root = (match[1].strip("#") or ".").removesuffix("/") + "/"
        if name == MKDOCS and re.search(r"""content=["']?zensical""", html):
            return Generator(ZENSICAL, root)
        hashed = re.search(r"searchindex-[0-9a-f]{8}\.js", html) if name == MDBOOK else None
        return Generator(name, root, hashed[0] if hashed else "")
    link = re.search(r"""<link\s[^<>]{0,300}?rel=["']?sitemap\b[^<>]{0,300}>""", html)
    sitemap = re.search(r"""href=["']?([^"'<>\s]+)""", link[0]) if link else None
    return Generator(sitemap=sitemap[1] if sitemap else "")
