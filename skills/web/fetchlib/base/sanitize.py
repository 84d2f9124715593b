"""Remove what a terminal would obey or a reader could not see."""

from __future__ import annotations

import re

# A match starts at a suspect character and takes the whole run, so that clean text is scanned at full speed.
_SUSPECT = (
    "\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u2028-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\ud800-\udfff\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_RUN = f"[{_SUSPECT}]+"
_COLOUR = r"\x1b\[[0-9;]{0,40}m"
_JOINERS = ("\u200c", "\u200d", "\ufe0f\u200d")
_LINE_BREAKS = "\r\x0b\x0c\x85\u2028\u2029"
# England, Scotland and Wales: the only flags that are spelt with tag characters.
_FLAG_TAGS = ["".join(chr(0xE0000 + ord(c)) for c in f"gb{name}\x7f") for name in ("eng", "sct", "wls")]
_PLAIN_ASCII = bytes(range(32, 127)) + b"\n\t"


def _needed(match: re.Match[str]) -> str:
    run, text = match[0], match.string
    before = text[match.start() - 1] if match.start() else " "
    after = text[match.end() : match.end() + 1]
    if run in _JOINERS:
        return "" if before.isascii() else run
    if len(run) == 1 and ("\ufe00" <= run <= "\ufe0f" or "\U000e0100" <= run <= "\U000e01ef"):
        return run if not before.isascii() or after == "\u20e3" else ""  # one selector picks a glyph; more spell data
    if before == "\U0001f3f4" and run in _FLAG_TAGS:
        return run
    return "\n" * sum(map(run.count, _LINE_BREAKS))


def clean(text: str) -> str:
    """Drop control and invisible characters. Tabs, line breaks and the joiners of real scripts and emoji stay."""
    if text.isascii() and not text.encode().translate(None, _PLAIN_ASCII):
        return text
    if "\x1b" in text:
        text = re.sub(_COLOUR, "", text)
    return re.sub(_RUN, _needed, text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 300) -> str:
    """Fit text from elsewhere into a field, where a line break could forge the next field."""
    line = " ".join(clean(text[: limit * 20]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
