"""Compare the skill's tokenizer with html.parser over the corpus.

usage: python -m scripts.bench.tokenizer CORPUS

Tags, attributes (to 1,000 characters) and words must agree.
"""

from __future__ import annotations

import sys
from html.parser import HTMLParser
from itertools import zip_longest

from fetchlib.markup.parse import tokenizer
from scripts import corpus

Event = tuple[str, object]


class Reference(HTMLParser):
    """Gives tags and text, and passes over what the tokenizer takes as one piece."""

    def __init__(self) -> None:
        super().__init__()
        self.events: list[Event] = []
        self.text: list[str] = []
        self._inside = ""

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self._inside and tag not in tokenizer.OPAQUE:
            self.events.append(
                (tag, {name: (value or "")[:1000] for name, value in reversed(attrs)})
            )

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_startendtag(tag, attrs)
        self._inside = self._inside or (tag if tag in tokenizer.OPAQUE else "")

    def handle_endtag(self, tag: str) -> None:
        if not self._inside and tag not in tokenizer.OPAQUE:
            self.events.append((tag, None))
        self._inside = "" if tag == self._inside else self._inside

    def handle_data(self, data: str) -> None:
        if not self._inside:
            self.text.append(data)


def difference(html: str) -> str:
    reference = Reference()
    reference.feed(html)
    reference.close()
    events: list[Event] = []
    texts, previous = [], ""
    for text, tag, inside in tokenizer.tokenize(html):
        texts.append("" if previous in tokenizer.OPAQUE else text)
        previous = "" if inside is None else tag
        if tag and tag not in tokenizer.OPAQUE:
            attrs = {
                name: tokenizer.unescape(value)[:1000]
                for name, value in tokenizer.attributes(inside or "").items()
            }
            events.append((tag, None if inside is None else attrs))
    pairs = [
        *zip_longest(events, reference.events),
        *zip_longest("".join(texts).split(), "".join(reference.text).split()),
    ]
    return next(
        (f"{ours!r:.150} against {theirs!r:.150}" for ours, theirs in pairs if ours != theirs), ""
    )


def main(folder: str) -> None:
    samples = corpus.load(folder)
    differences = [
        f"{sample.id}: {found}" for sample in samples if (found := difference(sample.html()))
    ]
    agreeing = len(samples) - len(differences)
    print(*differences, f"{agreeing} of {len(samples)} pages agree", sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
