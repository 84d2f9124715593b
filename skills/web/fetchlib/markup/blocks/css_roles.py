"""Tell from its classes or its style what an element is for, where its tag does not say."""

from __future__ import annotations

import re

(
    ORDINARY,
    FORMULA,
    CODE_BOX,
    MAYBE_CODE,
    GUTTER,
    CONTROL,
    STRUCK_OUT,
    OLD_PRICE,
    SUPERSCRIPT,
    SUBSCRIPT,
    CENTS,
    IN_SERIES,
    OWN_LINE,
    CROSS,
    HINT,
) = range(15)

SOURCE_ATTRIBUTES = ("data-formula", "data-tex", "data-latex", "data-math", "data-equation")
STRIKE_ATTRIBUTES = ("data-strike", "data-a-strike", "data-strikethrough")

_CODE_WORDS = (
    "code codeblock console editor example fragment highlight hljs lang language lines listing "
    "mermaid mono plantuml snippet source terminal"
)
_PRICE_STATE = "old|was|compare|compare-?at|original|previous|former|before|crossed"
# A purpose, the words of a class name that may show it, and the pattern that decides. Words are
# looked up in a set, so that most pages compile few of the patterns.
_BY_CLASS = (
    (FORMULA, "katex mathjax mwe", r"\bkatex|\bmathjax|mwe-math-element"),
    (
        CODE_BOX,
        "syntaxhighlighter js cm codemirror w3",
        r"(?:^| )(?:syntaxhighlighter|js-file-line-container|cm-content|codemirror-code|w3-code)"
        r"(?: |$)",
    ),
    (
        GUTTER,
        "gutter gutters lineno linenos linenodiv linenum linenums linenumber linenumbers line",
        r"gutter|lineno|line-?num",
    ),
    (
        CONTROL,
        "editsection copy copybutton copybtn copycode codecopy",
        r"mw-editsection|copy-?(?:button|btn|code)|code-?copy",
    ),
    (
        STRUCK_OUT,
        "through strike strikethrough strikeout striked struck crossed linethrough",
        r"(?:^| )(?!\S{0,40}(?:\bno|has|with|not)[-_])(?:[\w-]{0,40}[-_])?"
        r"(?:line-?through|strike(?:-?through|-?out|d)?|struck|crossed-out)(?: |$)",
    ),
    (
        OLD_PRICE,
        "old was compare original previous former before oldprice wasprice originalprice",
        r"(?:^| |__)(?:product-)?"
        rf"(?:(?:{_PRICE_STATE})[-_]?price|price[-_]{{0,2}}(?:{_PRICE_STATE}))(?: |$)",
    ),
    (SUPERSCRIPT, "superscript sup super", r"(?:^| )(?:superscript|sup|align-super)(?: |$)"),
    (SUBSCRIPT, "subscript", r"(?:^| )subscript(?: |$)"),
    (CENTS, "cents cent fraction decimal decimals", ""),
    (IN_SERIES, "comma param parameter arg argument", ""),
    (
        CROSS,
        "times xmark cross x close ban",
        r"(?:fa|bi|icon)-(?:circle-)?(?:times|x|cross|close|ban)",
    ),
    (HINT, "tooltip tooltiptext popup", r"tooltip[-_]{0,2}(?:text|content|body)|popup-container"),
    (MAYBE_CODE, _CODE_WORDS, ""),
    (OWN_LINE, "block", r"(?:^| )(?:d-)?block(?: |$)"),
)
_WORDS = [frozenset(words.split()) for _, words, _ in _BY_CLASS]
_ALL_WORDS = frozenset().union(*_WORDS)
_BY_STYLE = (
    (STRUCK_OUT, "line-through"),
    (SUPERSCRIPT, "vertical-align:super"),
    (SUBSCRIPT, "vertical-align:sub"),
    (MAYBE_CODE, "monospace"),
    (MAYBE_CODE, "white-space:pre"),
    (OWN_LINE, "display:block"),
)


def by_class(names: str) -> int:
    names = names.lower()
    words = names.replace("-", " ").replace("_", " ").split()
    if _ALL_WORDS.isdisjoint(words):
        return ORDINARY
    for (purpose, _, pattern), telling in zip(_BY_CLASS, _WORDS):
        if not telling.isdisjoint(words) and re.search(pattern, " ".join(names.split())):
            return purpose
    return ORDINARY


def by_style(style: str) -> int:
    style = style.lower().replace(" ", "")
    for purpose, declaration in _BY_STYLE:
        if declaration in style:
            return purpose
    return ORDINARY


def by_attributes(attrs: dict[str, str]) -> int:
    if any(name in attrs for name in SOURCE_ATTRIBUTES):
        return FORMULA
    return STRUCK_OUT if "true" in map(attrs.get, STRIKE_ATTRIBUTES) else ORDINARY
