"""An image stays where it illustrates kept prose, not where it decorates a card or fills a gallery."""

from __future__ import annotations

from itertools import compress, groupby

from fetchlib.extract.groups import SENTENCE, SHORT_PAGE, text_size
from fetchlib.extract.relations import Kinship
from fetchlib.markup.blocks import IMAGE, Block

_USEFUL_ALT = range(12, 400)
_SMALLEST_GALLERY = 3


def _is_telling(image: Block, neighbours: list[Block]) -> bool:
    """Alt text that describes something, and is neither a file name nor a copy of the text beside it."""
    alt = image.text
    is_phrase = (" " in alt or not alt.isascii()) and not alt.lower().endswith(
        (".png", ".jpg", ".jpeg", ".webp", "logo", "icon")
    )
    return (
        is_phrase
        and text_size(alt) in _USEFUL_ALT
        and not any(b.text[:25] in alt or alt[:25] in b.text for b in neighbours)
    )


def _illustrates(image: Block, index: int, kin: Kinship, kept: list[bool]) -> bool:
    """`index` is that of the text block after the image."""
    layout = kin.layout
    home = layout.group_of(image.element)
    beside = [kept[i] for i in (index - 1, index) if home.start <= i < home.end]
    if image.element.tag == "iframe":
        return bool(beside) and (all(beside) or (index > 0 and kept[index - 1]))
    around = range(max(index - 2, 0), min(index + 2, len(kept)))
    if not beside or not all(beside) or not _is_telling(image, [layout.blocks[i] for i in around]):
        return False
    prose = [i for i in around if kept[i] and layout.sizes[i] > SENTENCE]
    parent = image.element.parent
    is_linked = any(
        element and element.tag == "a" for element in (parent, parent and parent.parent)
    )
    return layout.total < SHORT_PAGE or (
        len(prose) > 1 and not is_linked and kin.cards[prose[0]].images != 1
    )


def with_images(kin: Kinship, kept: list[bool]) -> list[Block]:
    """The kept text blocks, with such images among them."""
    result: list[Block] = []
    said: set[str] = set()
    index = 0
    for is_image, run in groupby(kin.layout.with_images, lambda block: block.kind == IMAGE):
        members = list(run)
        if not is_image:
            result += compress(members, kept[index : index + len(members)])
            index += len(members)
        elif len(members) < _SMALLEST_GALLERY:
            for image in members:
                is_new = image.text not in said or image.element.tag == "iframe"
                if is_new and _illustrates(image, index, kin, kept):
                    said.add(image.text)
                    result.append(image)
    return result
