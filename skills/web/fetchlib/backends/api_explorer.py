"""Swagger UI, Redoc and their like are empty shells that name a spec, which is read instead."""

from __future__ import annotations

import re
from collections.abc import Callable

from fetchlib.base.records import Form, Source
from fetchlib.errors import ELSEWHERE, REFUSED, UNREADABLE, Failure, NeedsScripts
from fetchlib.markup.onward import rough_words
from fetchlib.net.redirects import RedirectChain

_LARGEST_SHELL = 100_000  # characters of HTML
_SHELL_TEXT = 300  # characters of text
_MOST_HOPS = 3  # a starting script, its settings, the spec
_MAKERS = (
    r"(?i)swagger-?ui|<redoc|Redoc\.init|<rapi-doc|<elements-api|drf-yasg"
    r"|@scalar/api-reference|Scalar\.createApiReference"
    r"""|id=["']?api-reference["']? [^<>]{0,99}data-"""
)
_MAKERS_WORDS = (
    "swagger",
    "redoc",
    "rapi-doc",
    "elements-api",
    "drf-yasg",
    "api-reference",
    "scalar.",
)
_DRAWN_CLASSES = ('class="swagger-ui', 'redoc-wrap"', 'class="scalar-app')  # of a rendered explorer
_NAMING_TAGS = r"(?is)<script\b.*?(?:</script>|\Z)|<(?:redoc|rapi-doc|elements-api)\b[^<>]*>"
_STYLES = r"(?is)<style\b.*?(?:</style>|\Z)"
_INERT = r"(?m)^[ \t]*//.*|<!--[\s\S]*?(?:-->|\Z)|ld\+json[^<]*"  # comments, and JSON-LD
# A quoted address that is whole: no `${name}` in it, and no `+` after it.
_ADDRESS = r"""\s{0,9}["'`]([^"'`\s${]+)["'`](?!\s{0,9}\+)"""
_BY_URL_KEY = rf"""\b(?:url|specUrl)["']?\s?:{_ADDRESS}"""
_NAMERS = (  # the first that matches wins: a configUrl overrides the sample that `url` still names
    rf"(?i)(?:(?:spec-?url|apiDescriptionUrl|data-url) ?=|Redoc\.init\(){_ADDRESS}",
    rf"""\bconfigUrl["']?\s?:{_ADDRESS}""",
    _BY_URL_KEY,
    r"""src=["']((?:[^"']{0,200}/)?(?:swagger-initializer|swagger-ui-init|index)\.js[^"']*)""",
)
_YASG_SPEC = "?format=openapi"  # drf-yasg names no spec, and serves it at the page's own address
_EXPLORER = "the page is an API explorer"


def _named_in(text: str) -> list[str]:
    text = re.sub(_INERT, "", text[:_LARGEST_SHELL])
    text = text.replace("\\/", "/").replace("&amp;", "&").replace("&quot;", '"')
    text = re.sub(r"\\u(00[2-7][0-9A-Fa-f])", lambda escape: chr(int(escape[1], 16)), text)
    for namer in _NAMERS:
        if found := re.findall(namer, text):
            return list(dict.fromkeys(found))
        if "drf-yasg" in text and namer == _BY_URL_KEY:
            return [_YASG_SPEC]
    return []


def _as_shell(page: Source) -> str:
    """Undo a browser's drawing of an explorer, whose operations are folded and lack parameters."""
    html = page.text
    if page.via == "direct":  # what a site has drawn itself is whole
        return html
    starts = [html.find(mark) for mark in _DRAWN_CLASSES if mark in html]
    if not starts:
        return html
    above, drawn = html[: min(starts)], html[min(starts) :]
    return re.sub(_STYLES, "", above) + ">" + "".join(re.findall(_NAMING_TAGS, drawn))


def is_explorer(page: Source) -> bool:
    shell = _as_shell(page)
    if len(shell) > _LARGEST_SHELL or not any(map(shell.lower().__contains__, _MAKERS_WORDS)):
        return False
    return bool(re.search(_MAKERS, shell)) and len("".join(rough_words(shell))) < _SHELL_TEXT


def _spec_in(source: Source) -> Source | None:
    """Express and NestJS write the spec into the script that starts the explorer."""
    _, mark, rest = source.text.partition('"swaggerDoc": {')
    if mark:
        spec = "{" + rest.rpartition('"customOptions"')[0].rstrip(", \n")
        return source._replace(form=Form.DATA, text=spec, is_file=False)
    is_spec = source.form in (Form.DATA, Form.YAML) and re.search(
        r'(?m)^paths:|"paths"', source.text
    )
    return source if is_spec else None


def spec_of(shell: Source, chain: RedirectChain, receive: Callable[[], Source]) -> Source:
    """Return the spec, by way of the starting script and its settings; or the shell, if none."""
    page = chain.url
    source = shell._replace(text=_as_shell(shell))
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
