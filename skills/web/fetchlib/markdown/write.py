"""Make each mark of our Markdown. `read.py` and `entries.py` find them again.

Most marks are ordinary Markdown. These are our own, and tell the agent something about the page:

    [tab] **Linux › apt**                        the text below is this tab's
    [tabs not in the HTML: yarn, pnpm]           panels that only a script would load
    [end of tabs]                                the text below is no tab's
    [left out: 6 links]                          something was dropped on a guess
    ## bob · 2025-03-02 · score 9 · accepted     a post starts

Text from a page goes through `escaped` and then `paragraph` or `heading`. They put a backslash
into whatever would pass for a mark, so only we can write one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from fetchlib.base.sanitize import one_line

POST_LEVEL = 2
DEEPEST_LEVEL = 6
FACT_SEPARATOR = " · "
END_OF_TABS = "[end of tabs]"
TAB_PATH_SEPARATOR = " › "

# What starts a list item, a definition and a quotation. A numbered item starts with "3. " or "c. ".
BULLET = "- "
DEFINITION = ": "
QUOTATION = "> "
# Any number of those, and the indentation that continues them: "> 3. ".
LINE_PREFIX = r"(?:[ >]|[-:][ ]|-?\w{1,15}\.[ ])*"
OWN_LINE = rf"""(?mx)
    ^(?P<prefix>{LINE_PREFIX})
    (?P<mark>
        \[tab\][ ]\*\*(?P<label>.+)\*\*
      | \[left[ ]out:[ ](?P<left_out>[^\]\n]+)\]
      | \[tabs[ ]not[ ]in[ ]the[ ]HTML:[ ][^\]\n]+\]
      | \[end[ ]of[ ]tabs\]
    )[ \t]*$"""

_LONGEST_LANGUAGE = 20  # characters
_HAS_SYNTAX = re.compile(r"[*_`<~]|\]\(")
_HTML_TAGS = (
    "a|b|i|p|br|hr|em|h[1-6]|div|span|img|script|style|iframe|table|pre|code|ul|ol|li|strong"
    "|form|input|html|body"
)
_MISREAD_IN_LINE = rf"""(?x)
    ( \$[^$\n]{{1,300}}\$ | \\\(.{{1,300}}?\\\) | \\\[.{{1,300}}?\\\]  # TeX stays as it is,
    | https?://\S+ )                                                   # and so does a URL
  | \*(?=[^\s*][^*\n]{{0,200}}(?<=\S)\*)                # the first sign of *a*
  | \*(?=\*[^\s*][^*\n]{{0,200}}\*\*)                   # of **a**
  | (?<!\w)_(?=[^\s_][^\n]{{0,200}}?(?<=\S)_(?!\w))     # of _a_
  | `                                                   # any, as it may pair with one of ours
  | ~(?=~[^\s~][^~]{{0,200}}~~)                         # of ~~a~~
  | \](?=\()                                            # the middle of [a](b)
  | <(?=/?(?:{_HTML_TAGS})[\s/>]|!--)                   # <div> or <!--
"""
# The backslash goes where the match ends.
_MISREAD_AT_LINE_START = r"""(?mx)
    ^(?: (?=\#{1,6}(?:[ ]|$))           # a heading
       | (?=>|:(?:[ ]|$))               # a quotation or a definition
       | (?=~~~|`{3,}[^`\n]*$)          # a fence
       | (?=(?:[-=_*]{3,}|[-=])$)       # a rule, which may underline a heading
       | \d{3,9}(?=[.)][ ])             # "1974. A year" is no list item
    )"""


# Within a line


def escaped(text: str) -> str:
    """Put a backslash before the signs that would be read as emphasis, code, a link or HTML."""
    if not _HAS_SYNTAX.search(text):
        return text
    return re.sub(_MISREAD_IN_LINE, lambda match: match[1] or "\\" + match[0], text)


def wrapped(text: str, opening: str, closing: str) -> str:
    """Marks must touch their text, so white space moves outside them."""
    core = text.strip()
    if not core:
        return text
    lead = len(text) - len(text.lstrip())
    return f"{text[:lead]}{opening}{core}{closing}{text[lead + len(core) :]}"


def _fence_for(text: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", text))) if "`" in text else 0
    return "`" * max(least, longest + 1)


def code_span(code: str) -> str:
    fence = _fence_for(code, 1)
    gap = " " if "`" in code else ""
    return wrapped(code.replace("\n", " "), fence + gap, gap + fence)


def link(text: str, target: str) -> str:
    """`text` is Markdown already. What precedes the link must go through `before_link`."""
    if text.count("[") != text.count("]"):
        text = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", text)
    return wrapped(text, "[", f"]({target})")


def before_link(markdown: str) -> str:
    """Escape a final "!", which would turn the link after it into an image."""
    return markdown[:-1] + "\\!" if markdown.endswith("!") else markdown


# Blocks


def may_hold_own_line(text: str) -> bool:
    """A quick test, which spares most texts the pattern."""
    return "[" in text and ("[tab" in text or "[left out: " in text or END_OF_TABS in text)


def without_own_lines(markdown: str) -> str:
    """Escape the lines of someone else's text that would pass for marks of ours."""
    if not may_hold_own_line(markdown):
        return markdown
    return re.sub(OWN_LINE, r"\g<prefix>\\\g<mark>", markdown)


def paragraph(lines: str) -> str:
    """Escape the starts of lines that would be read as another kind of block."""
    if "\n" in lines or not lines[:1].isalpha():
        lines = re.sub(_MISREAD_AT_LINE_START, r"\g<0>\\", lines)
    return without_own_lines(lines) if "[" in lines else lines


def is_table_row(line: str) -> bool:
    return line.startswith("| ") and line.endswith(" |")


def term(lines: str) -> str:
    """A paragraph that a definition follows. It must not pass for a table either."""
    escaped_lines = paragraph(lines).split("\n")
    return "\n".join("\\" + line if is_table_row(line) else line for line in escaped_lines)


def heading(level: int, title: str) -> str:
    """A heading that is not a post's, whatever its title says."""
    if level >= POST_LEVEL:
        title = title.replace(FACT_SEPARATOR, " \\· ")
    return f"{'#' * level} {title}"


def code_block(code: str, language: str = "") -> str:
    fence = _fence_for(code, 3)
    is_name = len(language) <= _LONGEST_LANGUAGE and re.fullmatch(r"[\w+#.-]*", language)
    return f"{fence}{language if is_name else ''}\n{code}\n{fence}"


def cell(text: str) -> str:
    """Lines in one cell stay apart: 4 above 250 is not 4 250."""
    lines = [line.strip() for line in text.replace("|", "\\|").split("\n")]
    return "<br>".join(filter(None, lines))


def table_of_cells(rows: Sequence[Sequence[str]]) -> str:
    """Like `table`, for rows of one length whose cells have been through `cell`."""
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    return table_of_cells([[*map(cell, row), *[""] * (width - len(row))] for row in rows])


# Our own marks


def _in_brackets(words: str) -> str:
    return "[" + one_line(words).replace("[", "(").replace("]", ")") + "]"


def left_out(what: str) -> str:
    """The line in place of what was dropped on a guess. `what` is such as "6 links"."""
    return _in_brackets(f"left out: {what}")


def tab_label(label: str) -> str:
    return f"[tab] **{escaped(label)}**"


def missing_tabs(labels: Iterable[str]) -> str:
    return _in_brackets(f"tabs not in the HTML: {', '.join(labels)}")


def post_line(
    author: str, date: str = "", score: str = "", accepted: bool = False, more: Sequence[str] = ()
) -> str:
    """The words of the heading that starts a post, in one form for every site."""
    facts = [author, date, score and f"score {score}", "accepted" if accepted else "", *more]
    # A name such as "bob · accepted" must not read as two facts.
    return FACT_SEPARATOR.join(filter(None, [one_line(fact).replace("·", "-") for fact in facts]))


def post_heading(line: str, level: int = POST_LEVEL) -> str:
    """`line` comes from `post_line`."""
    return f"{'#' * level} {line}"


def imitates_post(title: str) -> bool:
    """Whether a heading that was typed into a post reads like the start of another post."""
    return re.search(r"·\W{0,3}(?:\d{4}-\d\d-\d\d|score|accepted)", title) is not None
