"""Why a block is printed or is not. `scripts/explain.py` shows the reason for each block."""

from __future__ import annotations

from enum import Enum


class Fate(Enum):
    PRINTED = "printed"
    MARKED = "marked"  # dropped on a guess, so a line such as "[left out: 6 links]" says so
    FURNITURE = "furniture"  # dropped in silence, by a rule that the manual states
    OUTSIDE = "outside"  # not in the extent; a note names it where it may matter


class Reason(Enum):
    LIKELY = Fate.PRINTED, "the model takes it for content"
    INSIDE = Fate.PRINTED, "it lies in the extent, and nothing speaks against it"
    SHORT = Fate.PRINTED, "it is doubtful, but short, or a value or a price"
    PANEL = Fate.PRINTED, "it is in a panel of facts beside the text"
    IDENTIFIER = Fate.PRINTED, "it is the id that the window's title states"
    PRICE = Fate.PRINTED, "it is the price beside the title"
    ATTACHMENT = Fate.PRINTED, "it names an attached file"
    FOOTNOTE = Fate.PRINTED, "the text cites it"
    LABEL = Fate.PRINTED, "it is the heading, term or tab label of printed text"
    ILLUSTRATION = Fate.PRINTED, "it is a picture with a description, among printed text"
    POST = Fate.PRINTED, "it is in the text of a post"
    EMBEDDED = Fate.PRINTED, "it is from the data of a page that shows no text"

    NAMED = Fate.MARKED, "its class or tag names furniture, but it may say something"
    TEASERS = Fate.MARKED, "it seems to advertise other pages"
    UNLIKELY = Fate.MARKED, "it is in a box of its own, which the model finds very unlikely"
    GAP = Fate.MARKED, "it is outside the extent, but between printed blocks"
    COMMENT = Fate.MARKED, "it is a comment on an article"
    REPEAT = Fate.MARKED, "it is in a box that only repeats text from above"
    NO_POST = Fate.MARKED, "the page is a thread, and it seems to be the text of no post"

    MENU = Fate.FURNITURE, "it is a menu, a pager or a table of contents"
    CONTROL = Fate.FURNITURE, "it is a button, a field's label, or a box for sharing or an ad"
    COPY = Fate.FURNITURE, "it is part of a second copy of the layout"
    BARE_LABEL = Fate.FURNITURE, "it is the heading or tab label of what was dropped"
    DECORATION = Fate.FURNITURE, "it is a picture that illustrates no printed text"
    POST_FRAME = Fate.FURNITURE, "it is the frame of a post, or quotes an earlier one"

    OUTSIDE = Fate.OUTSIDE, "it lies outside the extent"

    def __init__(self, fate: Fate, wording: str) -> None:
        self.fate = fate
        self.wording = wording
        self.is_printed = fate is Fate.PRINTED
