"""Find the quotations and cited sentences of a report, and which links vouch for each.

In `It "never blocks" ([FAQ](faq.md)), even at 5 GB.` the quotation is "never blocks", and its link
is the next one in the same sentence. The rest of that sentence is a *claim*, whose figures are
checked. A block quote is credited by links at its end, or by one that opens the next paragraph.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from fetchlib.base.typed import NamedTuple
from fetchlib.research import marks
from fetchlib.research.report_links import MASK, ReportLink, ReportLinks, blank
from fetchlib.text.structure import Span
from fetchlib.text.words import CLOSING_MARKS, LATIN_END, OTHER_END

_QUOTE_MARKER = r"^ {0,8}(?:[-*+] )?(?:> ?)+"
_STARTS_PARAGRAPH = r"\s*(?:[-*+] |\d+[.)] |#|\|)"
_NEW_SENTENCE = r"[.!?。]\s+[^\W\da-z]"  # but not ". (", where the link may still follow
_NAMES_SOURCE = r"(?i)(?:source|see|from|per|출처)\W*$"
_LONGEST_GAP = 200  # characters from a quotation to its link
_MOST_LINKS = 10  # of one quotation or sentence
# Words such as "— Ada Lovelace, " or "Source: " before a block quote's link are not quoted.
_CREDIT = r"""(?xi) (?:
      \n [> ]* (?:[—–]|--?) [^\n]{0,100}          # a line that starts with a dash
    | (?<=[.!?”"]) [ ] (?:[—–]|--) [^\n.]{0,60}   # a dash after the last sentence
    | \(? (?:source|출처): [ ]?
    | \(
) $"""
_LONGEST_CREDIT = 120  # characters
_AFTER_CLOSING_LINK = 40  # characters; with more, the link is one of the quoted page's own
# The paragraph after a block quote credits it if it is short, or starts with its link.
_CREDIT_LEAD = 60  # characters before the link of a short one
_CREDIT_TAIL = 80  # characters after that link
_BARE_LEAD = 4  # characters before a link that starts one, such as a dash
# A sentence takes along the links that follow its full stop: at once, in brackets, or last of all.
_LINKS_AFTER = rf"{MASK}+|\s?\((?:\w{{1,9}}:? )?{MASK}[{MASK},; ]*\)\.?|\s{MASK}+\.?$"
_SENTENCE_END = (
    rf"{LATIN_END}[{CLOSING_MARKS}]{{0,4}}(?:{_LINKS_AFTER})?(?=\s+[^\sa-z]|\s*$)|{OTHER_END}"
)
# Numbers that say where something stands, and claim nothing.
_NO_CLAIM = r"""(?x)
      \A\s* (?: \#+[ ]+[\d.]* | \d+[.)][ ] | \|[ ]*\d+[ ]*(?=\|) )  # of a heading, item or row
    | https?://\S+ | \[\^?\d+\] | \(\d\)
    | (?i: \b(?:pp?\.|pages?|sections?|chapters?|tables?|fig(?:\.|ures?)|lines?) | § )
      [ ]? \d[\d.–-]*                                               # pp. 3–5
"""


class Quotation(NamedTuple):
    start: int
    text: str
    links: list[ReportLink]
    is_paired: bool = True  # else it is only the text beside a lone mark


class Claim(NamedTuple):
    """A sentence with a link. `text` is the sentence without its links and quotations."""

    start: int
    text: str
    sentence: str
    links: list[ReportLink]


class _Paragraph(NamedTuple):
    start: int
    end: int
    is_quoted: bool


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    """A list item, a heading, a table's row and a whole block quote each count as one."""
    start = position = 0
    was_quoted = False
    for line in [*text.split("\n"), ""]:
        is_quoted = re.match(_QUOTE_MARKER, line) is not None
        if not line.strip() or is_quoted != was_quoted or re.match(_STARTS_PARAGRAPH, line):
            held = text[start : max(position - 1, 0)]
            if held.strip():
                yield _Paragraph(position - 1 - len(held.lstrip()), position - 1, was_quoted)
            start = position
        was_quoted = is_quoted
        position += len(line) + 1


class Citations:
    def __init__(self, report: str) -> None:
        self._links = ReportLinks(report)
        self._masked = self._links.masked
        self._paragraphs = list(_paragraphs(self._masked))
        self._paragraph_starts = [paragraph.start for paragraph in self._paragraphs]
        self._quoted_links: set[ReportLink] = set()  # a quoted page's own links cite nothing
        self._quoted: list[Span] = []
        found = [*self._in_prose(), *self._in_block_quotes()]
        found += self._in_link_texts()
        self.quotations = sorted(found)
        self.links = [link for link in self._links.all if link not in self._quoted_links]

    def _quotation(self, start: int, end: int, links: list[ReportLink]) -> Quotation:
        if links:
            self._quoted_links.update(set(self._links.between(start, end)) - set(links))
        self._quoted.append((start, end))
        text = re.sub(f"(?m){_QUOTE_MARKER}", "", self._links.text[start:end])
        return Quotation(start, text, links)

    def _paragraph_at(self, position: int) -> _Paragraph:
        return self._paragraphs[bisect_right(self._paragraph_starts, position) - 1]

    def _cited_after(self, position: int) -> list[ReportLink]:
        """Return the next link of the same sentence, and those right beside it."""
        found: list[ReportLink] = []
        end = self._paragraph_at(position - 1).end
        for link in self._links.between(position, end, _MOST_LINKS):
            if link.start - position > _LONGEST_GAP:
                break
            gap = self._masked[position : link.start]
            if re.search(_NEW_SENTENCE, gap) and not re.search(_NAMES_SOURCE, gap):
                break
            if found and not re.fullmatch(r"[\s,;()]*(?:(?:and|&)[\s(]+)?", gap):
                break
            found.append(link)
            position = link.end
        return found

    def _cited_within(self, start: int, end: int) -> list[ReportLink]:
        """Return a footnote's mark at the quotation's end, or a link that is all of it."""
        links = self._links.between(start, end)
        is_one_link = len(links) == 1 and not self._masked[start:end].strip(MASK + " *_.,")
        if is_one_link:
            return links
        return [link for link in links if link.is_note_mark and link.end >= end - 1]

    def _lone(self, position: int) -> Quotation:
        paragraph = self._paragraph_at(position)
        start = max(position - _CREDIT_LEAD // 2, paragraph.start)
        beside = self._links.text[start : min(position + _CREDIT_LEAD, paragraph.end)]
        return Quotation(position, beside, [], is_paired=False)

    def _between_marks(self, paragraphs: list[_Paragraph]) -> list[Quotation]:
        pairs = marks.Pairs(self._masked, [(one.start, one.end) for one in paragraphs])
        found = list(map(self._lone, pairs.lone))
        for start, end in pairs.quoted:
            links = self._cited_after(end + 1) or self._cited_within(start, end)
            found.append(self._quotation(start, end, links))
        return sorted(found)

    def _in_prose(self) -> Iterator[Quotation]:
        for is_quoted, run in groupby(self._paragraphs, lambda paragraph: paragraph.is_quoted):
            if not is_quoted:
                yield from self._between_marks(list(run))

    def _in_link_texts(self) -> Iterator[Quotation]:
        for start, end, link in self._links.labels:
            label = self._links.text[start:end]
            label = re.sub("`[^`]*`", lambda code: MASK * len(code[0]), label)
            if link not in self._quoted_links:
                for opening, closing in marks.Pairs(label, [(0, len(label))]).quoted:
                    links = [link, *self._cited_after(link.end)]
                    yield self._quotation(start + opening, start + closing, links)

    def _closing_links(self, quote: _Paragraph) -> list[ReportLink]:
        """Return the links that stand side by side at the end of a block quote."""
        links: list[ReportLink] = []
        for link in reversed(self._links.between(quote.start, quote.end)[-_MOST_LINKS:]):
            if links and self._masked[link.end : links[0].start].strip(" ,;()"):
                break
            links.insert(0, link)
        if links and len(self._masked[links[-1].end : quote.end].strip()) < _AFTER_CLOSING_LINK:
            return links
        return []

    def _credited_by(self, following: _Paragraph | None) -> list[ReportLink]:
        """Return the link that opens the paragraph after a block quote, or is most of it."""
        if not following or following.is_quoted:
            return []
        for link in self._links.between(following.start, following.end, 1):
            lead = link.start - following.start
            is_short = len(self._masked[link.end : following.end].strip()) < _CREDIT_TAIL
            if lead < _BARE_LEAD or (lead < _CREDIT_LEAD and is_short):
                return self._cited_after(link.start) if lead else [link]
        return []

    def _block_quote(self, quote: _Paragraph, following: _Paragraph | None) -> list[Quotation]:
        opening = self._masked[quote.start : quote.end].lstrip("> *_")[:1]
        if opening and opening in "\"“„«「『‘'":
            inline = self._between_marks([quote])
            if inline and all(quotation.links for quotation in inline):
                return inline
        links = self._closing_links(quote)
        body = self._masked[quote.start : links[0].start] if links else ""
        if not body.strip("> \n"):
            return [self._quotation(quote.start, quote.end, self._credited_by(following))]
        credit = re.search(_CREDIT, body[-_LONGEST_CREDIT:])
        end = links[0].start - (len(credit[0]) if credit else 0)
        return [self._quotation(quote.start, end, links)]

    def _in_block_quotes(self) -> Iterator[Quotation]:
        for paragraph, following in zip(self._paragraphs, [*self._paragraphs[1:], None]):
            if paragraph.is_quoted:
                yield from self._block_quote(paragraph, following)

    def _own_words(self) -> str:
        """Return the report with its links and quotations blanked."""
        text, parts, position = self._links.text, [], 0
        links = [(link.start, link.end) for link in self._links.all]
        for start, end in sorted(self._quoted + links):
            start = max(start, position)
            parts += [text[position:start], blank(text[start:end])]
            position = max(end, position)
        return "".join(parts) + text[position:]

    def claims(self) -> Iterator[Claim]:
        own_words = self._own_words()
        for start, end, is_quoted in self._paragraphs:
            if is_quoted:
                continue
            stops = re.compile(_SENTENCE_END).finditer(self._masked, start, end)
            for stop in [*(stop.end() for stop in stops), end]:
                links = self._links.between(start, stop, _MOST_LINKS)
                links = [link for link in links if link not in self._quoted_links]
                if links:
                    text = re.sub(_NO_CLAIM, " ", own_words[start:stop])
                    sentence = self._links.text[start:stop]
                    yield Claim(stop - len(sentence.lstrip()), text, sentence, links)
                start = stop
