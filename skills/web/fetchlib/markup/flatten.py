"""Flatten the visible part of a tree into blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fetchlib.base.sanitize import clean
from fetchlib.errors import over_limit
from fetchlib.markup import code_blocks as code
from fetchlib.markup import repair, tables
from fetchlib.markup.blocks import (
    BOLD,
    CODE,
    HEADING,
    IMAGE,
    ITALIC,
    MONOSPACE,
    PARAGRAPH,
    STRUCK,
    TABLE,
    VERBATIM,
    Block,
    Container,
    Run,
)
from fetchlib.markup.tree import BLOCK_TAGS, HEADINGS, Element, Tree
from fetchlib.markup.visibility import NEVER_SHOWN, Visibility

MAX_BLOCKS = 150_000
_MAX_INDENT = 12
_STYLES = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), MONOSPACE),
}
_ROLES = {"table": "table", "row": "tr", "cell": "td", "columnheader": "th", "rowheader": "th"}
_SPECIAL_TAGS = frozenset("br img pre xmp code math mjx-container script button sup a".split())
_NOTABLE_TAGS = _SPECIAL_TAGS - {"a"} | NEVER_SHOWN | {"dialog"}
_NOTABLE_ATTRIBUTES = frozenset({"id", "name", "style", "hidden"})
_SPECIAL_CLASS = re.compile(
    r"(?P<formula>\bkatex|\bMathJax|mwe-math-element)"
    rf"|(?P<listing>(?<![\w-])(?:{'|'.join(code.LISTING_CLASSES)})(?![\w-]))"
    r"|(?P<gutter>gutter|linenos?|line-?num)|(?P<chrome>mw-editsection|copy-?(?:button|btn|code)|code-?copy)"
)
_SPECIAL_HINT = re.compile(
    "|".join(["katex|MathJax|mwe?-|gutter|line|copy", *code.LISTING_CLASSES])
)  # quicker to rule out
_PERMALINK_SIGNS = frozenset(["¶", "#", "§", "🔗", "\uf0c1", ""])


class _Flattener:
    def __init__(self, tree: Tree, visibility: Visibility) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Element] = []  # elements that hold blocks, children before parents
        self._hides, self._shows_class = visibility.hides, visibility.shows_class
        self._has_tex_scripts = any(
            "math/tex" in script.attrs.get("type", "") for script in tree.by_tag["script"]
        )
        self._class_kinds: dict[str, str] = {"": ""}
        self._plain_classes = {""}  # known to be neither hidden nor special
        self._next_numbers: dict[Element | None, int] = {}
        self._tables: list[tables.Collector] = []
        # What has been read of the next block.
        self._runs: list[Run] = []
        self._inline: list[Element] = []
        self._anchors: list[str] = []
        self._images: list[Element] = []
        # What the open elements mean for it.
        self._box = tree.root
        self._level = 0
        self._containers: tuple[Container, ...] = ()
        self._style = 0
        self._link: Element | None = None

    def read(self, root: Element) -> None:
        stack: list[
            tuple[
                Element,
                str,
                Iterator[Element | str],
                int,
                Element | None,
                Element,
                int,
                tuple[Container, ...],
            ]
        ]
        stack = [(root, "body", iter(root.children), 0, None, root, 0, ())]
        runs, plain_classes = self._runs, self._plain_classes
        just_closed = ""
        while stack:
            for node in stack[-1][2]:
                if isinstance(node, str):
                    if runs or not node.isspace():
                        if (
                            just_closed == "both"
                            and runs
                            and _are_two_words(runs[-1], node, self._style, self._link)
                        ):
                            runs.append((" ", 0, None))
                        runs.append((node.replace("\n", " "), self._style, self._link))
                    just_closed = ""
                elif (
                    # Most elements are plainly ordinary, and a call for each would be slow.
                    _NOTABLE_ATTRIBUTES.isdisjoint(attrs := node.attrs)
                    and node.tag not in _NOTABLE_TAGS
                    and attrs.get("class", "") in plain_classes
                    and (node.tag != "a" or "#" not in attrs.get("href", ""))
                ) or self._wants_inside(node):
                    tag = _ROLES.get(attrs["role"], node.tag) if "role" in attrs else node.tag
                    stack.append(
                        (
                            node,
                            tag,
                            iter(node.children),
                            self._style,
                            self._link,
                            self._box,
                            self._level,
                            self._containers,
                        )
                    )
                    self._open(node, tag)
                    just_closed = just_closed and "both"
                    break
            else:
                element, tag, _, self._style, self._link, box, level, containers = stack.pop()
                if element is self._box:
                    if runs or self._images or self._inline:
                        self._end_block()
                    if self._tables:
                        self._close_table_part(element, tag)
                    self._box, self._level, self._containers = box, level, containers
                element.end = len(self.blocks)
                if element.end > element.start:
                    self.boxes.append(element)
                just_closed = just_closed or "one"

    def _wants_inside(self, element: Element) -> bool:
        """Deal with what is hidden or read as a whole. True for an ordinary element."""
        attrs = element.attrs
        names = attrs.get("class", "")
        kind = self._class_kinds.get(names)
        if kind is None:
            match = _SPECIAL_HINT.search(names) and _SPECIAL_CLASS.search(names)
            kind = self._class_kinds[names] = (match.lastgroup or "") if match else ""
            if not kind and self._shows_class(names):
                self._plain_classes.add(names)
        if element.tag == "script" and "math/tex" in attrs.get("type", ""):
            return self._read_formula(element)
        if self._hides(element):
            return False
        if "id" in attrs:
            self._anchors.append(attrs["id"])
        return self._read_special(element, kind) if kind or element.tag in _SPECIAL_TAGS else True

    def _read_special(self, element: Element, kind: str) -> bool:
        tag = element.tag
        if kind == "formula" or tag in ("math", "mjx-container"):
            is_drawing = self._has_tex_scripts and "MathJax" in element.attrs.get("class", "")
            return not is_drawing and self._read_formula(element)
        if (tag in ("pre", "xmp", "code") or kind == "listing") and code.is_listing(element):
            self._read_listing(element)
            return False
        if kind == "gutter":
            return not code.is_gutter(element)
        if kind == "chrome":
            return tag in BLOCK_TAGS and element.find("pre", "p") is not None
        if tag == "a":
            if "name" in element.attrs:
                self._anchors.append(element.attrs["name"])
            is_short = len(element.children) < 3 and "#" in element.attrs.get("href", "")
            return not (
                is_short
                and (self._runs or self._level)
                and element.text().strip("\u200b \n") in _PERMALINK_SIGNS
            )
        if tag == "br":
            self._break_line()
        elif tag == "img":
            self._read_image(element)
        elif tag == "button":
            label = f"{element.get('class')} {element.get('aria-label')} {element.get('title')} {element.children[:1]}"
            return "copy" not in label.lower() or "aria-expanded" in element.attrs
        elif tag == "sup" and self._runs and self._runs[-1][0][-1:].isalnum():
            power = element.children[0] if len(element.children) == 1 else None
            if isinstance(power, str) and re.fullmatch(r"[-−+]?(?:\d+|[a-z])", power):
                self._runs.append(("^", self._style, self._link))  # 10<sup>6</sup> is not 106
        return tag not in ("br", "img")

    def _open(self, element: Element, tag: str) -> None:
        if tag in BLOCK_TAGS or (
            tag == "button" and not self._runs and self._box.tag not in ("p", "li", "td")
        ):
            if self._runs or self._images:
                self._end_block()
            self._box = element
            self._level = HEADINGS.get(
                tag, self._level if tag != "p" or len(self.blocks) == element.start else 0
            )
            if tag in ("li", "dd", "blockquote") and len(self._containers) < _MAX_INDENT:
                self._containers += (Container(self._marker(element), element),)
            elif tag == "table":
                self._tables.append(tables.Collector(len(self.boxes)))
            elif tag == "tr" and self._tables:
                self._tables[-1].start_row()
        else:
            self._inline.append(element)
            if (
                not element.children
                and self._runs
                and self._runs[-1][0][-1:] == "."
                and not self._style & MONOSPACE
            ):
                self._runs.append(
                    (" ", 0, None)
                )  # an empty element after a sentence is a break drawn by CSS
            if tag == "a" and "href" in element.attrs:
                self._link = element
            elif tag in _STYLES:
                self._style |= _STYLES[tag]
        element.start = len(self.blocks)

    def _marker(self, item: Element) -> str:
        if item.tag != "li":
            return ": " if item.tag == "dd" else "> "
        owner = item.parent
        if owner is None or owner.tag != "ol":
            return "- "
        step = -1 if "reversed" in owner.attrs else 1
        if owner not in self._next_numbers:
            first = 1 if step == 1 else sum(not isinstance(child, str) for child in owner.children)
            self._next_numbers[owner] = tables.number(owner.get("start"), first)
        number = tables.number(item.get("value"), self._next_numbers[owner])
        self._next_numbers[owner] = number + step
        return f"{number}. "

    def _break_line(self) -> None:
        runs = self._runs
        while runs and runs[-1][0] != "\n" and runs[-1][0].isspace():
            runs.pop()
        if runs and runs[-1][0] == "\n":
            self._end_block()
        elif runs:
            runs.append(("\n", 0, None))

    def _read_image(self, image: Element) -> None:
        alt = image.get("alt").strip()
        if not alt:
            return
        if re.search("latex|math|equation", image.get("class")) and not self._has_tex_scripts:
            self._runs.append((f"${alt.strip('$')}$", VERBATIM, None))
        elif len(alt) < 3 and not alt.isascii():
            self._runs.append((alt, self._style, self._link))  # an emoji drawn as a picture
        else:
            self._images.append(image)

    def _read_formula(self, element: Element) -> bool:
        from fetchlib.markup.formulas import tex

        formula = tex(element)
        if formula:
            self._runs.append((formula, VERBATIM, None))
        return not formula

    def _read_listing(self, listing: Element) -> None:
        self._end_block()
        text = code.read(listing, self._hides)
        if text:
            listing.start = len(self.blocks)
            self._add(Block(CODE, listing, text, [(text, MONOSPACE, None)]))
            listing.end = len(self.blocks)
            self.boxes.append(listing)

    def _end_block(self) -> None:
        runs = self._runs
        text = " ".join(
            (runs[0][0] if len(runs) == 1 else "".join([run[0] for run in runs])).split()
        )
        if not text.isprintable():
            text = clean(text).strip()
        if text:
            block = Block(HEADING if self._level else PARAGRAPH, self._box, text, runs[:])
            block.level = self._level
            block.inline, self._inline = self._inline, []
            self._add(block)
        elif self._inline:
            self._inline = []
        runs.clear()
        if self._images:
            for image in self._images:
                self._add(Block(IMAGE, image, " ".join(clean(image.get("alt")).split()), []))
            self._images.clear()

    def _add(self, block: Block) -> None:
        if not block.text:
            return  # later steps divide by a block's size
        block.containers = self._containers
        if self._anchors:
            block.anchors, self._anchors = self._anchors, []
        self.blocks.append(block)
        if len(self.blocks) > MAX_BLOCKS:
            raise over_limit(f"{MAX_BLOCKS:,} paragraphs and table cells")

    def _close_table_part(self, element: Element, tag: str) -> None:
        collector = self._tables[-1]
        if tag in ("td", "th"):
            element.end = len(self.blocks)
            collector.add_cell(element, tag == "th")
        elif tag == "table":
            self._tables.pop()
            if self._tables:
                self._tables[-1].holds_table = True
            replacement = collector.finish(element, self.blocks)
            if replacement:
                self.blocks[element.start :] = replacement
                del self.boxes[collector.boxes_before :]
                if replacement[-1].kind == TABLE:
                    replacement[-1].containers = self._containers


def _are_two_words(before: Run, after: str, style: int, link: Element | None) -> bool:
    """Neighbouring elements with no space between them are often set apart by CSS alone."""
    last, first = before[0][-1:], after[:1]
    if style & MONOSPACE or not (last.isalnum() and (first.isalnum() or first in "$€£")):
        return False
    if link and before[2] and link is not before[2]:
        return link.attrs["href"] != before[2].attrs["href"]
    if first.isdigit() and min(len(before[0]), len(after)) > 1:
        return True  # a year and a duration, not one long number
    return last.isascii() and (
        (first.isupper() and not last.isupper()) or (last.islower() and not first.isalpha())
    )


def flatten(tree: Tree, visibility: Visibility) -> tuple[list[Block], list[Element]]:
    """The blocks in reading order, and the elements that hold them, children before parents."""
    repair.mark_entries(tree)
    flattener = _Flattener(tree, visibility)
    flattener.read(tree.root)
    return flattener.blocks, flattener.boxes
