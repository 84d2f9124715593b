"""The one stub server: any site, SearXNG, Firecrawl, a proxy and a scripted model.

`serve` in helpers.bash programs it. A route is a folder of numbered responses, given in turn; the
last one repeats. Pseudo-headers that start with `Stub-` choose a recording, a case, a delay or a
fault. The last port speaks TLS once cert.pem exists, and hangs up without a close_notify unless
the response has `Stub-Close: notify`. A route named /CONNECT makes the proxy refuse tunnels.
"""

import json
import re
import select
import socket
import ssl
import struct
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

TESTS, HOME = Path(__file__).parent, Path(sys.argv[1])
SCRAPE_KEYS = {"url", "formats", "onlyMainContent", "timeout"}
FIRECRAWL_KEYS = {"v1/scrape": SCRAPE_KEYS, "v2/scrape": SCRAPE_KEYS | {"maxAge"}}
asked, in_flight, lock = Counter(), Counter(), threading.Lock()


def recording(name):
    record = json.loads((TESTS / "recordings" / f"{name}.json").read_bytes())
    return (
        record["status"],
        record["headers"],
        (json.dumps(record["json"]) if "json" in record else record["text"]).encode(),
    )


def case(name):
    record = json.loads((TESTS / "cases" / name / "case.json").read_bytes())
    return record["status"], record["headers"], (TESTS / "cases" / name / "body").read_bytes()


def firecrawl_objection(endpoint, fields):
    unknown = set(fields) - FIRECRAWL_KEYS.get(endpoint, {"query", "limit", "tbs", "timeout"})
    if unknown:
        return f"Unrecognized keys {sorted(unknown)}"
    if endpoint.endswith("scrape"):
        if "." not in (urlsplit(fields.get("url", "")).hostname or ""):
            return "URL must have a valid top-level domain"
        if (
            type(fields["timeout"]) is not int
            or not 1000 <= fields["timeout"] <= 300_000
            or fields["timeout"] == 30_000
        ):
            return "bad timeout"
    return None


def model_turn(request):
    """Read the web skill, run each command of the test's script, then stop."""
    prompt = json.dumps(request["messages"][0])
    skill = re.search(r"<location>([^<]*/web/SKILL.md)</location>", prompt)[1]
    commands = (
        (HOME / "commands").read_text().replace("SKILL_DIR", str(Path(skill).parent)).splitlines()
    )
    calls = [("read", {"path": skill})] + [("bash", {"command": command}) for command in commands]
    done = sum(message["role"] == "tool" for message in request["messages"])
    if done == len(calls):
        choice = {"delta": {"content": "finished"}, "finish_reason": "stop"}
    else:
        function = {"name": calls[done][0], "arguments": json.dumps(calls[done][1])}
        call = {"index": 0, "id": f"call{done}", "type": "function", "function": function}
        choice = {"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
    return f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\ndata: [DONE]\n\n".encode()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def setup(self):
        if self.server is servers[-1]:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(HOME / "cert.pem", HOME / "key.pem")
            self.request = context.wrap_socket(self.request, server_side=True)
        super().setup()

    def record(self, fields=None):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        entry = {
            "method": self.command,
            "target": self.path,
            "path": url.path,
            "query": query,
            "json": fields,
        }
        entry.update(
            headers=dict(self.headers),
            time=time.monotonic(),
            port=self.server.server_port,
            in_flight=sum(in_flight.values()),
            on_port=in_flight[self.server],
        )
        with lock, open(HOME / "requests", "a") as log:
            print(json.dumps(entry), file=log)
        return url.path, query

    def do_CONNECT(self):
        self.record()
        if (HOME / "routes" / "|CONNECT").is_dir():
            self.send(*self.choose("/CONNECT", {}, None))
            return
        with socket.create_connection(servers[-1].server_address) as far:
            self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            while True:
                source = select.select([far, self.connection], [], [])[0][0]
                data = source.recv(65536)
                if not data:
                    return
                (far if source is self.connection else self.connection).sendall(data)

    def do_GET(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with lock:
            in_flight[self.server] += 1
        try:
            fields = json.loads(data) if data else None
            status, headers, body = self.choose(*self.record(fields), fields)
            time.sleep(float(headers.pop("Stub-Delay", 0)))
        finally:
            with lock:
                in_flight[self.server] -= 1
        notifies = headers.pop("Stub-Close", "")
        self.send(status, headers, body)
        if notifies:
            self.connection.unwrap()

    do_POST = do_GET

    def is_limited(self):
        agent, get = self.headers.get("User-Agent", "Python"), self.headers.get
        accepts = re.search(r"text/html|\*/\*", get("Accept", "")) and "gzip" in get(
            "Accept-Encoding", ""
        )
        return agent.startswith("Python") or not accepts or not get("Accept-Language")

    def choose(self, path, query, fields):
        if path == "/v1/chat/completions":
            return 200, {"Content-Type": "text/event-stream"}, model_turn(fields)
        if path.endswith("/search") and self.command == "GET" and self.is_limited():
            return recording("limiter-429-headers")
        path = re.sub(
            rf"^/web/{time.gmtime().tm_year}\d{{10}}id_/", "/web/now/", path
        )  # the archive
        variants = [
            f"{path}@{query.get('q')}",
            f"{path}@{query.get('format')}",
            path,
            path.rpartition("/")[0] + "/*",
        ]
        folder = next(
            (
                f
                for f in (HOME / "routes" / v.replace("/", "|")[:200] for v in variants)
                if f.is_dir()
            ),
            None,
        )
        if folder is None:
            return (
                404,
                {"Content-Type": "text/html"},
                f"<pre>Cannot {self.command} {path}</pre>".encode(),
            )
        is_locked = (folder / "1.head").read_bytes()[
            :3
        ] == b"401"  # the key is checked before the request
        objection = (
            fields is not None
            and not is_locked
            and firecrawl_objection("/".join(path.split("/")[-2:]), fields)
        )
        if objection:
            return (
                400,
                {},
                json.dumps({"success": False, "code": "BAD_REQUEST", "error": objection}).encode(),
            )
        with lock:
            asked[folder] += 1
            turn = min(asked[folder], len(list(folder.glob("*.head"))))
        status, *lines = (folder / f"{turn}.head").read_bytes().decode("latin-1").split("\n")[:-1]
        headers = dict(line.split(": ", 1) for line in lines)
        for name, load in (("Stub-Recording", recording), ("Stub-Case", case)):
            if name in headers:
                status, given, body = load(headers.pop(name))
                return status, {**given, **headers}, body
        if "Stub-Cookie" in headers and headers.pop("Stub-Cookie") not in self.headers.get(
            "Cookie", ""
        ):
            return 403, {}, b"no cookie"
        return (
            int(status),
            {"Content-Type": "text/html; charset=utf-8", **headers},
            (folder / f"{turn}.body").read_bytes(),
        )

    def send(self, status, headers, body):
        fault = headers.pop("Stub-Fault", "")
        if fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            return self.connection.close()
        if fault != "endless" and "Transfer-Encoding" not in headers:
            headers.setdefault("Content-Length", len(body))
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value != "-")
        head = (
            b""
            if fault == "not-http"
            else f"HTTP/1.1 {status} Stub\r\nConnection: close\r\n{fields}\r\n".encode("latin-1")
        )
        at_once = {"drip-headers": 0, "drip-body": len(head)}.get(fault, len(head + body))
        self.wfile.write((head + body)[:at_once])
        for byte in (head + body)[at_once:]:
            self.wfile.write(bytes([byte]))
            time.sleep(0.3)
        for _ in range(2000 if fault == "endless" else 0):
            self.wfile.write(b"endless " * 8192)
        return None


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        with suppress(OSError):  # a client that hangs up is part of many tests
            raise


servers = [Server(("127.0.0.1", 0), Handler) for _ in range(4)]
for server in servers:
    threading.Thread(target=server.serve_forever, daemon=True).start()
print(*(server.server_port for server in servers), flush=True)
time.sleep(600)
