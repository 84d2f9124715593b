"""A line of pasted URLs, down to the form in which each is sent and shown."""

from __future__ import annotations

from contextlib import suppress

from fetchlib.base import secrets, urls
from fetchlib.commands.targets import urls_in
from fetchlib.errors import Failure
from fetchlib.net import guard


def seeds() -> list[bytes]:
    lines = (
        '1. [A](https://a.example/x_(y) "Tip"), <http://me:pw@b.example:81/?api_key=abc#/z>',
        "- `https://bücher.example/길 a`\t“http://[::ffff:203.0.113.7]/;jsessionid=1?a=b”",
        "\u200bexample.org/a?next=/b?jwt=x#access_token=y",
    )
    return [line.encode() for line in lines]


def feed(data: bytes) -> None:
    found = urls_in(data.decode(errors="surrogateescape"))
    assert found
    for text in found:
        assert not set(urls.shown(text)) & set("\n\r\x1b\u202e")
        with suppress(Failure):
            url = urls.parse(text)
            assert url.address.isascii() and url.address.isprintable() and " " not in url.address
            assert urls.parse(url.address).address == url.address
            guard.kind_of_host(url.host)
            secrets.masked_text(text, [url.address], [])
            url.follow(found[0])
