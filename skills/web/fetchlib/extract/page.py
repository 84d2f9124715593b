"""From HTML to everything that a reader could see in it."""

from __future__ import annotations

from contextlib import suppress
from urllib.parse import urljoin

from fetchlib.extract.address import host_of, stated_url
from fetchlib.extract.groups import PageLayout
from fetchlib.extract.headline import title_of
from fetchlib.markup.blocks.flatten import flatten
from fetchlib.markup.data.metadata import Metadata
from fetchlib.markup.parse.tree import Tree, parse
from fetchlib.markup.repair import steps
from fetchlib.markup.repair.visibility import Visibility

_LONGEST_BASE = 2000  # characters; it is repeated in every link


def _base(tree: Tree, url: str) -> str:
    for element in tree.by_tag["base"]:
        if "href" in element.attrs and len(element.attrs["href"]) <= _LONGEST_BASE:
            with suppress(ValueError):
                base = urljoin(url, element.get("href").strip())
                if base.lower().startswith(("http://", "https://")):
                    return base
    return url


class Reading:
    """A parsed page: its tree, metadata, visible blocks and their layout."""

    def __init__(self, html: str, url: str) -> None:
        self.html = html
        self.url = url
        self.tree = tree = parse(html)
        self.base = _base(tree, url)
        self.metadata = Metadata(tree)
        self.stated_url = stated_url(html, tree, self.metadata)
        steps.place_streamed_chunks(tree)
        self.visibility = visibility = Visibility(tree)
        self.blocks, boxes = flatten(tree, visibility)
        visible_size = sum(len(block.text) for block in self.blocks)
        self.was_hidden = visibility.reveal_page_wrapper(visible_size)
        if self.was_hidden:
            self.blocks, boxes = flatten(tree, visibility)
        self.layout = PageLayout(tree, self.blocks, boxes, self.metadata, self.stated_url)
        self.title = title_of(self.layout, host_of(url))

    def release(self) -> None:
        self.tree.release()
        del self.layout.groups[0].parent  # the root is its own parent
