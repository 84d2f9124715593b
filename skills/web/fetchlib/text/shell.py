"""Write a page's words into a command that the reader may paste into bash or zsh."""

from __future__ import annotations

import re

from fetchlib.base.sanitize import one_line

_HARMLESS = r"[\w/.][\w/.,:@+-]*"  # zsh would expand a leading = or ~
_LONGEST_WORD = 2000  # characters


def shell_word(text: str) -> str:
    """Return the text as one word on one line. Both shells leave single quotes' content alone."""
    if not text.isprintable():
        text = one_line(text, _LONGEST_WORD)
    if re.fullmatch(_HARMLESS, text, re.ASCII) or re.fullmatch(r"--?[\w-]+", text, re.ASCII):
        return text
    return "'" + text.replace("'", "'\"'\"'") + "'"


def flag(name: str, value: str) -> str:
    return f"{name} {shell_word(value)}"
