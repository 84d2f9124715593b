"""A heading or a tab's label shares the fate of what it labels."""

from __future__ import annotations

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Extent, Genre
from fetchlib.extract.rules.reasons import Fate, Reason

_TITLE_REACH = 12  # blocks from the title down to kept text


def _has_section(choice: Choice, heading: int) -> bool:
    """A heading with nothing under it may itself be the fact, as "Returns: int" is."""
    blocks, below = choice.layout.blocks, heading + 1
    if below not in choice.layout.leaves[heading].parent.span():
        return False
    return not 0 < blocks[below].level <= blocks[heading].level


def _settle_heading(choice: Choice, extent: Extent, heading: int, next_kept: int) -> None:
    """`next_kept` is the index of the first kept block below, or else the number of blocks."""
    blocks, below = choice.layout.blocks, heading + 1
    level = blocks[heading].level
    has_text = next_kept < len(blocks) and not 0 < blocks[next_kept].level <= level
    if heading == extent.title:
        if next_kept < min(heading + _TITLE_REACH, len(blocks)):
            choice.keep([heading], Reason.LABEL)
    elif not choice.kept[heading]:
        is_beside = below in choice.layout.leaves[heading].parent.parent.span()
        if has_text and next_kept == below and is_beside and not choice.is_link(heading):
            choice.keep([heading], Reason.LABEL)
    elif not has_text and _has_section(choice, heading):
        reason = choice.reasons[below]
        is_entry = choice.is_link(heading) or choice.layout.sizes[heading] >= SENTENCE
        is_likely = choice.reasons[heading] is Reason.LIKELY
        if is_entry and (is_likely or extent.genre is Genre.DOCUMENT):
            return
        if reason in (Reason.CONTROL, Reason.COPY) and is_likely:
            return  # such as the name of a plan, over its button
        if reason.fate is not Fate.MARKED or not is_likely:
            choice.drop([heading], reason if reason.fate is Fate.MARKED else Reason.BARE_LABEL)


def settle_headings(choice: Choice, extent: Extent) -> None:
    """Go from the last to the first, so that a heading's fate passes to the one above it."""
    blocks = choice.layout.blocks
    next_kept = len(blocks)
    for index in reversed(range(len(blocks))):
        if blocks[index].level and choice.reasons[index] is not Reason.COPY:
            _settle_heading(choice, extent, index, next_kept)
        if choice.kept[index]:
            next_kept = index


def settle_tab_labels(choice: Choice, extent: Extent) -> None:
    """A label stays if its panel does. The line that names missing tabs stays with the last one."""
    layout = choice.layout
    for index, block in enumerate(layout.blocks):
        panel = block.tab_panel
        if not panel:
            continue
        span = layout.span_of(panel)
        labelled = range(index + 1, span.stop) or range(index - 1, index)
        is_marked = any(choice.reasons[other].fate is Fate.MARKED for other in labelled[:1])
        if choice.has_kept(labelled) or (is_marked and choice.kept[index]):
            choice.keep([index], Reason.LABEL)
        elif choice.kept[index]:
            choice.drop([index], Reason.BARE_LABEL)
