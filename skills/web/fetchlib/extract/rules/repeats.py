"""Pages carry the same text once for each screen width."""

from __future__ import annotations

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.rules.choice import Choice
from fetchlib.markup.blocks.block import HEADING, PARAGRAPH, Block


def _is_among_new_text(blocks: list[Block], index: int, seen: set[str]) -> bool:
    """A manual repeats a parameter's description; a second layout repeats its neighbours too."""
    if index + 1 == len(blocks):
        return False
    return blocks[index - 1].text not in seen or blocks[index + 1].text not in seen


def drop_repeats(choice: Choice) -> None:
    blocks, sizes = choice.layout.blocks, choice.layout.sizes
    seen: set[str] = set()
    last = ""
    for index in choice.kept_indexes():
        block = blocks[index]
        if block.kind == HEADING:
            choice.kept[index] = block.text != last
        elif block.kind == PARAGRAPH and sizes[index] > SENTENCE and block.text in seen:
            choice.kept[index] = _is_among_new_text(blocks, index, seen)
        last = block.text
        seen.add(block.text)
