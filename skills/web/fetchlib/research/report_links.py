"""The links and footnotes of a report, and its text with them masked.

Masking keeps every offset: `see [a](b.md)` becomes "see " and nine MASK characters. A footnote's
mark counts as a link to whatever the footnote cites.
"""

from __future__ import annotations

import re
from bisect import bisect_left

from fetchlib.base.typed import NamedTuple
from fetchlib.text.structure import structure_of

MASK = "\ue000"  # stands for a link or a code span, so that their quotation marks are not read
_CODE = r"``[^\n]{1,500}?``|`[^`\n]{1,500}`"
_LABEL = r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,20000})\]"
# (page.md), (<my page.md>) or (page.md "A title")
_TARGET = (
    r"\(\s*(?:<(?P<bracketed>[^<>\n]{1,2100})>|(?P<bare>(?:[^()\n\"]|\([^()\s]{0,200}\)){1,2100}))"
    r'(?:"[^"\n]{0,300}"\s*)?\)'
)
_NOTE_NAME = r"\[\^(?P<note>[^\[\]\s]{1,99})\]"
_AUTOMATIC = r"<(?P<automatic>https?://[^<>\s]{1,2100})>"
_REFERENCE = r"(?<!\d\])\[(?P<reference>[^\[\]^]{0,99})\]"  # [FAQ][faq], but not [1][2]
_NUMBERED = r"(?<=[^\[\d]\d\])\[(?P<numbered>\w{1,99})\]"  # [Python 3][py]
_LINK = re.compile(
    rf"{_CODE}|{_NOTE_NAME}|{_AUTOMATIC}|(?P<image>!?){_LABEL}(?:{_TARGET}|{_REFERENCE}|{_NUMBERED})?"
)
# [faq]: faq.md "A title"
_DEFINITION = r"""(?m)^ {0,3}\[([^\[\]\n^]{1,99})\]: *<?([^\s<>]+)>?(?: +["'(].*)?$"""
_FOOTNOTE = rf"(?m)^ {{0,3}}{_NOTE_NAME}:(?P<body>.*(?:\n{{1,2}}(?: {{2}}|\t).*)*)"
_BARE_SOURCE = rf"https?://[^\s<>{MASK}]+|(?<!\S)[^\s{MASK}\"“(]{{1,500}}\.md\b"
_WRITTEN_MARKS = {
    "&quot;": '"', "＂": '"', "&ldquo;": "“", "&rdquo;": "”",
    "<q>": "“", "</q>": "”", "<blockquote>": "“", "</blockquote>": "”",
}  # fmt: skip
_MOST_PER_NOTE = 10  # links


class ReportLink(NamedTuple):
    start: int
    end: int
    target: str
    is_note_mark: bool = False  # then the link itself is in the footnote


class LinkText(NamedTuple):
    start: int
    end: int
    link: ReportLink


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _without_code_blocks(text: str) -> str:
    parts, position = [], 0
    for fence in structure_of(text).fences:
        parts += [text[position : fence.start], blank(text[fence.start : fence.end])]
        position = fence.end
    return "".join(parts) + text[position:]


def _with_plain_marks(text: str) -> str:
    for written, mark in _WRITTEN_MARKS.items():
        padded = mark.ljust(len(written)) if mark == "”" else mark.rjust(len(written))
        text = text.replace(written, padded)
    return text


def _without_end_punctuation(url: str) -> str:
    url = url.rstrip(".,;:")
    return url[:-1] if url.endswith(")") and "(" not in url else url


class ReportLinks:
    """`text` is the report without code blocks, and `masked` is that without links too."""

    def __init__(self, report: str) -> None:
        text = _with_plain_marks(_without_code_blocks(report))
        self._targets = {name.casefold(): target for name, target in re.findall(_DEFINITION, text)}
        text = re.sub(_DEFINITION, lambda match: blank(match[0]), text)
        footnotes = list(re.finditer(_FOOTNOTE, text))
        self.text = re.sub(_FOOTNOTE, self._as_list_item, text)
        self.all: list[ReportLink] = []
        self.labels: list[LinkText] = []
        self._note_marks: list[re.Match[str]] = []
        self.masked = _LINK.sub(self._mask, self.text)
        self._starts = [link.start for link in self.all]
        self._add_footnotes(footnotes)

    @staticmethod
    def _as_list_item(footnote: re.Match[str]) -> str:
        return "-".ljust(footnote.start("body") - footnote.start()) + footnote["body"]

    def _mask(self, match: re.Match[str]) -> str:
        label = match["label"]
        name = match["reference"] or match["numbered"] or label or ""
        target = match["bracketed"] or match["bare"] or match["automatic"]
        target = target or self._targets.get(name.casefold())
        if match["note"]:
            self._note_marks.append(match)
        elif target and not match["image"]:
            self.all.append(ReportLink(*match.span(), target.strip()))
            if label:
                self.labels.append(LinkText(*match.span("label"), self.all[-1]))
        is_plain_text = label is not None and not target
        return match[0] if is_plain_text else MASK * len(match[0])

    def _add_footnotes(self, footnotes: list[re.Match[str]]) -> None:
        sources: dict[str, list[ReportLink]] = {}
        added = []
        for footnote in footnotes:
            found = re.compile(_BARE_SOURCE).finditer(self.masked, *footnote.span("body"))
            bare = [ReportLink(*url.span(), _without_end_punctuation(url[0])) for url in found]
            sources[footnote["note"].casefold()] = self.between(*footnote.span("body")) + bare
            added += bare
        for mark in self._note_marks:
            cited = sources.get(mark["note"].casefold(), [])[:_MOST_PER_NOTE]
            added += [ReportLink(*mark.span(), link.target, is_note_mark=True) for link in cited]
        self.all = sorted(self.all + added)
        self._starts = [link.start for link in self.all]

    def between(self, start: int, end: int, most: int | None = None) -> list[ReportLink]:
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end)
        return self.all[first : last if most is None else min(last, first + most)]
