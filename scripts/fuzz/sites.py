"""Site readers, with one of a page's replies replaced; and the nesting of a post's body."""

from __future__ import annotations

import json
import runpy
from contextlib import suppress
from pathlib import Path

from fetchlib.errors import Failure
from fetchlib.markdown.nest import nested
from fetchlib.sites.github.common import as_shown
from fetchlib.text.structure import structure_of

_STUBS = runpy.run_path(str(Path(__file__).resolve().parents[2] / "tests/unit/site_replies.py"))


def _requests() -> list[tuple[str, str]]:
    pairs = []
    for page in _STUBS["PAGES"].values():
        api = _STUBS["FakeApi"]()
        _STUBS["read"](page, api)
        pairs += [(page, address) for address in api.asked]
    return pairs


_REQUESTS = _requests()


def seeds() -> list[bytes]:
    replies = [_STUBS["REPLIES"][address] for _, address in _REQUESTS]
    texts = [reply if isinstance(reply, str) else json.dumps(reply) for reply in replies]
    return [b"\xff# a\n---\n```\n<!-- b -->\n~~~\n## c \xc2\xb7 score 1"] + [
        bytes([number]) + text.encode() for number, text in enumerate(texts)
    ]


def feed(data: bytes) -> None:
    text = data[1:].decode(errors="replace")
    if data and data[0] < len(_REQUESTS):
        page, address = _REQUESTS[data[0]]
        with suppress(Failure):
            source = _STUBS["read"](page, _STUBS["FakeApi"]({**_STUBS["REPLIES"], address: text}))
            assert "\n" not in source.title + source.author + "".join(source.notes)
        return
    body = nested(as_shown(text, "https://site.example/a/", "https://site.example"), 2)
    headings = structure_of(f"## a\n\n{body}\n\n## z").sections
    assert [heading.title for heading in headings if heading.level <= 2] == ["a", "z"]
