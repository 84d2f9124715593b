"""A page that may only point to another. The first line stands for its Refresh header."""

from __future__ import annotations

from contextlib import suppress

from fetchlib.base import urls
from fetchlib.errors import Failure
from fetchlib.markup.onward import pointer

_PAGE = urls.parse("http://site.example/a/b")


def seeds() -> list[bytes]:
    return [
        b"3; url=/new\n<p>Moved",
        b"\n<base href=/x/><meta http-equiv=refresh content=\"0; URL='new?a&amp;b'\">",
        b"\n<frameset><frame name=nav src=a><frame src=b width=90px></frameset><noframes>x",
        b"\n<iframe src=/a style='display:none'></iframe><iframe src=/b srcdoc=c></iframe>",
        b"\n<script>/* a */ setTimeout(function () { top.location.replace('/n') }, 5)</script>",
        b"\n<body onload=\"setTimeout('location = &quot;/n&quot;', 9)\"><noscript>x</noscript>",
    ]


def feed(data: bytes) -> None:
    header, _, html = data.decode(errors="replace").partition("\n")
    found = pointer(html, header)
    if found:
        assert found.reference
        with suppress(Failure):
            assert _PAGE.follow(found.reference).scheme in ("http", "https")
