"""Recognise what stands in for a page: a bot wall, an error page, a login form or a consent wall.

Each needs two signs on a short page, since any one of them also occurs on honest pages. The title
"Sign in" over a password field is a wall; the same title over a long guide is not.
"""

from __future__ import annotations

import re

from fetchlib.base.typed import NamedTuple
from fetchlib.errors import NeedsScripts, StandIn
from fetchlib.markdown.inline import without_links
from fetchlib.text import wall_words as words

LONGEST_STAND_IN = 3000  # characters
_LONGEST_BOT_WALL = 1500  # characters
_A_PAGE = 1200  # bytes of UTF-8, which measure what is said in any script about alike
_A_PARAGRAPH = 450  # bytes
_A_SENTENCE = 170  # bytes
_A_LABEL = 45  # bytes
_PAYWALL_NOTICE = 400  # characters
PAYWALL_NOTE = "this seems to be only a teaser: the page says that the rest is for subscribers"
_LOGIN_REMEDY = "If the user gave you a cookie or token, use --header; or try another source."


class Glimpse(NamedTuple):
    """A short page, without its menus."""

    url: str
    title: str
    headline: str
    lines: list[str]
    asks_password: bool = False


def _is_titled(pattern: str, *titles: str) -> bool:
    parts = [part for title in titles for part in [title, *re.split(r" [|–—·:-]+ |: |\|", title)]]
    return any(re.fullmatch(rf"(?i)\W*(?:{pattern})\W*", part[:120]) for part in parts)


def is_bot_wall(title: str, text: str, html: str = "") -> bool:
    if len(text) > _LONGEST_BOT_WALL:
        return False
    has_machinery = any(name in html for name in words.BOT_MACHINERY)
    if has_machinery and len(text) < 100:
        return True
    is_titled = _is_titled(words.BOT_TITLE, title, text.strip().partition("\n")[0])
    has_one_sign = len(text) < 250 or has_machinery or any(name in html for name in words.CAPTCHAS)
    if is_titled == has_one_sign:  # two signs, or none
        return is_titled
    return re.search(words.BOT_PHRASE, text) is not None


def _prose_size(page: Glimpse) -> int:
    """Count the bytes of the lines that are longer than a label or a button."""
    sizes = (len(line.encode()) for line in page.lines if line != page.headline)
    return sum(size for size in sizes if size > _A_LABEL)


def _is_error_page(page: Glimpse) -> bool:
    size = _prose_size(page)
    if size > _A_PAGE:
        return False
    is_phrased = re.search(words.ERROR_PHRASE, "\n".join(page.lines)) is not None
    if not is_phrased:  # the pattern for a title is slow to compile, so it is tried last
        return size < _A_SENTENCE and _is_titled(words.ERROR_TITLE, page.title, page.headline)
    if _is_titled(words.ERROR_TITLE, page.title, page.headline):
        return size < (_A_PAGE if len(page.lines) > 6 else _A_PARAGRAPH)
    return size < _A_SENTENCE * 1.5 and _is_titled(words.ERROR_TITLE, *page.lines[:3])


def _is_login_form(page: Glimpse) -> bool:
    size = _prose_size(page)
    if size >= _A_PAGE:
        return False
    asks = page.asks_password + bool(re.search(words.LOGIN_PHRASE, "\n".join(page.lines)))
    signs = asks + bool(re.search(words.LOGIN_PATH, page.url.partition("?")[0]))
    if signs:  # a title alone is never enough
        signs += _is_titled(words.LOGIN_TITLE, page.title, page.headline)
    if signs == 2:
        return size < (_A_PARAGRAPH if page.asks_password else _A_SENTENCE)
    is_bare = not size and not page.headline
    return signs > 2 or (is_bare and bool(asks))


def _is_consent_wall(page: Glimpse) -> bool:
    labels = [line for line in page.lines if len(line) < 2 * _A_LABEL and line[-1] != "."]
    if not any(re.search(words.CONSENT_BUTTON, label) for label in labels):
        return False
    on_topic = [line for line in page.lines if re.search(words.CONSENT_TOPIC, line)]
    share = _prose_size(page._replace(lines=on_topic)) / max(_prose_size(page), 1)
    is_named = _is_titled(words.CONSENT_TITLE, page.title, page.headline)
    if is_named or re.search(words.CONSENT_PATH, page.url.partition("?")[0]):
        return share > 0.3
    is_policy = re.search(words.CONSENT_TOPIC, page.headline or page.title) is not None
    return share > 0.85 and not is_policy


def refuse_stand_in(page: Glimpse) -> None:
    if _is_error_page(page):
        cause = "the site sent an error page in place of the page, though with status 200"
        raise StandIn(cause, "Check the URL, or search for the page.")
    if _is_login_form(page):
        raise StandIn("a login wall answered in place of the page", _LOGIN_REMEDY)
    if _is_consent_wall(page):
        raise StandIn("a consent wall answered in place of the page")


def is_waiting_notice(text: str) -> bool:
    """Such as "Loading…" or "This site needs JavaScript"."""
    return len(text) < 300 and re.search(words.WAITING_NOTICE, text) is not None


def is_still_loading(markdown: str) -> bool:
    """Tell whether a line or a value outside code is a placeholder, as in "Price: Loading…"."""
    prose = "".join(markdown.split("```")[::2])
    return re.search(words.PLACEHOLDER, prose) is not None


def is_paywall_notice(text: str) -> bool:
    return len(text) < _PAYWALL_NOTICE and any(
        map(text.lower().__contains__, words.PAYWALL_PHRASES)
    )


def refuse_markdown(url: str, title: str, markdown: str) -> None:
    """Refuse a wall or an error page that we have only as another extractor's Markdown."""
    if len(markdown) > 10 * LONGEST_STAND_IN or "```" in markdown:
        return
    text = without_links(markdown)
    if is_bot_wall(title, text):
        raise StandIn("it got a bot wall's challenge page")
    lines = [line.strip("#*-_=> \t") for line in text.split("\n")]
    lines = list(filter(None, lines))
    if sum(map(len, lines)) > LONGEST_STAND_IN:
        return
    headline = re.search(r"(?m)^#{1,3} +(.+)|^(.+)\n=+$", text)
    asks_password = any(len(line) < _A_LABEL and re.search(words.PASSWORD, line) for line in lines)
    heading = (headline[1] or headline[2]).strip("* ") if headline else ""
    refuse_stand_in(Glimpse(url, title, heading, lines, asks_password))
    if len(lines) < 3 and all(map(is_waiting_notice, lines)):
        raise NeedsScripts("it got only a notice to wait", "")


def notes_on_markdown(markdown: str) -> tuple[str, ...]:
    last_lines = without_links(markdown[-3000:]).split("\n")
    return (PAYWALL_NOTE,) if any(map(is_paywall_notice, last_lines)) else ()
