"""Put a line such as "[left out: 6 links]" wherever blocks were dropped on a guess."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from fetchlib.extract.groups import SENTENCE, text_size
from fetchlib.extract.relations import MOSTLY_LINKS, link_share
from fetchlib.markup.blocks.block import CODE, TABLE, Block, left_out


def _kind(block: Block) -> str:
    if block.kind == CODE:
        return "code block"
    if block.kind == TABLE:
        return "table"
    if link_share(block) > MOSTLY_LINKS:
        return "link"
    return "paragraph" if text_size(block.text) > SENTENCE else "line"


def _counted(blocks: list[Block]) -> str:
    """Return such as "6 links, 1 paragraph"."""
    counts = Counter(map(_kind, blocks)).most_common()
    return ", ".join(f"{count:,} {kind}{'s' if count > 1 else ''}" for kind, count in counts)


def with_marks(visible: list[Block], shown: list[Block], guessed: set[Block]) -> list[Block]:
    """Return `shown`, with one mark in each gap that holds any of the `guessed` blocks."""
    if not guessed:
        return shown
    result: list[Block] = []
    for is_shown, run in groupby(visible, set(shown).__contains__):
        if is_shown:
            result += run
        elif dropped := [block for block in run if block in guessed]:
            result.append(left_out(_counted(dropped), dropped[0]))
    return result
