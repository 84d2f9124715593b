"""An HTTP response, as it comes off the wire."""

from __future__ import annotations

import gzip
import io
import time
import zlib
from contextlib import suppress
from typing import Any

from fetchlib.base.dates import retry_after
from fetchlib.base.limits import MAX_FILE
from fetchlib.errors import Failure
from fetchlib.net.response import Response

_OK = b"HTTP/1.1 200 OK\r\n"


def seeds() -> list[bytes]:
    return [
        _OK + b"Content-Length: 4, 4\r\nA: b\r\n c\r\n\r\nLamp",
        _OK + b"Transfer-Encoding: chunked\r\n\r\n3;a=b\r\nLam\r\n1\r\np\r\n0\r\n\r\n",
        _OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"Lamp") * 2,
        _OK + b"Content-Encoding: deflate\r\n\r\n" + zlib.compress(b"Lamp")[2:-4],
        b"HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 302 Found\r\nLocation: /\xeb\x93\xb1\r\n\r\n",
        b"HTTP/1.1 429 Wait\r\nRetry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n\r\n",
    ]


def feed(data: bytes) -> None:
    no_socket: Any = None
    stream: Any = io.BufferedReader(io.BytesIO(data))
    # The client turns the last two into failures.
    with suppress(Failure, ConnectionResetError, zlib.error):
        response = Response(no_socket, stream, time.monotonic() + 60)
        assert 200 <= response.status <= 999
        assert "\n" not in response.address_in("location")
        assert (retry_after(response.headers) or 0) >= 0
        body = response.read()
        assert len(body) <= MAX_FILE
        if not response.words("content-encoding") + response.words("transfer-encoding"):
            assert body in data
            assert len(body) >= (response.length or 0)
