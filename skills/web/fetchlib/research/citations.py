"""Find the quotations and links of a Markdown file, and which link vouches for which quotation."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from fetchlib.text.scan import Structure

_LABEL = r"\[((?:[^\[\]]|\[[^\[\]]{0,200}\]){0,600})\]"
_TARGET = r"""\(\s*(?:<([^<>\n]{1,2100})>|((?:[^()\n"]|\([^()\s]{0,200}\)){1,2100}))(?:"[^"\n]{0,300}"\s*)?\)"""
_CODE = r"``[^\n]{1,500}?``|`[^`\n]{1,500}`"
_LINK = re.compile(
    rf"{_CODE}|(!?){_LABEL}(?:{_TARGET}|\[([^\[\]]{{0,99}})\])?|<(https?://[^<>\s]{{1,2100}})>"
)
_DEFINITION = re.compile(
    r"^ {0,3}\[([^\[\]\n]{1,99})\]: *<?([^\s<>]+)>?(?: +[\"'(].*)?$", re.MULTILINE
)
_QUOTATION = re.compile(
    r'(?<![0-9A-Za-z])"(?=\S)((?:[^"“”]|“[^“”]{0,500}”){1,5000})["”]|“((?:[^“”]|“[^“”]{0,500}”){1,5000})”|“([^“”"]{1,5000})"|[„«]([^„“”«»]{1,5000})[“”»]'
    r"|[「『]([^「『」』]{1,5000})[」』]|(?<!\w)['‘](?=\S)((?:[^'‘’]|(?<=\w)['’](?=[a-z])){1,1000})['’](?![A-Za-z])"
)
_SENTENCE_END = re.compile(r"[.!?。]\s+[^\W\da-z]")
_QUOTE_MARKER = r"^ {0,8}(?:> ?)+"
_STARTS_UNIT = re.compile(r"\s*(?:[-*+] |\d+[.)] |#|\|)")
_MASK = (
    "\ue000"  # stands where a link or a code span is, so that their quotation marks are not read
)
_LONGEST_GAP = 200


class Link(NamedTuple):
    start: int
    end: int
    target: str


class Quotation(NamedTuple):
    start: int
    text: str
    links: list[Link]


def _units(text: str) -> Iterator[tuple[int, int, bool]]:
    """Start and end of each paragraph, list item and block quote, and whether it is a block quote."""
    start = position = 0
    was_quoted = False
    for line in [*text.split("\n"), ""]:
        is_quoted = re.match(_QUOTE_MARKER, line) is not None
        if not line.strip() or is_quoted != was_quoted or _STARTS_UNIT.match(line):
            if text[start:position].strip():
                yield (
                    start + len(text[start:position]) - len(text[start:position].lstrip("\n")),
                    position - 1,
                    was_quoted,
                )
            start = position
        was_quoted = is_quoted
        position += len(line) + 1


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


class Citations:
    def __init__(self, text: str) -> None:
        parts, position = [], 0
        for fence in Structure(text).fences:
            parts += [
                text[position : fence.start],
                re.sub(r"[^\n]", " ", text[fence.start : fence.end]),
            ]
            position = fence.end
        text = "".join(parts) + text[position:]
        self._definitions = {name.casefold(): target for name, target in _DEFINITION.findall(text)}
        self._text = _DEFINITION.sub(_blank, text)
        self.links: list[Link] = []
        self._masked = _LINK.sub(self._mask, self._text)
        self._link_starts = [link.start for link in self.links]
        self.quotations: list[Quotation] = []
        self._quoted_links: set[Link] = set()
        units = list(_units(self._masked))
        for (start, end, is_quoted), following in zip(units, [*units[1:], (0, 0, True)]):
            self.quotations += (
                self._block_quote(start, end, following) if is_quoted else self._inline(start, end)
            )
        self.links = [link for link in self.links if link not in self._quoted_links]

    def _mask(self, match: re.Match[str]) -> str:
        is_image, label, bracketed, bare, reference, automatic = match.groups()
        target = (
            bracketed
            or bare
            or automatic
            or self._definitions.get((reference or label or "").casefold())
        )
        if target and not is_image:
            self.links.append(Link(match.start(), match.end(), target.strip()))
        return _MASK * len(match[0]) if target or label is None else match[0]

    def _links_in(self, start: int, end: int) -> list[Link]:
        return self.links[
            bisect_left(self._link_starts, start) : bisect_left(self._link_starts, end)
        ]

    def _quotation(self, start: int, end: int, links: list[Link]) -> Quotation:
        self._quoted_links.update(
            self._links_in(start, end) if links else ()
        )  # a quoted page's own link cites nothing
        return Quotation(start, re.sub(f"(?m){_QUOTE_MARKER}", "", self._text[start:end]), links)

    def _cited_after(self, position: int, end: int) -> list[Link]:
        """The next link of the same sentence, and those right beside it."""
        first = bisect_left(self._link_starts, position)
        found: list[Link] = []
        for link in self.links[first : first + 10]:
            gap = self._masked[position : min(link.start, position + _LONGEST_GAP + 1)]
            is_new_sentence = _SENTENCE_END.search(gap) and not re.search(
                r"(?i)(?:source|see|from|per)\W*$", gap
            )
            if (
                link.start >= end
                or len(gap) > _LONGEST_GAP
                or is_new_sentence
                or (found and gap.strip(" ,;()\n"))
            ):
                break
            found.append(link)
            position = link.end
        return found

    def _inline(self, start: int, end: int) -> list[Quotation]:
        matches = _QUOTATION.finditer(self._masked, start, end)
        return [
            self._quotation(*match.span(match.lastindex or 0), self._cited_after(match.end(), end))
            for match in matches
        ]

    def _block_quote(
        self, start: int, end: int, following: tuple[int, int, bool]
    ) -> list[Quotation]:
        """Its link closes it, or opens the paragraph after it."""
        inline = self._inline(start, end)
        links = self._links_in(start, end)[-1:]
        opens_with_mark = inline and not self._masked[start : inline[0].start - 1].strip("> *_")
        if opens_with_mark and all(quotation.links for quotation in inline):
            return inline
        if links and len(self._masked[links[0].end : end].strip()) < 40:
            body = self._masked[start : links[0].start]
            # Words such as "— Ada Lovelace, " or "Source: " before the link are not part of what is quoted.
            credit = re.search(
                r"(?i)(?:\n[> ]*(?:[—–]|--?)[^\n]{0,100}|(?<=[.!?”\"]) (?:[—–]|--)[^\n.]{0,60}|\(?(?:source|출처): ?|\()$",
                body[-120:],
            )
            if self._masked[start : links[0].start].strip("> \n"):
                return [
                    self._quotation(
                        start, links[0].start - (len(credit[0]) if credit else 0), links
                    )
                ]
            return []
        links = self._links_in(following[0], following[1])[:1]
        is_credit = (
            links
            and links[0].start - following[0] < 60
            and len(self._masked[links[0].end : following[1]].strip()) < 80
        )
        return [
            self._quotation(
                start,
                end,
                links if is_credit or (links and links[0].start - following[0] < 4) else [],
            )
        ]
