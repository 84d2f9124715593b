"""What stands inside a line of Markdown: its links, and the words that a reader sees."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from fetchlib.base.mapped import Edit
from fetchlib.base.typed import NamedTuple

# [text](target) or ![text](target). Either part may hold one level of its own brackets.
_TEXT = r"(?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){0,600}"
_TARGET = r"(?:[^()\n]|\([^()\n]{0,200}\)){0,2100}"
LINK = rf"(?:(?<!\\)!)?\[(?P<text>{_TEXT})\]\((?P<target>{_TARGET})\)"
_CODE_OR_LINK = rf"(?P<code>`[^`\n]{{1,200}}`(?!\]))|{LINK}"
_BARE_URL = r"(?<![(\w])https?://[^\s<>\"'`)\]]{1,2000}"
# [text][label], [text][] or [text], which a line `[label]: target` gives its target.
_REFERENCE = r"\[(?P<text>[^\[\]\n]{1,600})\](?:\[(?P<label>[^\[\]\n]{0,200})\]|(?![(:]))"
_DEFINITION = r"(?m)^ {0,3}\[(?!\^)([^\[\]\n]{1,200})\]:[ \t]*<?([^\s<>]+)"
_ANCHOR_TAG = r"""(?i)<a\s[^<>]{0,400}?href=["']([^"'<>]+)["'][^<>]{0,400}>([^<]{0,600})"""
_LONGEST_CONTEXT = 300  # characters
_INLINE_TAGS = "a|abbr|b|code|del|em|i|ins|kbd|mark|s|samp|small|span|strong|sub|sup|tt|u|var"
# What stands for each sign that was read as a mark. Clean text has no such characters.
STAND_INS = {"*": "\x01", "_": "\x02", "~": "\x03", "`": "\x04", "\\": "\x05"}
_ANY_MARK = rf"""(?x) (?=[\\`!\[\]*_~<&|\n]) (?:
    (?P<escape> \\ (?=[!-/:-@\[-`{{-~\n]) ) [^\n]?
  | (?<!`) (?P<ticks> `+ ) (?!`) (?P<code> (?: . | \n(?!\n) ){{1,2000}}? ) (?<!`) (?P=ticks) (?!`)
  | (?P<link_start> !?\[ )
  | (?P<link_end> \] (?: \({_TARGET}\) | \[ (?P<label> [^\[\]\n]{{0,200}} ) \] (?!\() )? )
  | (?P<emphasis> \*+ | _+ | ~~ )
  | (?P<tag> </? (?:{_INLINE_TAGS}) (?: \s[^<>]{{0,400}} )? > )
  | (?P<gap> <br\ ?/?> | (?<=\ ) \| (?=\ ) )             # inside a table's cell, or between two
  | (?P<entity> &\#?\w{{1,30}}; )
  | (?P<blank_line> \n(?=[ \t]*\n) )
)"""
_LONGEST_LABEL = 200  # characters


class Link(NamedTuple):
    url: str
    text: str
    context: str = ""  # the words around it


def without_links(markdown: str) -> str:
    """Each link's text in place of the link. Twice, for an image inside a link."""
    for _ in range(2):
        if "](" in markdown:
            markdown = re.sub(_CODE_OR_LINK, lambda match: match[1] or match[2], markdown)
    return markdown


def without_targets(markdown: str) -> str:
    """Return the text with `[text]` for each `[text](target)`."""
    if "](" not in markdown:
        return markdown
    return re.sub(rf"\]\({_TARGET}\)", "]", markdown)


def definitions(markdown: str) -> dict[str, str]:
    """Return the target of each label of a reference link. Labels are in lower case."""
    found = re.findall(_DEFINITION, markdown) if "]:" in markdown else []
    return {label.casefold(): target for label, target in reversed(found)}


def _targets_in(line: str, defined: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the target and the text of each link."""
    for code, text, target in re.findall(_CODE_OR_LINK, line):
        if not code and target.strip():
            yield target.split()[0].strip("<>"), without_links(text)
    if defined:
        for text, label in re.findall(_REFERENCE, line):
            target = defined.get((label or text).casefold())
            if target:
                yield target, text
    for target, text in re.findall(_ANCHOR_TAG, line):
        yield target.replace("&amp;", "&"), text


def links_in(markdown: str) -> Iterator[Link]:
    """Yield every link. Its target is as written, and may be relative."""
    defined = definitions(markdown)
    for line in markdown.split("\n"):
        if not ("]" in line or "://" in line or "<" in line):
            continue
        words = without_links(line)
        for target, text in _targets_in(line, defined):
            yield Link(target, text, words[:_LONGEST_CONTEXT])
        for url in re.findall(_BARE_URL, words):
            yield Link(url.rstrip(".,;:"), "", words[:_LONGEST_CONTEXT])


def link_share(markdown: str) -> float:
    """How much of what a reader sees is the text of links. Pictures count for nothing."""
    linked = sum(
        len("".join(without_links(match[2]).split()))
        for match in re.finditer(_CODE_OR_LINK, markdown)
        if match[2] and not match[0].startswith("!")
    )
    return linked / max(len("".join(without_links(markdown).split())), 1)


def _is_emphasis(run: re.Match[str]) -> bool:
    """Tell whether a run of `*`, `_` or `~` may be a mark, unlike those of a * b, 2*3 and a_b."""
    sides = (run.string[run.start() - 1 : run.start()] or " ") + run.string[
        run.end() : run.end() + 1
    ]
    is_inside_word = len(sides) == 2 and sides.isalnum()
    return not (sides.isspace() or (is_inside_word and (run[0][0] == "_" or sides.isdigit())))


def _closed_link(closing: re.Match[str], opening: Edit, labels: Container[str]) -> list[Edit]:
    """Brackets make a link if a target follows, or if their label is defined."""
    text = closing.string[opening.end : min(closing.start(), opening.end + _LONGEST_LABEL)]
    if closing[0].endswith(")") or (closing["label"] or text).casefold() in labels:
        return [opening, Edit(*closing.span())]
    return []


def _unpaired(mark: re.Match[str]) -> Iterator[Edit]:
    """Yield the edits for a mark other than the brackets of a link."""
    kind = mark.lastgroup
    if kind == "code":
        ticks = STAND_INS["`"] * len(mark["ticks"])
        padding = mark["code"].startswith(" ") and mark["code"].endswith(" ")
        yield Edit(mark.start(), mark.start("code") + padding, ticks)
        yield Edit(mark.end("code") - padding, mark.end(), ticks)
        for bar in re.compile(r"\\(?=\|)").finditer(mark.string, *mark.span()):  # in a table
            yield Edit(*bar.span(), STAND_INS["\\"])
    elif kind == "emphasis" and _is_emphasis(mark):
        yield Edit(*mark.span(), STAND_INS[mark[0][0]] * len(mark[0]))
    elif kind == "escape":
        yield Edit(*mark.span(kind), STAND_INS["\\"])
    elif kind in ("tag", "gap"):
        yield Edit(*mark.span(), " " if kind == "gap" else "")
    elif kind == "entity":
        from html import unescape

        yield Edit(*mark.span(), unescape(mark[0]))


def marks(markdown: str, start: int, end: int, labels: Container[str] = ()) -> Iterator[Edit]:
    """Yield the edits that leave only what a reader sees, in no order. `labels` are `definitions`.

    A link leaves its text. Each sign of emphasis, of code or of an escape leaves a stand-in, since
    the sign itself may have been meant, as in `*args`.
    """
    brackets: list[Edit] = []  # that may open a link
    for mark in re.compile(_ANY_MARK).finditer(markdown, start, end):
        kind = mark.lastgroup
        if kind == "link_start":
            brackets.append(Edit(*mark.span()))
        elif kind == "link_end" and brackets:
            yield from _closed_link(mark, brackets.pop(), labels)
        elif kind == "blank_line":
            brackets.clear()
        else:
            yield from _unpaired(mark)
            if markdown.startswith("\\](", mark.start()):  # as we write brackets that are no link
                del brackets[-1:]
