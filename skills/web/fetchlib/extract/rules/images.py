"""An image stays where it illustrates kept prose, not on a card or in a gallery."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from fetchlib.extract.groups import SENTENCE, SHORT_PAGE, text_size
from fetchlib.extract.relations import Relations
from fetchlib.markup.blocks.block import IMAGE, Block

_USEFUL_ALT = range(12, 400)  # text sizes
_NO_DESCRIPTION = (".png", ".jpg", ".jpeg", ".webp", "logo", "icon")
_OPENING = 25  # characters that are compared
_COPIED_SHARE = 0.5
_NEIGHBOURS = 2  # blocks on either side
_SMALLEST_GALLERY = 3


def _repeats(alt: str, text: str) -> bool:
    """Whether the alt text copies the text. One word in common with a heading is not enough."""
    if alt[:_OPENING] in text:
        return True
    return text[:_OPENING] in alt and len(text) >= min(_OPENING, len(alt) * _COPIED_SHARE)


def _describes(alt: str, neighbours: list[Block]) -> bool:
    """Whether the alt text is a description, and neither a file name nor the text beside it."""
    is_one_word = alt.isascii() and " " not in alt
    if is_one_word or alt.lower().endswith(_NO_DESCRIPTION) or text_size(alt) not in _USEFUL_ALT:
        return False
    return not any(_repeats(alt, block.text) for block in neighbours)


def _is_linked(image: Block) -> bool:
    parent = image.element.parent or image.element
    return "a" in (parent.tag, (parent.parent or parent).tag)


def _illustrates(image: Block, index: int, relations: Relations, kept: list[bool]) -> bool:
    """`index` is that of the text block after the image."""
    layout = relations.layout
    home = layout.group_of(image.element).span()
    beside = [kept[other] for other in (index - 1, index) if other in home]
    if image.element.tag == "iframe":
        return bool(beside) and (all(beside) or (index > 0 and kept[index - 1]))
    if not beside or not all(beside):
        return False
    around = range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS, len(kept)))
    if not _describes(image.text, [layout.blocks[other] for other in around]):
        return False
    if layout.total < SHORT_PAGE:
        return True
    prose = [other for other in around if kept[other] and layout.sizes[other] > SENTENCE]
    return len(prose) > 1 and not _is_linked(image) and relations.cards[prose[0]].images != 1


def illustrations(relations: Relations, kept: list[bool]) -> Iterator[Block]:
    """Yield the images that stay, given which text blocks do."""
    said: set[str] = set()
    index = 0
    for is_image, run in groupby(relations.layout.with_images, lambda block: block.kind == IMAGE):
        members = list(run)
        if not is_image:
            index += len(members)
        elif len(members) < _SMALLEST_GALLERY:
            for image in members:
                is_new = image.text not in said or image.element.tag == "iframe"
                if is_new and _illustrates(image, index, relations, kept):
                    said.add(image.text)
                    yield image
