"""Signs that a page is only a part: a paywall, an unfilled table, or comments that it lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from fetchlib.base.typed import Any
from fetchlib.extract.page import Reading
from fetchlib.markup.blocks.block import TABLE, Block

_LONGEST_TEASER = 2500  # text size
_AFTER_THE_TEXT = 12  # blocks
_COUNT_KEYS = ("commentCount", "answerCount")
_COUNT_ATTRIBUTE = r"""comment(?<!\wcomment)s?-count=["']?(\d{1,7})"""  # a leading \b is slow
_UNFILLED_NOTE = "a table has headings but no rows; if a script adds them, --via browser shows them"
_LEAST_MISSING = 2  # deleted posts are often still counted


def _is_marked_unfree(page: Reading) -> bool:
    stated = [str(item.get("isAccessibleForFree")).lower() for item in page.metadata.items]
    return "false" in stated or page.metadata.tags.get("article:content_tier") == "locked"


def paywall_note(page: Reading, shown: list[Block], size: int) -> str:
    """The mark "unfree" counts only on a short text: a whole article may bear it too."""
    from fetchlib.text import walls

    if not shown or shown[-1] not in page.blocks:
        return ""
    end = page.blocks.index(shown[-1]) + 1
    near = shown[-_AFTER_THE_TEXT:] + page.blocks[end : end + _AFTER_THE_TEXT]
    if any(walls.is_paywall_notice(block.text) for block in near):
        return walls.PAYWALL_NOTE
    if size < _LONGEST_TEASER and _is_marked_unfree(page):
        return "this may be only a teaser: the page is marked as being for subscribers"
    return ""


def unfilled_table_note(page: Reading, shown: list[Block]) -> str:
    """A report may come as column headings alone, with a script that adds the rows."""
    printed: set[Block] = set()
    for table in page.tree.by_tag["table"]:
        parts = [part for part in table.child_elements() if part.end > part.start]
        if [part.tag for part in parts] != ["thead"] or not page.tree.by_tag["script"]:
            continue
        if not (table.get("id") or table.find("tbody")):
            continue  # a script would have no place to put them
        printed = printed or set(shown)
        head = page.blocks[table.start : table.start + 1]
        # A header that stays in view is a table of its own, above the one with the rows.
        is_above_rows = any(one.kind == TABLE for one in page.blocks[table.end : table.end + 1])
        if not printed.isdisjoint(head) and head[0].kind != TABLE and not is_above_rows:
            return _UNFILLED_NOTE
    return ""


def _counts_in(item: dict[str, Any]) -> Iterator[Any]:
    yield from (item[key] for key in _COUNT_KEYS if key in item)
    if re.search("(?:Comment|Reply)Action", str(item.get("interactionType"))[:200]):
        yield item.get("userInteractionCount")


def _declared_replies(page: Reading) -> int:
    stated = [count for item in page.metadata.items for count in _counts_in(item)][:1]
    for element in page.tree.with_attribute["itemprop"]:
        if element.attrs["itemprop"] == "answerCount":
            stated.append(element.get("content") or element.text())
            break
    if not stated and "-count=" in page.html:
        stated = re.findall(_COUNT_ATTRIBUTE, page.html)[:1]
    for count in stated:
        with suppress(ValueError):
            return int(str(count).strip()[:9])
    return 0


def replies_note(page: Reading, posts: int) -> str:
    declared, held = _declared_replies(page), max(posts - 1, 0)
    if declared - held < (_LEAST_MISSING if held else 1):
        return ""
    note = f"the thread declares {declared:,} {'reply' if declared == 1 else 'replies'}"
    if not posts:
        return f"{note}, and this text may not hold them all"
    return f"{note}, and this text holds {held:,}"
