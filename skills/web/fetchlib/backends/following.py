"""Go on from a page that only points to another, whichever backend got it.

A refresh, a line of script or a frame leads to another page, and an API explorer leads to its spec.
Each step counts as a redirect of one chain, so it is judged and limited like any other.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from fetchlib.base.records import Form, Source
from fetchlib.base.secrets import MASK_NOTE
from fetchlib.errors import Failure
from fetchlib.net.redirects import RedirectChain
from fetchlib.net.response import Response

_ONE_FRAME = "the page is a set of frames, and this is the main one; --list-links shows the others"


def masked(source: Source, chain: RedirectChain) -> Source:
    """Mask the source's copies of the secrets that were sent, with a note if it had any."""
    text = chain.masked(source.text)
    return source._replace(
        text=text,
        title=chain.masked(source.title),
        notes=source.notes if text == source.text else (*source.notes, MASK_NOTE),
    )


def _leads_on(chain: RedirectChain, reference: str, response: Response | None) -> bool:
    """A page that reloads itself is the page, unless it has just set the cookie that it wants."""
    try:
        if chain.url.follow(reference).address != chain.url.address:
            return True
    except Failure:
        return True  # the chain names the fault
    return response is not None and len(chain.hops) == 1 and "set-cookie" in response.headers


def _addresses(references: tuple[str, ...], chain: RedirectChain) -> tuple[str, ...]:
    addresses = []
    for reference in references:
        with suppress(Failure):
            addresses.append(chain.masked_address(chain.url.follow(reference)))
    return tuple(addresses)


def to_the_page(
    chain: RedirectChain,
    get_page: Callable[[], tuple[Source, Response | None]],
    get_file: Callable[[], Source],
    raw: bool = False,
) -> Source:
    """Both getters read the chain's present URL. A service gives no Response of the site's."""
    frames: tuple[str, ...] = ()
    was_pointed_to = False
    while True:
        source, response = get_page()
        if source.form != Form.HTML and source.text.strip():
            break
        from fetchlib.backends import api_explorer  # only now, so that the request is sent sooner
        from fetchlib.markup import onward

        refresh = response.address_in("refresh") if response else ""
        pointer = onward.pointer(source.text, refresh, raw)
        if pointer and not _leads_on(chain, pointer.reference, response):
            pointer = None
        if not pointer and (raw or not api_explorer.is_explorer(source)):
            break
        was_pointed_to = True
        if response:
            chain.keep_cookies(response)
        if not pointer:
            source = api_explorer.spec_of(source, chain, get_file)
            break
        frames += _addresses(pointer.other_frames, chain)
        chain.follow(pointer.reference)
    if frames:
        source = source._replace(frames=frames, notes=(*source.notes, _ONE_FRAME))
    if was_pointed_to:  # the last page's validators say nothing about the first
        source = source._replace(freshness=source.freshness._replace(etag="", last_modified=""))
    return masked(source, chain)
