"""The page that continues this one. The next chapter or the next post of a blog does not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from urllib.parse import quote, unquote, urljoin

from fetchlib.extract.address import head_links
from fetchlib.extract.page import Reading
from fetchlib.markup.blocks.block import Block
from fetchlib.markup.parse.tree import Element

_LONGEST_URL = 1000  # characters
_MOST_CANDIDATES = 40
_AFTER_THE_TEXT = 25  # blocks
_NEXT_WORDS = frozenset(
    "next,next page,older posts,weiter,nächste,nächste seite,suivant,suivante,page suivante"
    ",siguiente,próxima,successiva,volgende,następna,далее,следующая,вперёд,다음,다음 페이지"
    ",次へ,次のページ,下一页,下一頁".split(",")
)
_ARROWS = " >»›→⟩❯\n\t\r\xa0"
# Matches "page/2" in "/news/page/2", "start=20" in "?t=5&start=20", and "p=3" in "?p=3".
_PAGING = r"""(?ix)
    (?<![a-z]) (?<!comment-) (?<![a-f\d]{6}_)      # not the end of a word or of a widget's key
    (?: (?:page(?:d|_?no|_?num(?:ber)?|n_\d)? | pagina | seite | pg | pn) [=/_-]?
      | (?:start|offset|st)=                       # a count of posts to skip
    ) (\d{1,5}) (?!\w)
  | (?<=[?&/]) p [=/]? (\d{1,2}) (?!\w)            # a longer number is a post's id
"""
_SAFE_IN_URL = "%/:?&=;,+@!$'*~[]"


def _label(anchor: Element) -> str:
    nodes = [*anchor.children[:4]]
    for node in nodes[:4]:
        if not isinstance(node, str):
            nodes += node.children[:2]
    return "".join([node[:40] for node in nodes if isinstance(node, str)]).strip(_ARROWS).lower()


def _candidates(page: Reading, reach: int) -> Iterator[tuple[str, str]]:
    """Yield each target, with what points to it: "rel", "word", or a page number."""
    for target in head_links(page.html, "next"):
        yield target, "rel"
    numbered = []
    for anchor in page.tree.by_tag["a"]:
        attrs = anchor.attrs
        if anchor.end > reach:
            break
        if "next" in attrs.get("rel", ""):
            yield anchor.get("href"), "rel"
        elif not attrs.get("href", "").strip("abcdefghijklmnopqrstuvwxyz/:.-_#"):
            continue  # most links, which have no number
        elif (label := _label(anchor)) in _NEXT_WORDS or "next" in attrs.get("class", "").lower():
            yield anchor.get("href"), "word"
        elif label.isdecimal() and len(label) < 5:
            numbered.append((anchor.get("href"), label))
    yield from numbered


def _split(url: str) -> tuple[list[str], int]:
    """Return the words of a URL without its paging, and the number in that paging."""
    url = re.sub(r"[?&;](?:s|sid|phpsessid|srsltid|utm_\w+)=[^&;]*", "", unquote(url).lower())
    address = url.partition("://")[2].partition("#")[0].removeprefix("www.")
    paging = re.search(_PAGING, address)
    number = int(paging[1] or paging[2]) if paging else 0
    words = re.findall(r"[^\W_]+", re.sub(_PAGING, "", address))
    return [word for word in words if word not in ("html", "htm", "php", "index")], number


def _continues(url: str, target: str, sign: str) -> bool:
    (words, number), (target_words, target_number) = _split(url), _split(target)
    if target_number:
        is_later = target_number > max(number, 1)
        if sign.isdecimal():
            is_later = is_later and int(sign) == max(number, 1) + 1
        is_same = set(words) <= set(target_words) or set(target_words) <= set(words)
        is_same = is_same and abs(len(words) - len(target_words)) < len(words)
        return is_later and (is_same or (sign == "rel" and words[:1] == target_words[:1]))
    # Without a word for it, only the step from the first page to the second is beyond doubt.
    return sign in ("rel", "word", "2") and target_words == [*words, "2"]


def _reach(page: Reading, shown: list[Block]) -> int:
    """An article's pager follows its text. One further down belongs to a list of other stories."""
    is_article = page.metadata.tags.get("og:type") == "article" or "article" in page.metadata.types
    if is_article and shown and shown[-1] in page.blocks:
        return page.blocks.index(shown[-1]) + _AFTER_THE_TEXT
    return len(page.blocks)


def next_page(page: Reading, shown: list[Block]) -> str:
    candidates = list(islice(_candidates(page, _reach(page, shown)), _MOST_CANDIDATES))
    if not candidates:
        return ""
    own_urls = {page.url[:_LONGEST_URL], page.metadata.tags.get("og:url", "")[:_LONGEST_URL]}
    own_urls = {url for url in own_urls if "://" in url and _split(url)[1] == _split(page.url)[1]}
    for reference, sign in candidates:
        with suppress(ValueError):
            target = urljoin(page.base, reference.strip()).partition("#")[0]
            is_web = target.startswith(("http://", "https://")) and len(target) < _LONGEST_URL
            if is_web and any(_continues(url, target, sign) for url in own_urls):
                return quote(target, _SAFE_IN_URL)
    return ""
