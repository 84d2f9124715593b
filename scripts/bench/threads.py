"""Check that each post stands under its own author, on the forum pages that declare theirs.

usage: python -m scripts.bench.threads CORPUS [--blind]

lxml reads the declarations: microdata, JSON-LD and data-author attributes. The skill reads some of
them too, so --blind takes them out of the page first, which tests the reading of bare structure.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import html as lxml_html

from fetchlib.errors import Failure
from fetchlib.extract import extract
from scripts import corpus

PROBE = 8  # words by which a post is found in the output
DECLARATIONS = r"""\s(?:item(?:prop|type)|data-author)=(?:"[^"]*"|'[^']*'|[^\s>]+)|ld\+json"""
POST_TYPE = r"(?:Question|Answer|Comment|Posting)$"


def own(scope: Any, name: str) -> list[Any]:
    found = scope.xpath(f".//*[@itemprop='{name}']")
    return [e for e in found if e.xpath("ancestor::*[@itemtype][1]") == [scope]]


def unquoted(element: Any) -> str:
    """Its longest stretch of text outside quotations."""
    texts = element.xpath(".//text()[not(ancestor::blockquote or ancestor::script)]")
    return str(max(texts, key=lambda text: len(text.strip()), default=""))


def in_markup(root: Any) -> Iterator[tuple[str, str]]:
    for scope in root.xpath("//*[@itemtype]"):
        people, texts = own(scope, "author"), own(scope, "text") + own(scope, "articleBody")
        if people and texts and re.search(POST_TYPE, scope.get("itemtype")):
            name = next(iter(people[0].xpath(".//*[@itemprop='name']")), people[0])
            yield name.get("content") or name.text_content(), unquoted(texts[0])
    for post in root.xpath("//*[@data-author][not(.//*[@data-author])][not(self::blockquote)]"):
        yield post.get("data-author"), unquoted(post)


def in_json(value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        person, text = value.get("author"), value.get("text") or value.get("articleBody")
        is_post = re.search(POST_TYPE, str(value.get("@type")))
        if is_post and isinstance(person, dict) and person.get("name") and isinstance(text, str):
            last_line = re.sub(r"<[^>]*>", "\n", text).strip().rpartition("\n")[2]
            yield unescape(person["name"]), unescape(last_line)  # quotations mostly come first
        value = list(value.values())
    for inner in value if isinstance(value, list) else []:
        yield from in_json(inner)


def declared(html: str) -> set[tuple[str, str]]:
    """Each post's author, and some words that the page has only there."""
    root = lxml_html.fromstring(html.encode(), parser=lxml_html.HTMLParser(encoding="utf-8"))
    posts = list(in_markup(root))
    for script in root.xpath("//script[contains(@type, 'ld+json')]"):
        try:
            posts += in_json(json.loads(script.text or "", strict=False))
        except ValueError:
            continue
    probes = [(name, corpus.words_in_any_script(text)[:PROBE]) for name, text in posts]
    shown = root.xpath("//body//text()[not(ancestor::blockquote or ancestor::script)]")
    whole = " ".join(corpus.words_in_any_script(" ".join(shown)))
    probed = {(name.strip(), " ".join(words)) for name, words in probes if len(words) == PROBE}
    return {(name, probe) for name, probe in probed if whole.count(probe) == 1}


def printed(markdown: str) -> list[tuple[str, str]]:
    """Each heading's first fact, and the words below it that are not quoted."""
    text = re.sub(r"(?m)^ *>.*", "", corpus.without_link_targets(markdown))
    parts = ["", *re.split(r"(?m)^## (.*)", text)]
    firsts = [heading.partition(" · ")[0] for heading in parts[::2]]
    names = ["" if re.match(r"\d{4}-\d\d-|score |\(", first) else first for first in firsts]
    return list(zip(names, (" ".join(corpus.words_in_any_script(p)) for p in parts[1::2])))


def verdicts(html: str, url: str, is_blind: bool) -> Iterator[tuple[str, str]]:
    posts = declared(html)
    try:
        page = extract(re.sub(DECLARATIONS, "", html) if is_blind else html, url) if posts else None
    except Failure:
        return
    sections = printed(page.text) if page else []
    for author, probe in sorted(posts):
        names = [name for name, words in sections if probe in words]
        if not names:
            yield "not printed", f"{author}: {probe}"
        elif corpus.words(author) in map(corpus.words, names):
            yield "right", ""
        else:
            yield "wrong" if all(names) else "no name", f"{names[0]!r} for {author!r}: {probe}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("--blind", action="store_true", help="hide the declarations from the skill")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for sample in corpus.load(options.corpus):
        if sample.kind == "forum":
            found = list(verdicts(sample.html(), sample.url, options.blind))
            counts["pages"] += bool(found)
            counts.update(verdict for verdict, _ in found)
            for verdict, detail in found:
                if verdict == "wrong":
                    print(f"{sample.id}: {detail}")
    print(
        ", ".join(f"{k} {counts[k]}" for k in ("pages", "right", "wrong", "no name", "not printed"))
    )


if __name__ == "__main__":
    main()
