"""Pieces of Markdown that every writer makes alike."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fetchlib.base.sanitize import one_line

POST_LEVEL = 2
DEEPEST_LEVEL = 6


def fence_for(text: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", text))) if "`" in text else 0
    return "`" * max(least, longest + 1)


def code_block(code: str, language: str = "") -> str:
    fence = fence_for(code, 3)
    is_name = (
        len(language) <= 20
        and language.replace("+", "").replace("#", "").replace("-", "").isalnum()
    )
    return f"{fence}{language if is_name else ''}\n{code}\n{fence}"


def cell(text: str) -> str:
    """Lines in one cell stay apart: 4 above 250 is not 4 250."""
    lines = [line.strip() for line in text.replace("|", "\\|").split("\n")]
    return "<br>".join(filter(None, lines))


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    lines = [[*map(cell, row), *[""] * (width - len(row))] for row in rows]
    lines.insert(1, ["---"] * width)
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def post_line(
    author: str, date: str = "", score: str = "", accepted: bool = False, more: Sequence[str] = ()
) -> str:
    """The words of the heading that starts a post, in one form for every site."""
    facts = [author, date, score and f"score {score}", "accepted" if accepted else "", *more]
    # A name such as "bob · accepted" must not read as two facts.
    return " · ".join(filter(None, [one_line(fact).replace("·", "-") for fact in facts]))
