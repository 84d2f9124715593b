"""From chances to kept blocks. The model judges each block; rules make a readable whole."""

from __future__ import annotations

from fetchlib.extract.rules import (
    footnotes,
    gaps,
    headings,
    keep_together,
    manuals,
    repeats,
    shops,
    small_pages,
    story,
)
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.images import with_images
from fetchlib.markup.blocks.block import Block

# In order: the content's extent, then what belongs to it, then what goes with any kept block.
RULES = (
    story.keep_short_posts,
    gaps.fill_gaps,
    story.keep_summary,
    repeats.drop_repeats,
    small_pages.keep_short_page,
    small_pages.keep_text_under_title,
    small_pages.keep_directory,
    manuals.keep_manual,
    shops.keep_price,
    gaps.keep_asides,
    gaps.keep_attachments,
    keep_together.keep_notices,
    keep_together.keep_rows_whole,
    keep_together.keep_definitions,
    keep_together.keep_tab_labels,
    headings.settle_empty_sections,
    footnotes.keep_footnotes,
    headings.keep_headings,
    headings.keep_subtitle,
)


def main_content(choice: Choice) -> list[Block]:
    likeliest = choice.kept.copy()
    for rule in RULES:
        rule(choice)
    return with_images(choice.relations, choice.kept if any(choice.kept) else likeliest)
