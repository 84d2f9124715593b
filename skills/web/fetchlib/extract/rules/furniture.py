"""Inside the extent, keep everything that is not shown to be furniture.

A *box* is a group with no likely block in it. Boxes are examined from the outside in, and the
first test of EVIDENCE that holds drops the whole box. What no test speaks against stays.

    <div class=share><a>Mail</a> <a>Print</a></div>     a control: dropped in silence
    <div class=related><p>Also new: ...</p></div>       a guess: it leaves a mark
    <div class=meta>Added in: v4.0.0</div>              no evidence: printed
"""

from __future__ import annotations

import re

from fetchlib.base.typed import NamedTuple
from fetchlib.extract.address import host_of
from fetchlib.extract.groups import Group, first_target, is_sentence
from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import REGIONS, SUSPECT
from fetchlib.extract.rules.boxes import Boxes
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Extent, Genre
from fetchlib.extract.rules.reasons import Reason


class Limits(NamedTuple):
    """The chance below which a box of each sort is dropped on a guess. At 0, none is."""

    named: float  # its class or tag names furniture
    links: float
    caption: float
    head: float  # any other box, between the title and the text
    between: float
    tail: float
    short_gap: int  # text size up to which a guess is taken back


# Each is as low as the corpus's word F1 allows. News has the most clutter that reads like text.
LIMITS = {
    #                      named links caption head  between tail short_gap
    Genre.DOCUMENT: Limits(0.1,  0,    0,      0,    0,      0,   50),
    Genre.OTHER:    Limits(0.2,  0.08, 0,      0,    0.03,   0.1, 50),
    Genre.ARTICLE:  Limits(0.3,  0.15, 0,      0.03, 0.05,   0.2, 20),
    Genre.THREAD:   Limits(0.3,  0.2,  0,      0,    0.15,   0.3, 0),
    Genre.NEWS:     Limits(0.5,  0.35, 0.3,    0.2,  0.25,   0.4, 0),
}  # fmt: skip
_GUESSES = (Reason.NAMED, Reason.TEASERS, Reason.UNLIKELY, Reason.GAP)
_LONGER_FOR_A_VALUE = 4  # times `short_gap`
# The names of warnings and subtitles, which are short, boxed and never furniture.
_NOTICE_NAMES = frozenset(
    "admonition callout warning caution danger important note deprecated deprecation correction "
    "lead lede standfirst dek deck subtitle subhead subheadline subheading".split()
)
_STATES = frozenset({"disabled", "aria-expanded", "aria-controls"})  # attributes of a button
_COUNTER = r"(?!Page)[^\W\d]{2,12} [\d,.]+k?"  # such as "Star 668", which states a figure
_SHORTEST_TEASER = 12  # text size; a shorter link is a version, a name or the like
_NEIGHBOURS = ("next", "prev", "previous", "up")  # values of rel
_NEIGHBOUR_KEYS = ("n", "p", "u")  # values of accesskey
_TABLE_PARTS = frozenset({"<td", "<th", "<tr", "<tbody"})
_LONGEST_PAGER = 300  # text size


def _is_menu(boxes: Boxes, box: Group, limits: Limits) -> bool:
    if boxes.is_table_of_contents(box):
        return True
    if boxes.extent.genre.is_story and box.end <= boxes.extent.title and boxes.is_links(box):
        return True  # the article's categories
    if not boxes.regions(box) & REGIONS["nav"] or boxes.is_part(box):
        return False
    if all(re.fullmatch(_COUNTER, boxes.layout.blocks[index].text) for index in box.span()):
        return False
    if "<nav" in box.names:
        return boxes.is_links(box) or not boxes.says_something(box)
    # Where the class alone says so, links among the text may as well be a list of chapters.
    is_among_text = box.start > boxes.extent.title and box.start < boxes.extent.text.stop
    return boxes.is_links(box) and not is_among_text and not boxes.lists_chapters(box)


def _only_acts(boxes: Boxes, button: Group) -> bool:
    """A button may also state a size, say "Sold out", or be the question over a folded answer."""
    if any(not _STATES.isdisjoint(element.attrs) for element in button.elements):
        return False
    return boxes.layout.words[button.start].isdisjoint("0?")


def _is_control(boxes: Boxes, box: Group, limits: Limits) -> bool:
    if boxes.says_something(box) or not boxes.is_simple(box) or boxes.is_part(box):
        return False
    if "<button" in box.names:
        return _only_acts(boxes, box)
    return bool(boxes.regions(box) & REGIONS["promotion"]) and boxes.chance(box) < limits.named


def _is_named(boxes: Boxes, box: Group, limits: Limits) -> bool:
    if boxes.chance(box) >= limits.named:
        return False
    regions = boxes.regions(box)
    if boxes.extent.genre is Genre.THREAD:
        regions &= ~REGIONS["comments"]
    if boxes.extent.genre is Genre.OTHER and boxes.says_something(box):
        regions &= ~REGIONS["form"]  # a shop may put the whole product in its order form
    if boxes.extent.genre is not Genre.DOCUMENT:
        return bool(regions & SUSPECT)
    # A section's id, such as "cookie-objects", names a region too, so a manual needs more signs.
    if boxes.lists_chapters(box) or boxes.is_part(box):
        return False
    if "<form" not in box.names:
        regions &= ~REGIONS["form"]  # a button may be the title of a folded entry
    if box.start in boxes.extent.text:
        return bool(regions & SUSPECT) and len(box.span()) > 1 and not boxes.says_something(box)
    is_own_footer = boxes.choice.usual_regions & REGIONS["article"] and boxes.says_something(box)
    return bool(regions & SUSPECT or (regions & REGIONS["footer"] and not is_own_footer))


def _is_teasers(boxes: Boxes, box: Group, limits: Limits) -> bool:
    if boxes.chance(box) >= limits.links or not boxes.is_links(box) or boxes.is_part(box):
        return False
    if not (boxes.is_line_of_text(box) or boxes.opens_section(box)):
        return True
    block = boxes.layout.blocks[box.start]
    if len(block.runs) > 1 and is_sentence(block.text):
        return False  # a wiki's sentence may be nearly all links
    target = first_target(block)
    stays_on_site = bool(target) and host_of(target) in ("", host_of(boxes.layout.url))
    return stays_on_site and boxes.layout.size(box) >= _SHORTEST_TEASER


def _is_unlikely(boxes: Boxes, box: Group, limits: Limits) -> bool:
    text = boxes.extent.text
    if boxes.regions(box) & REGIONS["caption"] or "<figure" in box.names:
        limit = limits.caption
    elif boxes.is_line_of_text(box):
        return False
    elif box.start in text:
        limit = limits.between
    else:
        limit = limits.head if box.start < text.start else limits.tail
    if boxes.chance(box) >= limit or not _NOTICE_NAMES.isdisjoint(box.names):
        return False
    is_offer = boxes.extent.genre is Genre.OTHER and boxes.has_price(box)
    return not (is_offer or boxes.is_part(box) or boxes.opens_section(box))


EVIDENCE = (
    (_is_menu, Reason.MENU),
    (_is_control, Reason.CONTROL),
    (_is_named, Reason.NAMED),
    (_is_teasers, Reason.TEASERS),
    (_is_unlikely, Reason.UNLIKELY),
)


def keep_all_but_furniture(choice: Choice, extent: Extent) -> None:
    boxes, limits = Boxes(choice, extent), LIMITS[extent.genre]
    dropped: set[Group] = set()
    for box in boxes.in_extent():
        if box.parent in dropped:
            dropped.add(box)
        elif reason := next((why for holds, why in EVIDENCE if holds(boxes, box, limits)), None):
            choice.drop(box.span(), reason)
            dropped.add(box)
    untouched = [index for index in extent.span if choice.reasons[index] is Reason.OUTSIDE]
    choice.keep(untouched, Reason.INSIDE)


def mark_gaps(choice: Choice, extent: Extent) -> None:
    """A likely block may lie outside the extent. What lies between the two is a guess too."""
    kept = choice.kept_indexes() or [0]
    for index in range(kept[0], kept[-1]):
        if choice.reasons[index] is Reason.OUTSIDE:
            is_menu = choice.odd_regions[index] & REGIONS["nav"] and choice.is_link(index)
            choice.drop([index], Reason.MENU if is_menu else Reason.GAP)


def keep_short_guesses(choice: Choice, extent: Extent) -> None:
    """Print a gap that is hardly longer than its mark, or that has a label's value or a price."""
    blocks, sizes = choice.layout.blocks, choice.layout.sizes
    kept = choice.kept_indexes()
    for above, below in zip([-1, *kept], [*kept, len(blocks)]):
        if below == above + 1:
            continue
        gap = range(above + 1, below)
        guessed = [index for index in gap if choice.reasons[index] in _GUESSES]
        size, longest = sum(sizes[index] for index in guessed), LIMITS[extent.genre].short_gap
        if size > longest * _LONGER_FOR_A_VALUE:
            continue
        has_label = choice.layout.follows_label(gap.start)
        if has_label and "<button" in choice.layout.leaves[gap.start].names:
            guessed.append(gap.start)  # such as a command that a click copies
        is_offer = not extent.genre.is_story and any(has_price(blocks[i].text) for i in guessed)
        if size <= longest or has_label or is_offer:
            choice.keep(guessed, Reason.SHORT)


def drop_pagers(choice: Choice, extent: Extent) -> None:
    """Drop the lines and small tables that lead to a manual's next and previous section."""
    layout = choice.layout
    if extent.genre is not Genre.DOCUMENT:
        return
    for link in layout.tree.by_tag["a"]:
        if link.attrs.get("rel") in _NEIGHBOURS or link.attrs.get("accesskey") in _NEIGHBOUR_KEYS:
            group = layout.group_of(link)
            while group.index and _TABLE_PARTS & group.names and "<table" not in group.names:
                group = group.parent
            has_heading = extent.title in group.span() and layout.blocks[extent.title].level
            if layout.size(group) < min(_LONGEST_PAGER, layout.total) and not has_heading:
                choice.drop(group.span(), Reason.MENU)
