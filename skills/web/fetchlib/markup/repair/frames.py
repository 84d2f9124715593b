"""Embedded frames: one that carries its document is read, any other leaves its address."""

from __future__ import annotations

from collections.abc import Callable

from fetchlib.errors import over_limit
from fetchlib.markup.onward import is_shown_frame
from fetchlib.markup.parse.tree import MAX_ELEMENTS, Element, Hides, Tree, parse
from fetchlib.markup.repair.visibility import Visibility

_ADVERTS = ("advert", "sponsored", "3rd party ad")
_NOT_CONTENT = (
    *("doubleclick.", "googlesyndication.", "googletagmanager.", "adsystem.", "/ads/", "adserver"),
    *("captcha", "/plugins/like", "/plugins/share", "_button", "widgets.wp.com/likes"),
)


def source(frame: Element) -> str:
    return frame.get("data-src") or frame.get("data-lazy-src") or frame.get("src")


def label(frame: Element) -> str:
    """What to call a frame that is worth a link, or ""."""
    address = source(frame)
    if not is_shown_frame({**frame.attrs, "src": address}):
        return ""
    if any(word in address for word in _NOT_CONTENT):
        return ""
    title = (frame.get("title") or frame.get("aria-label")).strip()
    if title.lower().startswith(_ADVERTS):
        return ""
    return f"Embedded: {title}" if title else "Embedded page"


def _drop_hidden(inner: Tree, hides: Hides) -> None:
    """A frame's style sheets hold for it alone, so they are obeyed before it joins the page."""
    pending = [inner.root]
    while pending:
        element = pending.pop()
        element.children = [
            child for child in element.children if isinstance(child, str) or not hides(child)
        ]
        pending += element.child_elements()


def open_inline_frames(tree: Tree, repair: Callable[[Tree, Visibility], None]) -> None:
    for frame in tree.by_tag["iframe"]:
        if "srcdoc" not in frame.attrs or not is_shown_frame({**frame.attrs, "src": "inline"}):
            continue
        inner = parse(frame.get("srcdoc"))
        visibility = Visibility(inner)
        repair(inner, visibility)
        tree.size += inner.size
        if tree.size > MAX_ELEMENTS:
            raise over_limit(f"{MAX_ELEMENTS:,} elements")
        _drop_hidden(inner, visibility.hides)
        if any(map(str.isalnum, inner.root.text())):  # else it is the preview of a video
            frame.tag, frame.children = "div", []
            frame.adopt(inner.root.children)
