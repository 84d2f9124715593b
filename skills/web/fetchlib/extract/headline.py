"""Find the block that is the page's own title, which is often not its first <h1>."""

from __future__ import annotations

from fetchlib.extract.groups import Layout

_SHORTEST, _LONGEST = 4, 300
_SITE_NAMES = frozenset({"logo", "brand", "branding", "sitename", "masthead"})
# What speaks for and against a block.
_FIRST_LEVEL, _ANY_LEVEL = 0.8, 0.3
_IN_STATED_TITLE, _ALL_OF_STATED_TITLE = 0.3, 1.2
_LINKED = -0.3
_MOST_FOR_SITE_NAME = 0.5


def _names_the_site(layout: Layout, index: int) -> bool:
    block = layout.blocks[index]
    if block.text == layout.metadata.tags.get("og:site_name"):
        return True
    if not _SITE_NAMES.isdisjoint(layout.leaves[index].names):
        return True
    link = next((link for _, _, link in block.runs if link), None)
    if not link:
        return False
    target = link.attrs.get("href", "")
    is_home = "//" in target and target.rstrip("/").count("/") == 2
    return is_home or target == "/"


def headline_index(layout: Layout, link_shares: list[float]) -> int:
    stated = [layout.metadata.window_title, layout.metadata.tags.get("og:title", "")]
    titles = [title[:_LONGEST].lower() for title in stated]
    joined, longest = "\n".join(titles), max(map(len, titles))
    best, best_merit = 0, 0.0
    for index, block in enumerate(layout.blocks):
        size = len(block.text)
        is_stated = _SHORTEST <= size <= longest and block.text.lower() in joined
        if not (is_stated or block.level):
            continue
        merit = _LINKED * link_shares[index]
        if block.level:
            merit += _ANY_LEVEL
        if block.level == 1:
            merit += _FIRST_LEVEL
        if is_stated:
            merit += _IN_STATED_TITLE + _ALL_OF_STATED_TITLE * size / longest
        if merit > best_merit and _names_the_site(layout, index):
            merit = min(merit, _MOST_FOR_SITE_NAME)
        if merit > best_merit:
            best, best_merit = index, merit
    return best
