"""Pages with little text, where the model has little to go by and a line too many costs little."""

from __future__ import annotations

from urllib.parse import unquote

from fetchlib.extract.groups import SHORT_PAGE
from fetchlib.extract.relations import ALL_LINKS, CHROME, MOSTLY_LINKS, REGIONS, Relations
from fetchlib.extract.rules.choice import Choice
from fetchlib.markup.blocks.block import PARAGRAPH
from fetchlib.markup.parse.tree import Element

_FEW_LINES = 300  # text size
_LEAST_CHANCE = 0.12
_REACH = 10  # blocks below the title
_SHORTEST_TEXT = 25
_LANDMARK = REGIONS["main"] | REGIONS["article"]
_FRAME = REGIONS["nav"] | REGIONS["footer"]
_LINKS_SAMPLED, _NAME_OPENING = 20, 16
_SHARE_OF_FILE_LINKS = 0.5


def _plain(relations: Relations) -> list[bool]:
    """The blocks that the landmarks call content."""
    plain = [not region & (CHROME | REGIONS["comments"]) for region in relations.regions]
    in_landmark = [
        fits and region & _LANDMARK > 0 for fits, region in zip(plain, relations.regions)
    ]
    if any(in_landmark):
        return in_landmark
    return [
        fits and links < ALL_LINKS and not region & REGIONS["header"]
        for fits, links, region in zip(plain, relations.link_shares, relations.regions)
    ]


def _may_be_text(choice: Choice, index: int) -> bool:
    """Counters and buttons are short, and have no tag that is meant for text."""
    block = choice.layout.blocks[index]
    if choice.layout.total < _FEW_LINES:
        return True
    if block.element.tag == "button":
        return False
    if block.kind != PARAGRAPH or block.containers or block.element.tag == "p":
        return True
    return choice.chances[index] > _LEAST_CHANCE or block.text[-1] in ".。"


def keep_short_page(choice: Choice) -> None:
    if choice.layout.total >= SHORT_PAGE:
        return
    plain = _plain(choice.relations)
    if any(plain):
        for index, region in enumerate(choice.relations.regions):
            if region & _FRAME:
                choice.kept[index] = False
            elif plain[index] and _may_be_text(choice, index):
                choice.kept[index] = True


def keep_text_under_title(choice: Choice) -> None:
    """A post or an ad of one line is outweighed by any notice or list, but has the title."""
    relations, layout = choice.relations, choice.layout
    if choice.kept_size() >= SHORT_PAGE or not layout.blocks[relations.title].level:
        return
    below = range(relations.title + 1, min(relations.title + _REACH, len(choice.kept)))
    texts = [
        index
        for index in below
        if relations.link_shares[index] < MOSTLY_LINKS
        and layout.sizes[index] > _SHORTEST_TEXT
        and not relations.regions[index]
        & ~relations.regions[relations.title]
        & (CHROME | REGIONS["form"])
    ]
    if texts and not any(choice.kept[index] for index in texts):
        choice.keep([relations.title, max(texts, key=choice.chances.__getitem__)])


def _is_file_link(link: Element) -> bool:
    """Servers cut a long name short, so only its opening is compared."""
    name = unquote(link.attrs.get("href", "")).rstrip("/").rpartition("/")[2]
    return (
        bool(name)
        and link.short_text().strip().rstrip("/@")[:_NAME_OPENING] == name[:_NAME_OPENING]
    )


def keep_directory(choice: Choice) -> None:
    """A server's list of files is all links, like a menu. Its title is the folder's path."""
    layout = choice.layout
    if "/" not in layout.metadata.window_title:
        return
    links = layout.tree.by_tag["a"][:_LINKS_SAMPLED]
    if sum(map(_is_file_link, links)) > len(links) * _SHARE_OF_FILE_LINKS:
        choice.keep(index for index, region in enumerate(choice.odd_regions) if not region & _FRAME)
