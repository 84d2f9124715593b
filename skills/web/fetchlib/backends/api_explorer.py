"""Swagger UI, Redoc and their like are empty shells that name a spec, which is read instead."""

from __future__ import annotations

import re
from collections.abc import Callable
from html import unescape

from fetchlib.base.records import DATA, YAML, Source
from fetchlib.errors import REFUSED, UNREADABLE, Failure
from fetchlib.net.redirects import RedirectChain

_LARGEST_SHELL, _SHELL_TEXT, _MOST_HOPS = 100_000, 300, 3
_MAKERS = r"(?i)swagger-?ui|redoc|rapi-doc|elements-api|api-reference"
_NOT_TEXT = r"(?is)<(script|style|noscript)\b.*?(?:</\1|\Z)|<[^<>]*>"
_COMMENT = r"(?m)^[ \t]*//.*|<!--[\s\S]*?(?:-->|\Z)"
_ADDRESS = r"""\s{0,9}["'`]([^"'`\s${]+)["'`](?!\s{0,9}\+)"""
_NAMERS = (  # the first that matches wins: a configUrl overrides the sample that `url` still names
    rf"(?i)(?:spec-?url|apiDescriptionUrl|data-url)=(?:{_ADDRESS}|([^\s\"'>]+))",
    rf"Redoc\.init\({_ADDRESS}",
    rf"""\bconfigUrl["']?\s?:{_ADDRESS}""",
    rf"""\b(?:url|specUrl)["']?\s?:{_ADDRESS}""",
    r"""src=["']((?:[^"']{0,200}/)?(?:swagger-initializer|swagger-ui-init|index)\.js[^"']*)""",
)
_NOTE = "the page is an API explorer, and this is the spec that it names"


def _named_in(text: str) -> list[str]:
    text = re.sub(_COMMENT, "", text[:_LARGEST_SHELL]).replace("\\/", "/")
    found = next(filter(None, (list(re.finditer(namer, text)) for namer in _NAMERS)), [])
    return list(dict.fromkeys(unescape(match[match.lastindex or 0]) for match in found))


def is_explorer(html: str) -> bool:
    if len(html) > _LARGEST_SHELL or not re.search(_MAKERS, html):
        return False
    return len("".join(re.sub(_NOT_TEXT, "", html).split())) < _SHELL_TEXT and bool(_named_in(html))


def spec_of(html: str, chain: RedirectChain, receive: Callable[[], Source]) -> Source | None:
    """By way of the shell's starting script and its settings. None if they name no spec."""
    page, text = chain.url, html
    for _ in range(_MOST_HOPS):
        names = _named_in(text)
        if not names:
            return None
        try:
            address = page.follow(names[0])  # a script's addresses are relative to its page
            chain.follow(address.address)
            source = receive()
            is_spec = source.form in (DATA, YAML) and re.search(r'(?m)^paths:|"paths"', source.text)
            if not (is_spec or re.search(r"\.js\b|config", names[0])):
                raise Failure(UNREADABLE, "it is no OpenAPI spec")
        except Failure as failure:
            if re.search(r"\bindex\.js\b", names[0]):
                return None  # any application may have one
            raise _unread(failure, chain) from None
        if is_spec:
            others = f", the first of {len(names)}" * (len(names) > 1)
            return source._replace(notes=(_NOTE + others, *source.notes))
        text = source.text
    return None


def _unread(failure: Failure, chain: RedirectChain) -> Failure:
    cause = (
        f"the page is an API explorer, and the spec that it names gave no text ({failure.cause})"
    )
    remedy = failure.remedy or "Look for the spec elsewhere."
    code = REFUSED if failure.code == REFUSED else UNREADABLE
    return Failure(code, cause, remedy, quoted=f"The spec's address: {chain.final_url[:500]}")
