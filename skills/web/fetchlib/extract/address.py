"""Where a page says that it lives.

The same HTML must give the same text at any URL, so nothing that chooses the content looks at the
URL that was fetched. The address that a page states for itself is in its HTML, so that may count.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from fetchlib.markup.data.metadata import Metadata
from fetchlib.markup.parse.tokenizer import attributes, unescape_attribute
from fetchlib.markup.parse.tree import Tree

_HEAD = 200_000  # characters of HTML in which <link> tags are looked for
_LONGEST_URL = 500  # characters
_LINKS_SAMPLED = 200
_FEWEST_OWN_LINKS = 10  # fewer may as well be a list of references


def head_links(html: str, relation: str) -> Iterator[str]:
    """Yield the target of each <link> tag whose rel is `relation`."""
    for tag in re.findall(r"<link\s[^<>]{0,1200}>", html[:_HEAD]):
        if relation in tag:
            attrs = attributes(tag[len("<link") : -1])
            if attrs.get("rel") == relation:
                yield unescape_attribute(attrs.get("href", ""))


def host_of(url: str) -> str:
    """Return the host of an absolute URL, and an empty string for a relative one."""
    is_absolute = url.startswith(("http://", "https://", "//"))
    return url.split("/", 3)[2] if is_absolute else ""


def stated_url(html: str, tree: Tree, metadata: Metadata) -> str:
    """Return the page's canonical URL, or else a made-up one on the host of most of its links."""
    url = metadata.tags.get("og:url", "")
    if not host_of(url):
        url = next(head_links(html, "canonical"), "")
    if host_of(url):
        return url[:_LONGEST_URL]
    links = tree.by_tag["a"][:_LINKS_SAMPLED]
    hosts = Counter(host_of(link.attrs.get("href", "")[:_LONGEST_URL]) for link in links)
    for host, count in hosts.most_common(1):
        if host and count >= _FEWEST_OWN_LINKS:
            return f"http://{host}/page"
    return "http://site.invalid/page"
