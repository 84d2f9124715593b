"""Which connections may serve another request, and the order in which addresses are tried."""

import socket
import unittest

from test_response import CHUNKED, CHUNKS, OK, response

from fetchlib.base import urls
from fetchlib.net.addresses import interleaved
from fetchlib.net.pool import Connection, IdleConnections

URL, ADDRESS = urls.parse("http://site.example/"), "203.0.113.7"


class Reuse(unittest.TestCase):
    def test_only_a_response_that_ended_as_stated_frees_its_connection(self):
        for data, is_free in (
            (OK + b"Content-Length: 4\r\n\r\nLamp", True),
            (OK + CHUNKED + CHUNKS, True),
            (b"HTTP/1.1 304 Same\r\nContent-Length: 9\r\n\r\n", True),
            (OK + CHUNKED + CHUNKS[:-2], False),
            (OK + b"Content-Length: 99999\r\n\r\n" + bytes(99999), False),
            (OK + b"Content-Length: 2\r\n\r\nLamp", False),
            (OK + b"\r\nLamp", False),
            (OK + b"Connection: Close\r\nContent-Length: 4\r\n\r\nLamp", False),
            (b"HTTP/1.0 200 OK\r\nContent-Length: 4\r\n\r\nLamp", False),
        ):
            with self.subTest(data[:60]):
                self.assertEqual(response(data).release(), is_free)

    def test_a_half_read_body_does_not(self):
        reply = response(OK + b"Content-Length: 4\r\n\r\nLamp", step=1)
        next(reply.pieces())
        self.assertFalse(reply.release())

    def test_an_idle_connection_that_was_closed_or_spoken_on_is_not_given_out(self):
        for meanwhile, is_given in (
            (lambda server: None, True),
            (lambda server: server.close(), False),
            (lambda server: server.send(OK), False),
        ):
            ours, server = socket.socketpair()
            with ours, server:
                idle = IdleConnections()
                idle.keep(Connection(ours, URL.origin, None, ADDRESS))
                meanwhile(server)
                self.assertEqual(idle.take(URL, None, [ADDRESS]) is not None, is_given)
                self.assertIsNone(idle.take(URL, None, [ADDRESS]))


class Order(unittest.TestCase):
    def test_the_families_take_turns(self):
        for given, tried in (
            ("", ""),
            ("a::1 a::2 a::3 1.0.0.1", "a::1 1.0.0.1 a::2 a::3"),
            ("1.0.0.1 a::1 a::2 1.0.0.2", "1.0.0.1 a::1 1.0.0.2 a::2"),
        ):
            self.assertEqual(interleaved(given.split()), tried.split())
