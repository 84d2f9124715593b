"""Keep a price. It is a few characters among buttons, but what the reader came for."""

from __future__ import annotations

from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import ALL_LINKS, CHROME
from fetchlib.extract.rules.choice import Choice

_BLOCKS_ABOVE, _BLOCKS_BELOW, _BELOW_A_PRODUCT = 3, 30, 60  # from the title
_LONGEST_LINE, _LONGEST_NAMED_LINE = 40, 120
_NEIGHBOURS = 3  # an old price and the new one may be this many blocks apart


def _is_named_price(choice: Choice, index: int) -> bool:
    layout = choice.layout
    leaf = layout.leaves[index]
    return (
        "price" in leaf.names
        or "price" in layout.inline_names[index]
        or "price" in leaf.parent.names
    )


def _is_price_line(choice: Choice, index: int) -> bool:
    relations, text = choice.relations, choice.layout.blocks[index].text
    if "0" not in choice.layout.words[index] or relations.link_shares[index] > ALL_LINKS:
        return False
    if relations.regions[index] & ~relations.regions[relations.title] & CHROME:
        return False
    longest = _LONGEST_NAMED_LINE if _is_named_price(choice, index) else _LONGEST_LINE
    return len(text) < longest and has_price(text)


def keep_price(choice: Choice) -> None:
    relations = choice.relations
    if "product" not in relations.kinds and not relations.stated_kinds.isdisjoint(
        ("article", "thread")
    ):
        return
    is_product = "product" in relations.kinds
    reach = _BELOW_A_PRODUCT if is_product else _BLOCKS_BELOW
    below = range(relations.title + 1, min(relations.title + reach, len(choice.kept)))
    above = range(max(relations.title - _BLOCKS_ABOVE, 0), relations.title)
    # Above the title there may also be the total of the basket.
    near = [index for index in above if is_product or _is_named_price(choice, index)]
    lines = [index for index in (*near, *below) if _is_price_line(choice, index)]
    if lines:
        named = next((index for index in lines if _is_named_price(choice, index)), lines[0])
        first_below = next((index for index in lines if index in below), named)
        choice.keep([relations.title, first_below])
        choice.keep(index for index in lines if abs(index - named) <= _NEIGHBOURS)
