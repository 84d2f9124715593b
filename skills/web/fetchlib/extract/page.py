"""From HTML to everything that a reader could see in it."""

from __future__ import annotations

from urllib.parse import urljoin

from fetchlib.extract.groups import Layout
from fetchlib.markup import repair
from fetchlib.markup import tree as dom
from fetchlib.markup.flatten import flatten
from fetchlib.markup.metadata import Metadata
from fetchlib.markup.visibility import Visibility


class Reading:
    def __init__(self, html: str, url: str) -> None:
        self.tree = tree = dom.parse(html)
        self.metadata = Metadata(tree)
        repair.place_streamed_chunks(tree)
        repair.label_tab_panels(tree)
        visibility = Visibility(tree)
        self.blocks, boxes = flatten(tree, visibility)
        if visibility.reveal_page_wrapper(sum(len(block.text) for block in self.blocks)):
            self.blocks, boxes = flatten(tree, visibility)
        self.layout = Layout(tree, self.blocks, boxes, self.metadata, url)
        try:
            self.base = urljoin(
                url,
                next(
                    (base.get("href") for base in tree.by_tag["base"] if "href" in base.attrs), ""
                ),
            )
        except ValueError:
            self.base = url

    def release(self) -> None:
        self.tree.release()
        del self.layout.groups[0].parent  # the root is its own parent
