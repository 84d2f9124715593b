"""Find a price that only a linked style sheet strikes out.

`<span class=a>$84</span> <span class=b>$61</span>` reads "$84 $61", and only the site's CSS says
which is void. Fetching sheets for every page would be slow, so the caller does this:

    if has_rival_prices(markdown, html):
        sheets = [download(address) for address in own_sheets(html, url)]
        markdown = convert(with_sheets(html, sheets))  # "~~$84~~ $61"

Nothing here touches the network.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from urllib.parse import urljoin, urlsplit

from fetchlib.extract.prices import has_price
from fetchlib.markdown.inline import without_links
from fetchlib.markup.parse.tokenizer import attributes, unescape_attribute

MOST_SHEETS = 8
UNREAD_NOTE = (
    "two prices stand side by side, and a style sheet that may strike one out could not be read"
)
_MOST_PAIRS = 20  # that are looked up in the HTML
_UNIT = 5  # characters on each side of a figure that may name its currency
_LONGEST_LINE = 120  # characters without links; a longer one is prose
# Two figures with little between them, but for a discount: "84 -27% now $61"
_TWO_FIGURES = r"""(?x)
    (?P<first>\d[\d.,]*)
    (?= (?P<gap>[^\d.,%|\#][^\d|\#]{0,20} (?:\d\d?[ ]?%[^\d|\#]{1,16})?)
        (?P<second>\d[\d.,]{0,14}) (?![\d.,%]) )?"""
# A gap that says how the two are related needs no style sheet.
_TELLING_GAP = r"""(?x)
    ~                           # ~~$84~~ $61
  | [-–—+/][ ]*\S{0,3}$         # $10 - $20
  | \b(?:and|or|to)\b           # $10 to $20
  | \w\w\W+\w\w                 # $61 compared with $84
"""
_NO_PRICE_OF_ITS_OWN = r"""(?x)
    \d [ ]?[-–—][ ]? [^\d\s]{0,3} [\d.,]+$     # the end of a range: $10 - $20
  | (?:^|\n) [ ]* \d{1,3}\.$                   # the number of a list's item
"""
_ADDRESSING_TAG = r"(?i)<(link|base)\s([^<>]{1,3000})>"


def _short_lines(markdown: str) -> Iterator[str]:
    """The lines that may be price tags. A bar stands for each of the others."""
    is_in_code = False
    for line in markdown.split("\n"):
        if line.startswith("```"):
            is_in_code = not is_in_code
        is_other = is_in_code or "`" in line or line.startswith("|")
        if not is_other and "](" in line and len(line) < 5 * _LONGEST_LINE:
            line = without_links(line)
        yield "|" if is_other or len(line) > _LONGEST_LINE else line


def _is_price(text: str, start: int, end: int) -> bool:
    return has_price(text[max(start - _UNIT, 0) : end + _UNIT])


def _rival_figures(markdown: str) -> Iterator[tuple[str, str]]:
    """The figures of different prices that stand side by side, with neither struck out."""
    text = "\n".join(_short_lines(markdown)).replace("*", "")
    for pair in re.finditer(_TWO_FIGURES, text):
        if pair["second"] in (None, pair["first"]) or re.search(_TELLING_GAP, pair["gap"]):
            continue
        if re.search(_NO_PRICE_OF_ITS_OWN, text[max(pair.start() - 2 * _UNIT, 0) : pair.end()]):
            continue
        if _is_price(text, *pair.span("first")) and _is_price(text, *pair.span("second")):
            yield pair["first"], pair["second"]


def _units(figure: str) -> str:
    """The figure without its cents."""
    return re.sub(r"[.,]\d{0,2}$", "", figure)


def _has_own_element(figure: str, html: str) -> bool:
    """Whether CSS could strike out the price alone. Its sign and its cents may stand apart."""
    units = re.escape(_units(figure))
    price = (
        rf">\s*(?:[^<>\d\s][^<>\d]{{0,12}})?{units}(?:[.,]\d{{0,2}})?(?:&nbsp;)?[^<>\d]{{0,5}}\s*<"
    )
    return re.search(price, html) is not None


def has_rival_prices(markdown: str, html: str) -> bool:
    """Whether a page with linked sheets shows two prices, of which one may be struck out."""
    if "stylesheet" not in html:
        return False
    pairs = islice(_rival_figures(markdown), _MOST_PAIRS)
    dearer = {max(pair, key=lambda one: float(re.sub(r"\D", "", _units(one)))) for pair in pairs}
    return any(_has_own_element(figure, html) for figure in dearer)


def _is_own(address: str, page: str) -> bool:
    """Whether it is at the page's origin, or under its name: static.shop.example for the shop."""
    sheet, site = urlsplit(address), urlsplit(page)
    if sheet.scheme not in ("http", "https") or "@" in sheet.netloc:
        return False
    name = site.netloc.rpartition("@")[2].lower().removeprefix("www.")
    return f".{sheet.netloc.lower()}".endswith(f".{name}")


def _is_sheet_for_screen(link: dict[str, str]) -> bool:
    relations = link.get("rel", "").lower().split()
    is_for_print = link.get("media") == "print" and "onload" not in link  # which switches it on
    is_off = is_for_print or "alternate" in relations or not link.get("href")
    return "stylesheet" in relations and not is_off


def own_sheets(html: str, url: str) -> list[str]:
    """The addresses of the site's own sheets for the screen, in the order in which they apply."""
    base, addresses = url, []
    for tag, inside in re.findall(_ADDRESSING_TAG, html):
        attrs = attributes(inside)
        with suppress(ValueError):
            address = urljoin(base, unescape_attribute(attrs.get("href", "")).strip())
            if tag.lower() == "base":
                base = address
            elif _is_sheet_for_screen(attrs) and _is_own(address, url):
                addresses.append(address)
    unique = list(dict.fromkeys(addresses))
    likeliest = sorted(unique, key=lambda one: not re.search("(?i)price|product|shop", one))
    return sorted(likeliest[:MOST_SHEETS], key=unique.index)


def with_sheets(html: str, sheets: Iterable[str]) -> str:
    """Put the sheets' rules about striking out into the page, which is unchanged if none does."""
    from fetchlib.markup.repair.styling import striking_rules

    rules = striking_rules("\n".join(sheets))
    return f"<style>{rules}</style>{html}" if rules else html
