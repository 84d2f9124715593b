"""Find the secrets in a URL or a header, and keep them out of what is shown or stored."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from fetchlib.base.typed import NamedTuple

MASK = "***"
MASK_NOTE = f"the page repeats a secret from the request, which is shown as {MASK}"
_NAME = r"([?&#;])([\w.%\[\]-]{1,60})="  # ?api_key=, or ;jsessionid= in a path
_VALUE = r"[^&#\s]*"
_VALUE_IN_PATH = r"[^&#?\s]*"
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


class Secret(NamedTuple):
    lead: str  # such as `api_key=`, for a value that is a secret only after it
    value: str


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
    """Whether it may be masked anywhere. `password` is also a word, which a page must keep."""
    return len(value) >= _DISTINCT and not (value.isalpha() and len(value) < 2 * _DISTINCT)


def _in_url(address: str, in_prose: bool) -> Iterator[Secret]:
    for name, match in _secret_parameters(address):
        if not _is_distinct(match[0]):
            yield Secret(f"{name}=", match[0])
        elif in_prose and _letters(name) in _MAY_BE_NAMES:
            yield Secret("=", match[0])  # a page should keep a name
        else:
            yield Secret("", match[0])


def _in_headers(headers: Iterable[tuple[str, str]]) -> Iterator[Secret]:
    for name, value in headers:
        if re.match(_PUBLIC_HEADER, name):
            continue
        if name.lower() == "cookie":
            values = [pair.partition("=")[2].strip(' "') for pair in value.split(";")]
        else:
            values = [item.split()[-1] for item in value.split(", ") if item.strip()]  # less Bearer
        yield from (Secret("", value) for value in values if _is_distinct(value))


def masked_text(
    text: str, addresses: Iterable[str], headers: Iterable[tuple[str, str]], in_prose: bool = True
) -> str:
    """A server's text, less its copies of the secrets that were sent in these URLs and headers."""
    sent = [secret for address in addresses for secret in _in_url(address, in_prose)]
    sent += _in_headers(headers)
    if not (sent and text):
        return text
    from fetchlib.base.echoes import without_copies

    return without_copies(text, sent, MASK)
