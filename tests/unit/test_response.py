"""A body is read whole or not at all, however the server frames it."""

import gzip
import io
import random
import ssl
import time
import unittest
import zlib

from fetchlib.errors import Failure
from fetchlib.net.response import Response

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n"
CHUNKS = b"3\r\nLam\r\n1\r\np\r\n0\r\n\r\n"
GZIP = b"Content-Encoding: gzip\r\n\r\n"


class Wire(io.RawIOBase):
    """Gives a few bytes at a time, and may end as TLS does without its closing message."""

    def __init__(self, data, step, is_ragged):
        self.rest, self.step, self.is_ragged = io.BytesIO(data), step, is_ragged

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = self.rest.read(min(self.step, len(buffer)))
        if not piece and self.is_ragged:
            raise ssl.SSLEOFError(8, "EOF occurred in violation of protocol")
        buffer[: len(piece)] = piece
        return len(piece)


def response(data, step=1 << 16, is_ragged=False, seconds=60):
    stream = io.BufferedReader(Wire(data, step, is_ragged))
    return Response(None, stream, time.monotonic() + seconds)


class Framing(unittest.TestCase):
    def test_whole_bodies(self):
        many = b"".join(b"X-%d: y\r\n" % number for number in range(120))
        packed = gzip.compress(b"Lamp")
        for name, data in {
            "a length": OK + b"Content-Length: 4\r\n\r\nLamp",
            "no length": OK + b"\r\nLamp",
            "a length twice in a line": OK + b"Content-Length: 4, 4\r\n\r\nLamp",
            "a line end after the body": OK + b"Content-Length: 4\r\n\r\nLamp\r\n",
            "bare line feeds": b"HTTP/1.0 200\nContent-Length: 4\n\nLamp",
            "120 headers": OK + many + b"\r\nLamp",
            "early hints": b"HTTP/1.1 103 Early Hints\r\nContent-Length: 9\r\n\r\n" + OK + b"\r\nLamp",
            "100 and 102": b"HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 102 Wait\r\n\r\n" + OK + b"\r\nLamp",
            "chunks": OK + CHUNKED + CHUNKS,
            "chunked and a space": OK + b"Transfer-Encoding: Chunked \r\n\r\n" + CHUNKS,
            "chunks beat a length": OK + b"Content-Length: 99\r\n" + CHUNKED + CHUNKS,
            "chunks after a bad line": OK + b"no colon here\r\n" + CHUNKED + CHUNKS,
            "extensions and a trailer": OK + CHUNKED + b"4;a=b\r\nLamp\r\n0\r\nX: y\r\n\r\n",
            "gzip and padding": OK + GZIP + packed + b"\0\0",
            "gzip twice": OK + b"Content-Encoding: gzip, gzip\r\n\r\n" + gzip.compress(packed),
            "bare deflate": OK + b"Content-Encoding: deflate\r\n\r\n" + zlib.compress(b"Lamp")[2:-4],
        }.items():  # fmt: skip
            for step in (1, 5, 1 << 16):
                with self.subTest(name, step=step):
                    reply = response(data, step)
                    self.assertEqual((reply.status, reply.read()), (200, b"Lamp"))
                    self.assertFalse(reply.may_be_cut)

    def test_cut_bodies(self):
        for name, data in {
            "short": OK + b"Content-Length: 9\r\n\r\nLamp",
            "a length twice in a line": OK + b"Content-Length: 9, 9\r\n\r\nLamp",
            "two lengths": OK + b"Content-Length: 4\r\nContent-Length: 9\r\n\r\nLamp",
            "a length after a bad line": OK + b"no colon here\r\nContent-Length: 9\r\n\r\nLamp",
            "a length after a bad name": OK + b"Bad Name: x\r\nContent-Length: 9\r\n\r\nLamp",
            "an indented length": OK + b"A: b\r\n Content-Length: 9\r\n\r\nLamp",
            "a space before the colon": OK + b"Content-Length : 9\r\n\r\nLamp",
            "no last chunk": OK + CHUNKED + b"4\r\nLamp\r\n",
            "chunked and a space": OK + b"Transfer-Encoding: chunked \r\n\r\n9\r\nLamp",
            "a chunk larger than it says": OK + CHUNKED + b"3\r\nin 1900\r\n0\r\n\r\n",
            "a signed size": OK + CHUNKED + b"4\r\nLamp\r\n-0\r\n",
            "half a size": OK + CHUNKED + b"4\r\nLamp\r\n0",
            "half a head": OK + b"Content-Le",
            "half a gzip": OK + GZIP + gzip.compress(b"Lamp")[:-3],
        }.items():
            with self.subTest(name), self.assertRaisesRegex(Failure, "cut off"):
                response(data).read()

    def test_what_is_not_http(self):
        for data in (
            b"SSH-2.0-x\r\n\r\n",
            b"HTTP/1.1 20 OK\r\n\r\n",
            b"HTTP/1.1 103 Hints\r\n\r\n" * 30,
            OK + b"X: y\r\n" * 50_000 + b"\r\n",
        ):
            with self.subTest(data[:20]), self.assertRaisesRegex(Failure, "not valid HTTP"):
                response(data)

    def test_a_ragged_end_is_a_doubt_only_without_a_length(self):
        for data, is_doubtful in (
            (OK + b"\r\nLamp", True),
            (OK + b"Content-Length: 4\r\n\r\nLamp", False),
            (OK + CHUNKED + CHUNKS, False),
        ):
            reply = response(data, is_ragged=True)
            self.assertEqual((reply.read(), reply.may_be_cut), (b"Lamp", is_doubtful))

    def test_a_body_without_a_length_is_judged_by_its_syntax(self):
        for kind, body, is_doubtful in (
            ("text/html", "<main><p>The dose is 1", True),
            ("text/html", "<main><p>The dose is 15.</p>\n", True),
            ("text/html", "<html><body><p>The dose is 1", True),
            ("text/html", '<p>See <a href="/do', True),
            ("text/html", "<head></head><body><p>One.</p>", True),
            ("text/html", "<p>One.<!-- </html>", True),
            ("text/html", "<p>One.<script>write('</body>')", True),
            ("", "<DIV>One.", True),
            ("text/html", "<html><body><div><p>Careless.</BODY></html> <!-- 3 ms -->", False),
            ("text/html", "<!doctype html><title>A</title><p>Optional ends are left out.\n", False),
            ("text/html", "<main><p>One</main><script>write('<div>')</script>", False),
            ("application/json", '{"a": [\n {"b": 1}', True),
            ("application/json", '{"a": [\n {"b": 1}]}', False),
            ("application/x-ndjson", '{"a": 1}\n{"a": 2}\n', False),
            ("application/rss+xml", "<?xml?><rss><item>One</item>", True),
            ("application/rss+xml", "<?xml?><rss><item>One</item></rss>", False),
            ("application/pdf", "%PDF-1.4 1 0 obj", True),
            ("text/plain", "vector<int", False),
        ):
            with self.subTest(body):
                head = OK + f"Content-Type: {kind}\r\n".encode()
                reply = response(head + b"\r\n" + body.encode())
                self.assertEqual((reply.read(), reply.may_be_cut), (body.encode(), is_doubtful))
                reply = response(head + f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
                self.assertEqual((reply.read(), reply.may_be_cut), (body.encode(), False))

    def test_a_body_is_not_read_past_the_deadline(self):
        with self.assertRaises(TimeoutError):
            response(OK + b"\r\nLamp", seconds=-1).read()

    def test_the_limit_counts_what_is_received(self):
        empty_members = gzip.compress(b"") * 1000
        with self.assertRaisesRegex(Failure, "over the limit"):
            list(response(OK + GZIP + empty_members).pieces(1000))

    def test_no_prefix_of_a_framed_response_passes_for_the_whole(self):
        for seed in range(20):
            rng = random.Random(seed)
            body = rng.randbytes(rng.randrange(1, 40))
            halves = (part for part in (body[:9], body[9:]) if part)
            chunks = b"".join(b"%02x\r\n%b\r\n" % (len(part), part) for part in halves)
            for data in (
                OK + b"Content-Length: %d\r\n\r\n%b" % (len(body), body),
                OK + CHUNKED + chunks + b"0\r\n",
            ):
                self.assertEqual(response(data).read(), body)
                for end in range(1, len(data)):
                    self.assertRaises(Failure, lambda cut: response(cut).read(), data[:end])
