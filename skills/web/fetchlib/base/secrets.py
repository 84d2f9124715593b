"""Find the secrets in a URL or a header, and keep them out of what is shown or stored."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote

from fetchlib.base.sanitize import clean

MASK = "***"
MASK_NOTE = f"the page repeats a secret from the request, which is shown as {MASK}"
_NAME = r"([?&#;])([\w.%\[\]-]{1,60})="
_VALUE, _VALUE_IN_PATH = r"[^&#\s]*", r"[^&#?\s]*"
# Names are compared by their ending, in lower case and with letters only.
_SECRET_NAMES = tuple(
    "password passwd pwd secret signature credential jwt authorization apikey accesskey "
    "secretkey privatekey authkey subscriptionkey accesstoken apitoken authtoken bearertoken "
    "idtoken privatetoken refreshtoken securitytoken sessiontoken sessionid".split()
)
# A short value under one of these names is mostly the name of a thing.
_SHORTEST_SECRET = {"auth": 8, "token": 16, "key": 16, "sig": 16}
_MAY_BE_NAMES = ("key", "auth")  # even a long value of these may be one
_PAGING_TOKENS = ("pagetoken", "nexttoken", "continuationtoken", "paginationtoken")
_PUBLIC_HEADER = r"(?i)accept|user-agent|referer|origin|range|content-|cache-|if-|.*version"
_DISTINCT = 8  # characters from which a value is unlikely to stand in a page by chance
# A tag or Markdown's backslash, which a reader does not see; or what may stand for other text.
_MARKUP = r"(<[^<>]{1,200}>|\\(?=[\W_]))|&#?\w{1,30};|[^\0-~]+"


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, unquote(name))).lower()


def _is_secret(name: str, value: str) -> bool:
    letters = _letters(name)
    if letters.endswith(_SECRET_NAMES):
        return True
    if letters.endswith("token") and not letters.endswith(_PAGING_TOKENS):
        letters = "token"
    return letters in _SHORTEST_SECRET and len(value) >= _SHORTEST_SECRET[letters]


def _secret_parameters(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each one's name and value. One may stand inside another's value, as in ?next=/a?jwt=x."""
    end = 0
    for name in re.finditer(_NAME, text) if "=" in text else ():
        if name.start() < end:
            continue
        value = re.compile(_VALUE_IN_PATH if name[1] == ";" else _VALUE).match(text, name.end())
        if value and value[0] and _is_secret(name[2], value[0]):
            end = value.end()
            yield name[2], value


def masked_url(text: str) -> str:
    parts, position = [], 0
    for _, value in _secret_parameters(text):
        parts += [text[position : value.start()], MASK]
        position = value.end()
    return "".join(parts) + text[position:]


def is_credential(header_name: str) -> bool:
    return re.search("(?i)auth|cookie|token|key|secret|session|password", header_name) is not None


def _is_distinct(value: str) -> bool:
    """A password such as `test` or `password` is also a word, and masking that would alter data."""
    return len(value) >= _DISTINCT and not (value.isalpha() and len(value) < 2 * _DISTINCT)


def _in_url(address: str, in_prose: bool) -> Iterator[tuple[str, str]]:
    for name, match in _secret_parameters(address):
        value = match[0]
        if not _is_distinct(value):
            leads = [f"{name}=", f"{name}%3D"]
        elif in_prose and _letters(name) in _MAY_BE_NAMES:
            leads = ["=", "%3D"]  # a page should keep a name
        else:
            leads = [""]
        for spelling in (value, unquote(value), quote(value, safe="")):
            yield from ((lead, spelling) for lead in leads)


def _in_headers(headers: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for name, value in headers:
        if re.match(_PUBLIC_HEADER, name):
            continue
        if name.lower() == "cookie":
            values = [pair.partition("=")[2].strip() for pair in value.split(";")]
        else:
            values = [item.split()[-1] for item in value.split(", ") if item.strip()]  # less Bearer
        for secret in filter(_is_distinct, values):
            yield from (("", spelling) for spelling in (secret, quote(secret, safe="")))


def _as_shown(markup: re.Match[str]) -> str:
    """Padded to the same length, so that offsets hold."""
    from html import unescape

    if markup[1]:
        return "\0" * len(markup[0])
    return clean(unescape(markup[0])).ljust(len(markup[0]), "\1")


def _masked_across_markup(text: str, secrets: list[str]) -> str:
    """Such as `ab<wbr>c&#100;`. The tags stay, since they may open or close something."""
    spread = "|".join("[\0\1]*".join(map(re.escape, secret)) + "\1*" for secret in secrets)
    parts, position = [], 0
    for copy in re.finditer(spread, re.sub(_MARKUP, _as_shown, text)):
        if copy[0] not in secrets:  # a whole one that is left is part of a longer word
            tags = re.findall("<[^<>]*>", text[copy.start() : copy.end()])
            parts += [text[position : copy.start()], MASK, *tags]
            position = copy.end()
    return "".join(parts) + text[position:]


def masked_text(
    text: str, addresses: Iterable[str], headers: Iterable[tuple[str, str]], in_prose: bool = True
) -> str:
    """A server's text, less its copies of the secrets that were sent in these URLs and headers."""
    found = [secret for address in addresses for secret in _in_url(address, in_prose)]
    sent = dict.fromkeys([*found, *_in_headers(headers)])
    for lead, value in sent:
        if lead + value in text:
            text = re.sub(re.escape(lead + value) + r"(?![A-Za-z0-9])", lead + MASK, text)
    distinct = [value for lead, value in sent if not lead]
    return _masked_across_markup(text, distinct) if distinct else text
