"""In a manual the shortest lines matter most, so all its content is kept but its navigation."""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.extract.groups import Group, Layout, first_target
from fetchlib.extract.relations import ALL_LINKS, CHROME, MOSTLY_LINKS, REGIONS
from fetchlib.extract.rules.choice import Choice
from fetchlib.markup.blocks.block import CODE, TABLE, Block

_GENERATORS = (
    "antora asciidoc docbook docfx docusaurus docutils doxygen dartdoc exdoc haddock javadoc "
    "makeinfo mdbook mkdocs pdoc rustdoc sphinx starlight texi2 typedoc vitepress vuepress"
)
# Sphinx and MkDocs often name no generator, but put this link after each heading.
_PERMALINK = "headerlink"
_FEWEST_CODE_ELEMENTS = 3
_CONTENT_SHARE = 0.95
_CONTROLS = REGIONS["form"] | REGIONS["footer"]
_LEAST_CHANCE_AT_EDGE = 0.1
_NEIGHBOURS, _NEIGHBOUR_KEYS = ("next", "prev", "previous", "up"), ("n", "p", "u")
_TABLE_PARTS = frozenset({"<td", "<th", "<tr", "<tbody"})
_LONGEST_PAGER = 300


def is_manual(choice: Choice) -> bool:
    layout, relations = choice.layout, choice.relations
    generator = layout.metadata.tags.get("generator", "").lower()
    last_line = layout.blocks[-1].text[:_LONGEST_PAGER].lower()
    if last_line.startswith("generated "):
        generator += last_line
    if any(name in generator for name in _GENERATORS.split()):
        return True
    by_tag = layout.tree.by_tag
    if any(link.attrs.get("class") == _PERMALINK for link in by_tag["a"]):
        return True
    code_elements = len(by_tag["pre"]) + len(by_tag["code"])
    is_technical = code_elements >= _FEWEST_CODE_ELEMENTS and "thread" not in relations.kinds
    return is_technical and "manual" in relations.url_kinds


def _is_reference(block: Block) -> bool:
    return block.kind == CODE or block.element.tag == "dt"


def _main_around(layout: Layout, content: Group) -> Group:
    """The page's own word for where its content lies, if that agrees with ours."""
    group = content
    while group.index:
        if any(
            one.tag in ("main", "article") or one.get("role") == "main" for one in group.elements
        ):
            return group
        group = group.parent
    return content


def _is_navigation(choice: Choice, index: int, group_links: list[float]) -> bool:
    block, links = choice.layout.blocks[index], choice.relations.link_shares[index]
    region = choice.odd_regions[index]
    if _is_reference(block):
        return False
    # A section's id, such as "cookie-objects", names a region too; menus are also full of links.
    around = group_links[choice.layout.leaves[index].parent.index]
    if region & CHROME and max(links, around) > MOSTLY_LINKS:
        return True
    if region & _CONTROLS and block.element.tag != "p":
        return not block.level
    return links > ALL_LINKS and block.element.tag == "li" and first_target(block).startswith("#")


def _is_closing_text(choice: Choice, index: int) -> bool:
    """After the last sure block come "New in 3.2" and notes, but also "Was this page helpful?"."""
    if choice.chances[index] > _LEAST_CHANCE_AT_EDGE:
        return True
    block = choice.layout.blocks[index]
    is_text = block.kind == TABLE or bool(block.containers) or block.element.tag == "p"
    return is_text and not choice.odd_regions[index]


def _pagers(choice: Choice) -> Iterator[Group]:
    """The lines and small tables that lead to the next and the previous section."""
    layout = choice.layout
    for link in layout.tree.by_tag["a"]:
        if link.attrs.get("rel") in _NEIGHBOURS or link.attrs.get("accesskey") in _NEIGHBOUR_KEYS:
            group = layout.group_of(link)
            while group.index and _TABLE_PARTS & group.names and "<table" not in group.names:
                group = group.parent
            has_heading = (
                choice.relations.title in group.span()
                and layout.blocks[choice.relations.title].level
            )
            if layout.size(group) < min(_LONGEST_PAGER, layout.total) and not has_heading:
                yield group


def keep_manual(choice: Choice) -> None:
    if not is_manual(choice):
        return
    relations, layout = choice.relations, choice.layout
    for index, block in enumerate(layout.blocks):
        if _is_reference(block) and not choice.odd_regions[index] & CHROME:
            choice.kept[index] = True
    sure = choice.kept_indexes()
    if not sure:
        return
    content = _main_around(
        layout, relations.holder(relations.running_total(choice.kept), _CONTENT_SHARE)
    )
    group_links = relations.group_means(relations.link_shares)
    for index in range(max(content.start, min(sure[0], relations.title)), content.end):
        if not choice.kept[index] and not _is_navigation(choice, index, group_links):
            choice.kept[index] = index < sure[-1] or _is_closing_text(choice, index)
    roles = {relations.peers[index] for index in choice.kept_indexes()}
    last_entry = layout.leaves[sure[-1]].parent
    for index in range(sure[-1], last_entry.end):  # it has the parts of the entries before it
        if relations.peers[index] in roles and not _is_navigation(choice, index, group_links):
            choice.kept[index] = True
    for group in _pagers(choice):
        choice.set_span(group.span(), is_kept=False)
