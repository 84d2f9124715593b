"""From the model's chances to the blocks that are printed.

The model finds where the content lies (extent.py). Inside that extent everything stays, unless
there is evidence against it (furniture.py). Each block ends with a Reason, and one that was
dropped on a guess is counted in a line such as "[left out: 6 links]" (extract/marks.py).
"""

from __future__ import annotations

from fetchlib.extract.rules import beside, copies, footnotes, furniture, labels
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Genre, extent_of, genre_of
from fetchlib.extract.rules.images import illustrations
from fetchlib.extract.rules.reasons import Reason
from fetchlib.extract.rules.story import drop_comments
from fetchlib.markup.blocks.block import IMAGE, Block

# In order: the extent, then what belongs to it from outside, then what follows from those.
RULES = (
    furniture.keep_all_but_furniture,
    furniture.drop_pagers,
    beside.keep_panels,
    beside.keep_identifier,
    beside.keep_price,
    beside.keep_attachments,
    footnotes.keep_footnotes,
    furniture.mark_gaps,
    furniture.keep_short_guesses,
    copies.drop_copies,
    labels.settle_tab_labels,
    labels.settle_headings,
)


def settle(choice: Choice, is_thread: bool) -> None:
    """Amend the model's choice by each rule in turn."""
    genre = Genre.THREAD if is_thread else genre_of(choice)
    if not is_thread:
        drop_comments(choice, genre)
    if genre in (Genre.DOCUMENT, Genre.OTHER):  # the model knows their bounds less well
        choice.widen()
    likeliest = choice.kept_indexes()
    extent = extent_of(choice, genre)
    for rule in RULES:
        rule(choice, extent)
    if not any(choice.kept):
        choice.keep(likeliest, Reason.LIKELY)


def reasons_by_block(choice: Choice) -> dict[Block, Reason]:
    """Return the reason for every visible block in order, even those that the model never saw."""
    judged = dict(zip(choice.layout.blocks, choice.reasons))
    judged.update(dict.fromkeys(illustrations(choice.relations, choice.kept), Reason.ILLUSTRATION))
    reasons = {}
    of_menu = Reason.MENU  # the later links of a long menu share the fate of the link before them
    for block in choice.layout.all_blocks:
        if block.kind == IMAGE:
            reasons[block] = judged.get(block, Reason.DECORATION)
        elif block in judged:
            reasons[block] = reason = judged[block]
            is_link = block.runs and block.runs[0].link
            of_menu = reason if is_link or not reason.is_printed else Reason.MENU
        else:
            reasons[block] = of_menu
    return reasons
