"""Tell from its classes or its style what an element is for, where its tag does not say."""

from __future__ import annotations

import re
from enum import Enum, auto


class Purpose(Enum):
    FORMULA = auto()
    CODE_BOX = auto()
    MAYBE_CODE = auto()  # its content decides
    GUTTER = auto()  # line numbers
    CONTROL = auto()  # a button to copy or edit
    STRUCK_OUT = auto()
    OLD_PRICE = auto()
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()
    CENTS = auto()
    IN_SERIES = auto()  # a parameter, whose comma CSS draws
    OWN_LINE = auto()
    CROSS = auto()  # an icon that means no
    HINT = auto()  # shown on hover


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
    (Purpose.FORMULA, "katex mathjax mwe", r"\bkatex|\bmathjax|mwe-math-element"),
    (
        Purpose.CODE_BOX,
        "syntaxhighlighter js cm codemirror w3",
        r"(?:^| )(?:syntaxhighlighter|js-file-line-container|cm-content|codemirror-code|w3-code)"
        r"(?: |$)",
    ),
    (
        Purpose.GUTTER,
        "gutter gutters lineno linenos linenodiv linenum linenums linenumber linenumbers line",
        r"gutter|lineno|line-?num",
    ),
    (
        Purpose.CONTROL,
        "editsection copy copybutton copybtn copycode codecopy",
        r"mw-editsection|copy-?(?:button|btn|code)|code-?copy",
    ),
    (
        Purpose.STRUCK_OUT,
        "through strike strikethrough strikeout striked struck crossed linethrough",
        # "price--strike", but not "no-strike" or "has-strikethrough"
        r"(?:^| )(?!\S{0,40}(?:\bno|has|with|not)[-_])(?:[\w-]{0,40}[-_])?"
        r"(?:line-?through|strike(?:-?through|-?out|d)?|struck|crossed-out)(?: |$)",
    ),
    (
        Purpose.OLD_PRICE,
        "old was compare original previous former before oldprice wasprice originalprice",
        r"(?:^| |__)(?:product-)?"  # "old-price", "card__price--was"
        rf"(?:(?:{_PRICE_STATE})[-_]?price|price[-_]{{0,2}}(?:{_PRICE_STATE}))(?: |$)",
    ),
    (
        Purpose.SUPERSCRIPT,
        "superscript sup super",
        r"(?:^| )(?:superscript|sup|align-super)(?: |$)",
    ),
    (Purpose.SUBSCRIPT, "subscript", r"(?:^| )subscript(?: |$)"),
    (Purpose.CENTS, "cents cent fraction decimal decimals", ""),
    (Purpose.IN_SERIES, "comma param parameter arg argument", ""),
    (
        Purpose.CROSS,
        "times xmark cross x close ban",
        r"(?:fa|bi|icon)-(?:circle-)?(?:times|x|cross|close|ban)",
    ),
    (
        Purpose.HINT,
        "tooltip tooltiptext popup",
        r"tooltip[-_]{0,2}(?:text|content|body)|popup-container",
    ),
    (Purpose.MAYBE_CODE, _CODE_WORDS, ""),
    (Purpose.OWN_LINE, "block", r"(?:^| )(?:d-)?block(?: |$)"),
)
_WORDS = [frozenset(words.split()) for _, words, _ in _BY_CLASS]
_ALL_WORDS = frozenset().union(*_WORDS)
_BY_STYLE = (
    (Purpose.STRUCK_OUT, "line-through"),
    (Purpose.SUPERSCRIPT, "vertical-align:super"),
    (Purpose.SUBSCRIPT, "vertical-align:sub"),
    (Purpose.MAYBE_CODE, "monospace"),
    (Purpose.MAYBE_CODE, "white-space:pre"),
    (Purpose.OWN_LINE, "display:block"),
)


def by_class(names: str) -> Purpose | None:
    names = names.lower()
    words = names.replace("-", " ").replace("_", " ").split()
    if _ALL_WORDS.isdisjoint(words):
        return None
    for (purpose, _, pattern), telling in zip(_BY_CLASS, _WORDS):
        if not telling.isdisjoint(words) and re.search(pattern, " ".join(names.split())):
            return purpose
    return None


def by_style(style: str) -> Purpose | None:
    style = style.lower().replace(" ", "")
    for purpose, declaration in _BY_STYLE:
        if declaration in style:
            return purpose
    return None


def by_attributes(attrs: dict[str, str]) -> Purpose | None:
    if any(name in attrs for name in SOURCE_ATTRIBUTES):
        return Purpose.FORMULA
    return Purpose.STRUCK_OUT if "true" in map(attrs.get, STRIKE_ATTRIBUTES) else None
