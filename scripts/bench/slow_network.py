"""A site on loopback that feels far away: a TLS server behind a relay that delays every byte.

The relay holds data for half a round trip in each direction, and a new connection for a whole one,
as TCP's handshake would. It does not model bandwidth, slow start, loss or DNS.
"""

from __future__ import annotations

import gzip
import mimetypes
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple
from urllib.parse import unquote, urlsplit


class Asked(NamedTuple):
    at: float  # by time.monotonic
    path: str
    status: int


def _in_background(work: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


def make_certificate(folder: Path) -> Path:
    """Return a file that trusts it besides the system's authorities, whose loading is a cost."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        "-subj /CN=bench -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    system = Path(ssl.get_default_verify_paths().cafile or folder / "cert.pem")
    trusted = folder / "trusted.pem"
    trusted.write_bytes(system.read_bytes() + (folder / "cert.pem").read_bytes())
    return trusted


@cache
def _body(file: Path, is_packed: bool) -> bytes:
    return gzip.compress(file.read_bytes()) if is_packed else file.read_bytes()


def _carry(source: socket.socket, sink: socket.socket, delay: float, not_before: float) -> None:
    """Copy one direction of a connection, each piece `delay` seconds late."""
    on_the_way: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def deliver() -> None:
        with suppress(OSError):
            while True:
                due, data = on_the_way.get()
                time.sleep(max(due - time.monotonic(), 0))
                if not data:
                    return sink.shutdown(socket.SHUT_WR)
                sink.sendall(data)

    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _in_background(deliver)
    with suppress(OSError):
        while data := source.recv(1 << 20):
            on_the_way.put((max(time.monotonic(), not_before) + delay, data))
    on_the_way.put((time.monotonic() + delay, b""))


class FarSite:
    """Serves the files under `root` at `url`. /moved/PATH redirects to /PATH."""

    def __init__(self, root: Path, keys: Path, round_trip: float) -> None:
        self.connections = 0
        self.requests: list[Asked] = []
        self._round_trip = round_trip
        server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler(root))
        server.socket.listen(128)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(keys / "cert.pem", keys / "key.pem")
        server.socket = tls.wrap_socket(server.socket, True, do_handshake_on_connect=False)
        entrance = socket.create_server(("127.0.0.1", 0))
        self.url = f"https://127.0.0.1:{entrance.getsockname()[1]}"
        _in_background(server.serve_forever)
        _in_background(self._relay, entrance, server.server_port)

    def _relay(self, entrance: socket.socket, port: int) -> None:
        while True:
            near, _ = entrance.accept()
            established = time.monotonic() + self._round_trip
            self.connections += 1
            far = socket.create_connection(("127.0.0.1", port))
            _in_background(_carry, near, far, self._round_trip / 2, established)
            _in_background(_carry, far, near, self._round_trip / 2, 0)

    def _handler(self, root: Path) -> type[BaseHTTPRequestHandler]:
        requests = self.requests

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def handle(self) -> None:
                with suppress(OSError):
                    super().handle()

            def reply(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
                requests.append(Asked(time.monotonic(), self.path, status))
                self.send_response_only(status)
                for name, value in {**headers, "Content-Length": str(len(body))}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def do_GET(self) -> None:
                if self.path.startswith("/moved/"):
                    self.reply(302, {"Location": self.path.removeprefix("/moved")})
                    return
                file = root / unquote(urlsplit(self.path).path).lstrip("/")
                file = file / "index.html" if file.is_dir() else file
                if not file.is_file():
                    self.reply(404, {}, b"Not found")
                    return
                kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
                headers = {"Content-Type": kind}
                is_packed = kind.startswith("text/") and "gzip" in str(self.headers)
                if is_packed:
                    headers["Content-Encoding"] = "gzip"
                self.reply(200, headers, _body(file, is_packed))

        return Handler
