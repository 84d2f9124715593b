"""Drop a second copy of a layout, such as the one for narrow screens.

Text that merely recurs stays: two functions may have the same options, and a ticket may get the
same change twice. So a repeat goes only in these two forms:

    A B C A B C          the copy follows the original at once, as in a carousel
    A B C x <div>A B C</div>     a whole box says nothing new, and its markup differs
"""

from __future__ import annotations

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Extent, Genre
from fetchlib.extract.rules.reasons import Reason
from fetchlib.markup.blocks.block import CODE, TABLE

_SMALLEST_LAYOUT = 300  # text size
_FEWEST_BLOCKS = 3  # in a layout


def _is_layout(choice: Choice, original: list[int], copy: list[int]) -> bool:
    """Cells or tables in a row may be equal, and so may a command's input and its output."""
    blocks, peers = choice.layout.blocks, choice.relations.peers
    first, second = blocks[original[0]], blocks[copy[0]]
    if len(copy) == 1 and first.level:
        return first.level == second.level
    if len(copy) == 1 and peers[original[0]] == peers[copy[0]]:
        return False
    prose = [index for index in copy if blocks[index].kind not in (CODE, TABLE)]
    return sum(choice.layout.sizes[index] for index in prose) > SENTENCE


def _drop_adjacent_copies(choice: Choice) -> None:
    indexes = choice.kept_indexes()
    texts = [choice.layout.blocks[index].text for index in indexes]
    last_place: dict[str, int] = {}
    place = 0
    while place < len(texts):
        period = place - last_place.get(texts[place], place)
        end = min(place + period, len(texts))
        stop = next((at for at in range(place, end) if texts[at] != texts[at - period]), end)
        copy = indexes[place:stop]
        is_whole = 0 < period == len(copy)
        if is_whole and _is_layout(choice, indexes[place - period : place], copy):
            choice.drop(copy, Reason.COPY)
        stop = max(stop, place + 1)  # what matched in part is not compared again
        last_place.update(zip(texts[place:stop], range(place, stop)))
        place = stop


def _drop_copied_boxes(choice: Choice) -> None:
    layout, relations = choice.layout, choice.relations
    first_roles: dict[str, int] = {}
    is_new = [False] * len(layout.blocks)
    is_copy = is_new.copy()
    for index in choice.kept_indexes():
        role = relations.peers[index]
        is_copy[index] = first_roles.setdefault(layout.blocks[index].text, role) != role
        is_new[index] = not is_copy[index]
    if sum(is_copy) < _FEWEST_BLOCKS:
        return
    new, copied = relations.running_total(is_new), relations.running_total(is_copy)
    end = 0
    for box in sorted(layout.groups, key=lambda group: (group.start, -group.end)):
        is_large = copied[box.end] - copied[box.start] > _SMALLEST_LAYOUT
        is_layout = is_large and box.end - box.start >= _FEWEST_BLOCKS
        if is_layout and box.start >= end and new[box.end] == new[box.start]:
            choice.drop(box.span(), Reason.REPEAT)
            end = box.end


def _drop_second_title(choice: Choice, extent: Extent) -> None:
    if extent.title < 0 or not choice.kept[extent.title]:
        return
    blocks = choice.layout.blocks
    for index in range(extent.span.start, extent.text.start + 1):
        is_copy = index != extent.title and blocks[index].text == blocks[extent.title].text
        if is_copy and choice.kept[index]:
            choice.drop([index], Reason.COPY)


def drop_copies(choice: Choice, extent: Extent) -> None:
    _drop_adjacent_copies(choice)
    if extent.genre is not Genre.DOCUMENT:  # a manual's summary repeats its entries on purpose
        _drop_second_title(choice, extent)
        _drop_copied_boxes(choice)
