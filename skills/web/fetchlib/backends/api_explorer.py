"""Swagger UI, Redoc and their like are empty shells that name a spec, which is read instead."""

from __future__ import annotations

import re
from collections.abc import Callable

from fetchlib.base.records import DATA, YAML, Source
from fetchlib.errors import ELSEWHERE, REFUSED, UNREADABLE, Failure, NeedsScripts
from fetchlib.net.redirects import RedirectChain

_LARGEST_SHELL, _SHELL_TEXT, _MOST_HOPS = 100_000, 300, 3
_MAKERS = r"(?i)swagger-?ui|<redoc|Redoc\.init|<rapi-doc|<elements-api|@scalar/api-reference"
_NOT_TEXT = r"(?is)<(script|style|noscript)\b.*?(?:</\1|\Z)|<[^<>]*>"
_IDLE = r"(?m)^[ \t]*//.*|<!--[\s\S]*?(?:-->|\Z)|ld\+json[^<]*"
_ADDRESS = r"""\s{0,9}["'`]([^"'`\s${]+)["'`](?!\s{0,9}\+)"""
_NAMERS = (  # the first that matches wins: a configUrl overrides the sample that `url` still names
    rf"(?i)(?:(?:spec-?url|apiDescriptionUrl|data-url) ?=|Redoc\.init\(){_ADDRESS}",
    rf"""\bconfigUrl["']?\s?:{_ADDRESS}""",
    rf"""\b(?:url|specUrl)["']?\s?:{_ADDRESS}""",
    r"""src=["']((?:[^"']{0,200}/)?(?:swagger-initializer|swagger-ui-init|index)\.js[^"']*)""",
)
_EXPLORER = "the page is an API explorer"


def _named_in(text: str) -> list[str]:
    text = re.sub(_IDLE, "", text[:_LARGEST_SHELL]).replace("\\/", "/").replace("&amp;", "&")
    text = re.sub(r"\\u(00[2-7][0-9A-Fa-f])", lambda escape: chr(int(escape[1], 16)), text)
    found = next(filter(None, (re.findall(namer, text) for namer in _NAMERS)), [])
    return list(dict.fromkeys(found))


def is_explorer(html: str) -> bool:
    if len(html) > _LARGEST_SHELL or not re.search(_MAKERS, html):
        return False
    return len("".join(re.sub(_NOT_TEXT, "", html).split())) < _SHELL_TEXT


def _spec_in(source: Source) -> Source | None:
    """Express and NestJS write the spec into the script that starts the explorer."""
    _, mark, rest = source.text.partition('"swaggerDoc": {')
    if mark:
        spec = "{" + rest.rpartition('"customOptions"')[0].rstrip(", \n")
        return source._replace(form=DATA, text=spec, is_file=False)
    is_spec = source.form in (DATA, YAML) and re.search(r'(?m)^paths:|"paths"', source.text)
    return source if is_spec else None


def spec_of(shell: Source, chain: RedirectChain, receive: Callable[[], Source]) -> Source:
    """By way of its starting script and its settings. The shell itself, if they name no spec."""
    page, source = chain.url, shell
    for _ in range(_MOST_HOPS):
        names = _named_in(source.text)
        if not names:
            break
        address = f"Its address: {chain.masked(names[0])[:500]}"
        try:
            chain.follow(page.follow(names[0]).address)  # a script's addresses are its page's
            address = f"Its address: {chain.final_url[:500]}"
            source = receive()
        except Failure as failure:
            code = REFUSED if failure.code == REFUSED else UNREADABLE
            cause = f"{_EXPLORER}, whose spec could not be read ({failure.cause})"
            raise Failure(code, cause, failure.remedy or ELSEWHERE, address) from None
        spec = _spec_in(source)
        if spec:
            which = f"the first of the {len(names)} specs" if len(names) > 1 else "the spec"
            note = f"{_EXPLORER}, and this is {which} that it names"
            return spec._replace(notes=(note, *spec.notes))
        if not re.search(r"\.js\b|config", names[0]):
            no_spec = NeedsScripts(f"{_EXPLORER}, and what it names is no spec", ELSEWHERE)
            no_spec.quoted = address
            raise no_spec
    return shell
