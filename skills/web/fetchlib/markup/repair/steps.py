"""Put into the tree what a browser's scripts, style sheets and layout would.

`complete` lists the repairs in their order. Each starts with a cheap test here, and loads its
module only for a page that needs it.
"""

from __future__ import annotations

import re
from functools import partial
from itertools import takewhile

from fetchlib.markup.parse.tree import VARIANT_ATTRIBUTES, Element, Tree
from fetchlib.markup.repair.visibility import Visibility

_REACT_SWAP = r"""\$R([CS])\(\s*["']([^"']{1,80})["']\s*,\s*["']([^"']{1,80})["']"""
_PLACEHOLDER = r"aria-busy|skeleton|spinner|animate-pulse|\b[Ll]oading"
_TERM_CLASSES = ("signature", "definition")
_NOTICE_CLASSES = frozenset(
    "note tip important caution warning danger info admonition alert callout".split()
)
# Forums that quote with a <div>. Unmarked, the reply below would read as the quoted person's words.
_QUOTATION_CLASSES = frozenset({"quotecontent", "quotemain", "bbcode_quote"})
_DEEPEST_FRAME = 3
_NEAR = 200  # levels or siblings that are searched
# A style sheet with none of these holds no rule that styling.py would apply.
_TELLING_STYLES = (
    *("line-through", "er-alpha", "er-latin", "er-roman", "align:super", "align: su"),
    *('content:",', "content:',", 'content: ",', "content: ',", "top: -0.", "; top: 0."),
)


def _move(element: Element, tree: Tree, parent: Element) -> None:
    """Hand an element's content to a new first child of `parent`.

    Moving the element itself would take a search among its old siblings.
    """
    moved = tree.new("div", {}, parent)
    moved.adopt(element.children)
    element.children = []
    parent.children.insert(0, moved)
    tree.by_id[element.get("id")] = moved


def _may_be_inside(element: Element, ancestor: Element) -> bool:
    around = list(element.ancestors(_NEAR))
    return element is ancestor or ancestor in around or len(around) == _NEAR


def _hide_placeholder_after(slot: Element) -> None:
    siblings = slot.parent.children[:_NEAR] if slot.parent else []
    if slot in siblings[:-1]:
        following = siblings[siblings.index(slot) + 1]
        if isinstance(following, str):
            return
        if re.search(_PLACEHOLDER, f"{following.attrs} {following.children[:1]}"[:500]):
            following.attrs = {**following.attrs, "hidden": "", "class": ""}


def _place_marko_chunks(tree: Tree) -> None:
    """The slot of the chunk `af3` is `afph3`, and holds only a placeholder."""
    for name in [name for name in tree.by_id if "ph" in name and name.startswith("af")]:
        prefix, _, key = name.rpartition("ph")
        slot, chunk = tree.by_id[name], tree.by_id.get(prefix + key)
        if chunk and chunk.attrs.get("style") == "display:none" and not _may_be_inside(slot, chunk):
            for placeholder in slot.child_elements():
                placeholder.attrs = {"hidden": ""}
            slot.tag = "div"
            _move(chunk, tree, slot)


def _place_react_chunks(tree: Tree) -> None:
    chunks = {
        name: element
        for name, element in tree.by_id.items()
        if "S:" in name and "hidden" in element.attrs
    }
    if not chunks:
        return
    slots = {name: name.replace("S:", "B:") for name in chunks}
    for script in tree.by_tag["script"]:
        for call, first, second in re.findall(_REACT_SWAP, script.text()):
            slots.update({second: first} if call == "C" else {first: second})
    for name, chunk in chunks.items():
        slot = tree.by_id.get(slots[name])
        if slot is None or _may_be_inside(slot, chunk):
            chunk.attrs = {key: value for key, value in chunk.attrs.items() if key != "hidden"}
        else:
            slot.tag = "div"
            _move(chunk, tree, slot)
            _hide_placeholder_after(slot)


def place_streamed_chunks(tree: Tree) -> None:
    """Late content comes hidden at the end of the page, for a script to move to its slot."""
    _place_react_chunks(tree)
    _place_marko_chunks(tree)


def _may_name_tabs(names: str) -> bool:
    names = names.lower()
    return names.count("tab") > names.count("table") or "windows" in names


def _label_tab_panels(tree: Tree, visibility: Visibility) -> None:
    boxes = tree.by_tag["div"] + tree.by_tag["ul"] + tree.by_tag["nav"]
    classes = [box.attrs.get("class", "") for box in boxes]
    telling = {names for names in set(classes) if _may_name_tabs(names)}
    named = [box for box, names in zip(boxes, classes) if names in telling] if telling else []
    for tag, elements in tree.by_tag.items():
        if "-" in tag and _may_name_tabs(tag):
            named += elements
    has_role = any(box.attrs.get("role") == "tab" for box in tree.with_attribute["role"])
    has_variants = any(tree.with_attribute[name] for name in VARIANT_ATTRIBUTES)
    buttons = tree.by_tag["button"]
    has_row_of_buttons = len({button.parent for button in buttons}) < len(buttons)
    if named or has_role or has_variants or has_row_of_buttons:
        from fetchlib.markup.repair.tabs import label_panels

        label_panels(tree, visibility, named)


def _mark_entry_in_cell(tree: Tree, cell: Element) -> None:
    """DocBook lists functions in cells: a paragraph for each signature, then the description."""
    paragraphs = cell.child_elements()
    terms = list(takewhile(lambda box: box.get("class").endswith(_TERM_CLASSES), paragraphs))
    if 0 < len(terms) < len(paragraphs):
        for term in terms:
            term.tag = "dt"
        cut = cell.children.index(terms[-1]) + 1
        description, cell.children = cell.children[cut:], cell.children[:cut]
        tree.add("dd", cell).adopt(description)


def _fill_empty_definitions(tree: Tree) -> None:
    """Sphinx gives an undocumented name an empty <dd>, and it would share the next name's text."""
    for definition in tree.by_tag["dd"]:
        entry = definition.parent
        if definition.children or not entry or "class" not in entry.attrs:
            continue
        if definition in entry.children[-2:]:  # it ends its list
            definition.children = ["(no description)"]


def _mark_indented_entries(tree: Tree) -> None:
    """A paragraph that is one name in code, over an indented text, is a term and its definition."""
    for parent in filter(None, {quotation.parent for quotation in tree.by_tag["blockquote"]}):
        boxes = parent.child_elements()
        for term, text in zip(boxes, boxes[1:]):
            if term.tag != "p" or text.tag != "blockquote" or len(term.children) != 1:
                continue
            if term.find("code", "tt") is term.children[0]:
                term.tag, text.tag = "dt", "dd"


def _mark_entries(tree: Tree) -> None:
    _mark_indented_entries(tree)
    _fill_empty_definitions(tree)
    for cell in tree.by_tag["td"]:
        if cell.attrs.get("class", "").endswith("entry"):
            _mark_entry_in_cell(tree, cell)
    if any(box.attrs.get("class") == "Pp" for box in tree.by_tag["p"][:20]):
        from fetchlib.markup.repair.man_pages import mark_mandoc_entries

        mark_mandoc_entries(tree)
    anchors = (link for link in tree.by_tag["a"] if "name" in link.attrs)
    anchored = [box for link in anchors if (box := link.parent) and box.tag in ("b", "strong")]
    if anchored:
        from fetchlib.markup.repair.permalinks import mark_entries

        mark_entries(tree, anchored)


def _close_inline_menus(tree: Tree) -> None:
    """A menu that drops from a word would otherwise be printed in the middle of its sentence."""
    for menu in tree.by_tag["ul"]:
        if menu.attrs.get("class") == "dropdown-menu" and menu.parent and menu.parent.tag == "span":
            menu.attrs = {"hidden": ""}


def _label_notices(tree: Tree) -> None:
    """Turn the heading of a box such as "Note" into a bold line.

    As a heading it would end the section that the box stands in, and claim the text after the box.
    """
    for heading in tree.by_tag["h3"] + tree.by_tag["h4"] + tree.by_tag["h5"]:
        for box in heading.ancestors(2):
            names = box.attrs.get("class", "").split()
            if _NOTICE_CLASSES.isdisjoint(names) or box.tag == "section":
                continue
            is_docbook = heading.attrs.get("class") == "title" and box is heading.parent
            if is_docbook or heading.short_text().strip(" \n:").lower() in _NOTICE_CLASSES:
                words, heading.children = heading.children, []
                heading.tag = "p"
                tree.add("b", heading).adopt(words)
                break


def _restore_address(element: Element) -> None:
    """Cloudflare hides whatever has an @ in it: each byte is XORed with the first."""
    try:
        key, *hidden = bytes.fromhex(element.attrs.get("data-cfemail", ""))
    except ValueError:
        return
    element.tag = "span"
    element.children = [bytes(byte ^ key for byte in hidden).decode(errors="replace")]


def _restore_addresses(tree: Tree) -> None:
    for element in tree.with_attribute["data-cfemail"]:
        _restore_address(element)


def _fill_shadow_slots(tree: Tree) -> None:
    if any("shadowroot" in "".join(template.attrs) for template in tree.by_tag["template"]):
        from fetchlib.markup.repair.shadow_dom import fill_slots

        fill_slots(tree)


def _apply_sheets(tree: Tree) -> None:
    css = "".join([sheet.text() for sheet in tree.by_tag["style"]])
    if any(style in css for style in _TELLING_STYLES):
        from fetchlib.markup.repair.styling import apply_sheets

        apply_sheets(tree)


def _is_listing(script: Element) -> bool:
    kind, names = script.attrs.get("type", ""), script.attrs.get("class", "")
    if kind == "text/plain":
        return "brush:" in names or "language-" in names
    return kind == "syntaxhighlighter"


def _repair_listings(tree: Tree) -> None:
    scripts = list(filter(_is_listing, tree.by_tag["script"]))
    rows = {box.parent: None for box in tree.by_tag["div"] if box.children == ["/"]}
    if not (scripts or rows or tree.by_tag["pre"]):
        return
    from fetchlib.markup.repair import listings

    for script in scripts:
        listings.open_script(script)
    for row in filter(None, rows):
        listings.join_path(row)
    for pre in tree.by_tag["pre"][:]:
        listings.split_at_headings(tree, pre)


def _read_diff_views(tree: Tree, visibility: Visibility) -> None:
    tables = [table for table in tree.by_tag["table"] if "diff" in table.attrs.get("class", "")]
    hunks = {box.parent: None for box in tree.by_tag["div"] if "hunk" in box.attrs.get("class", "")}
    cells = (cell for cell in tree.by_tag["td"] if cell.attrs.get("class", "").startswith("source"))
    sources = {outer: None for cell in cells for outer in cell.ancestors(3) if outer.tag == "table"}
    if not (tables or hunks or sources):
        return
    from fetchlib.markup.repair import diff_views

    for table in tables:
        diff_views.read_table(tree, table, visibility.hides)
    for table in sources:
        diff_views.read_source_table(tree, table, visibility.hides)
    for box in filter(None, hunks):
        diff_views.read_boxes(tree, box, visibility.hides)


def _read_coverage(tree: Tree, visibility: Visibility) -> None:
    words = "".join(title.text() for title in tree.by_tag["title"][:1]).lower()
    if "coverage" in words or "lcov" in words:
        from fetchlib.markup.repair.coverage import read_report

        read_report(tree, visibility.hides)


def _mark_quotations(tree: Tree) -> None:
    for box in tree.by_tag["div"]:
        if box.attrs.get("class") in _QUOTATION_CLASSES:
            box.tag = "blockquote"


def _part_captions_from_code(tree: Tree) -> None:
    if tree.by_tag["pre"]:
        from fetchlib.markup.repair.captions import part_from_code

        for pre in tree.by_tag["pre"]:
            if pre.tag == "pre":
                part_from_code(pre)


def _read_controls(tree: Tree) -> None:
    listed = tree.with_attribute
    if tree.by_tag["input"] or listed["data-checked"] or listed["data-list"]:
        from fetchlib.markup.repair import controls

        controls.mark_tasks(tree)
        controls.show_fixed_values(tree)


def complete(tree: Tree, visibility: Visibility, depth: int = 0) -> None:
    """The repairs that the meaning depends on. `depth` counts the frames around this tree."""
    if tree.is_repaired:
        return
    tree.is_repaired = True
    _mark_entries(tree)
    _close_inline_menus(tree)
    _label_notices(tree)
    _restore_addresses(tree)
    _fill_shadow_slots(tree)
    _apply_sheets(tree)
    _repair_listings(tree)
    _read_diff_views(tree, visibility)
    _read_coverage(tree, visibility)
    _mark_quotations(tree)
    _label_tab_panels(tree, visibility)
    _part_captions_from_code(tree)
    _read_controls(tree)
    if depth < _DEEPEST_FRAME and any("srcdoc" in frame.attrs for frame in tree.by_tag["iframe"]):
        from fetchlib.markup.repair.frames import open_inline_frames

        open_inline_frames(tree, partial(complete, depth=depth + 1))
