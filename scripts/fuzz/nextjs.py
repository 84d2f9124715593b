"""Next.js data: the bytes are the flight stream, and also the props."""

from __future__ import annotations

import json
from contextlib import suppress

from fetchlib.errors import Failure
from fetchlib.markup.data import nextjs
from fetchlib.markup.parse import tree

_PROSE = b"A sentence of some length. " * 9


def seeds() -> list[bytes]:
    return [
        b'0:["$","main",null,{"children":["$L1","$$5",7],"style":{"fontSize":0}}]\n'
        b'1:["$","$L9",null,{"content":"$2","children":["$","a",null,{"href":"/x"}]}]\n'
        b'2:T9,<p>a</p>.3:["$","p",null,{"dangerouslySetInnerHTML":{"__html":"$2"}}]\n9:I[1]\n',
        b'{"props":{"post":[{"body":"' + _PROSE + b'"}],"footer":{}}}',
    ]


def feed(data: bytes) -> None:
    text = data.decode(errors="replace")
    push = json.dumps([1, text]).replace("<", "\\u003c")
    page = f"<script>self.__next_f.push({push})</script><script id=__NEXT_DATA__>{text}</script>"
    with suppress(Failure):
        assert len(nextjs.text_as_html(tree.parse(page), "")) < 20 * len(page)
