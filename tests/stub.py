"""The one stub server: any site, SearXNG, Firecrawl, a proxy and a scripted model.

`serve` in helpers.bash programs it. A route is a folder of numbered responses, given in turn; the
last one repeats. Pseudo-headers that start with `Stub-` choose a recording, a case, a delay or a
fault. The last port speaks TLS once cert.pem exists, and hangs up without a close_notify unless
the response has `Stub-Close: notify`. A route named /CONNECT makes the proxy refuse tunnels.
A connection serves one request, or many once the file keep-alive exists.

Every test starts it, so it does without http.server and pathlib, and loads ssl only for TLS.
"""

import json
import os
import re
import select
import socket
import sys
import threading
import time
from collections import Counter
from itertools import count

TESTS, HOME = os.path.dirname(__file__), sys.argv[1]
sys.path.insert(0, TESTS)  # python3 -I leaves it out
asked, in_flight, lock = Counter(), Counter(), threading.Lock()
connection_numbers = count(1)


def read(path):
    with open(path, "rb") as file:
        return file.read()


def recording(name):
    record = json.loads(read(f"{TESTS}/recordings/{name}.json"))
    body = json.dumps(record["json"]) if "json" in record else record["text"]
    return record["status"], record["headers"], body.encode()


def case(name):
    record = json.loads(read(f"{TESTS}/cases/{name}/case.json"))
    return record["status"], record["headers"], read(f"{TESTS}/cases/{name}/body")


def split(url):
    """The host, path and query."""
    return re.match(r"(?:\w+://([^/?]*))?([^?]*)\??(.*)", url).groups("")


def parameters(query):
    if not query:
        return {}
    from urllib.parse import parse_qs

    return {name: values[0] for name, values in parse_qs(query).items()}


def model_turn(request):
    """Read the web skill, run each command of the test's script, then stop."""
    prompt = json.dumps(request["messages"][0])
    skill = re.search(r"<location>([^<]*/web/SKILL.md)</location>", prompt)[1]
    script = read(f"{HOME}/commands").decode()
    commands = script.replace("SKILL_DIR", os.path.dirname(skill)).splitlines()
    calls = [("read", {"path": skill})] + [("bash", {"command": command}) for command in commands]
    done = sum(message["role"] == "tool" for message in request["messages"])
    if done == len(calls):
        choice = {"delta": {"content": "finished"}, "finish_reason": "stop"}
    else:
        function = {"name": calls[done][0], "arguments": json.dumps(calls[done][1])}
        call = {"index": 0, "id": f"call{done}", "type": "function", "function": function}
        choice = {"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
    return f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\ndata: [DONE]\n\n".encode()


class Exchange:
    """One connection, and the request on it that is being answered."""

    def __init__(self, connection, port):
        self.connection, self.port, self.number = connection, port, next(connection_numbers)
        if port == ports[-1]:
            import ssl

            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(f"{HOME}/cert.pem", f"{HOME}/key.pem")
            self.connection = context.wrap_socket(connection, server_side=True)

    def run(self):
        with self.connection, self.connection.makefile("rb") as stream:
            while self.answer_next(stream):
                pass
            self.connection.shutdown(socket.SHUT_WR)

    def answer_next(self, stream):
        """Return whether the connection stays open."""
        lines = iter(lambda: stream.readline().decode("latin-1").rstrip("\r\n"), "")
        first = next(lines, "")
        if not first:
            return False
        self.method, self.target, _ = first.split()
        self.headers = {}
        for name, _, value in (line.partition(":") for line in lines):
            self.headers.setdefault(name, value.strip(" \t"))
        self.stays_open = os.path.exists(f"{HOME}/keep-alive")
        if self.method == "CONNECT":
            self.tunnel()
            return False
        self.respond(stream.read(int(self.header("Content-Length") or 0)))
        return self.stays_open

    def header(self, name):
        return {key.lower(): value for key, value in self.headers.items()}.get(name.lower(), "")

    def record(self, fields=None):
        _, path, query = split(self.target)
        entry = {
            "method": self.method,
            "target": self.target,
            "path": path,
            "query": parameters(query),
            "json": fields,
            "headers": self.headers,
            "time": time.monotonic(),
            "port": self.port,
            "connection": self.number,
            "in_flight": sum(in_flight.values()),
            "on_port": in_flight[self.port],
        }
        with lock, open(f"{HOME}/requests", "a") as log:
            print(json.dumps(entry), file=log)
        return path, entry["query"]

    def tunnel(self):
        self.record()
        if os.path.isdir(f"{HOME}/routes/|CONNECT"):
            self.send(*self.choose("/CONNECT", {}, None))
            return
        with socket.create_connection(("127.0.0.1", ports[-1])) as far:
            self.connection.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            while True:
                source = select.select([far, self.connection], [], [])[0][0]
                data = source.recv(65536)
                if not data:
                    return
                (far if source is self.connection else self.connection).sendall(data)

    def respond(self, data):
        with lock:
            in_flight[self.port] += 1
        try:
            fields = json.loads(data) if data else None
            status, headers, body = self.choose(*self.record(fields), fields)
            time.sleep(float(headers.pop("Stub-Delay", 0)))
        finally:
            with lock:
                in_flight[self.port] -= 1
        notifies = headers.pop("Stub-Close", "")
        self.send(status, headers, body)
        if notifies:
            self.connection.unwrap()

    def is_limited(self):
        """As by SearXNG's limiter."""
        is_script = (self.header("User-Agent") or "Python").startswith("Python")
        takes_html = re.search(r"text/html|\*/\*", self.header("Accept"))
        takes_gzip = "gzip" in self.header("Accept-Encoding")
        return is_script or not (takes_html and takes_gzip and self.header("Accept-Language"))

    def route(self, path, query):
        path = re.sub(rf"^/web/{time.gmtime().tm_year}\d{{10}}id_/", "/web/now/", path)  # archive
        names = [
            self.header("Host") + path,
            f"{path}@{query.get('q')}",
            f"{path}@{query.get('format')}",
            path,
            path.rpartition("/")[0] + "/*",
        ]
        folders = (f"{HOME}/routes/{name.replace('/', '|')[:200]}" for name in names)
        return next(filter(os.path.isdir, folders), None)

    def choose(self, path, query, fields):
        if path == "/v1/chat/completions":
            return 200, {"Content-Type": "text/event-stream"}, model_turn(fields)
        is_searxng = path.endswith("/search") and self.method == "GET" and "locale" in query
        if is_searxng and self.is_limited():
            return recording("limiter-429-headers")
        folder = self.route(path, query)
        if folder is None:
            page = f"<pre>Cannot {self.method} {path}</pre>"
            return 404, {"Content-Type": "text/html"}, page.encode()
        is_locked = read(f"{folder}/1.head").startswith(b"401")  # the key is checked first
        if fields is not None and not is_locked:
            import stub_firecrawl

            reply = stub_firecrawl.reply(self, path, folder, fields)
            if reply:
                return reply
        with lock:
            asked[folder] += 1
            turn = min(asked[folder], sum(name.endswith(".head") for name in os.listdir(folder)))
        status, *lines = read(f"{folder}/{turn}.head").decode("latin-1").split("\n")[:-1]
        headers = dict(line.split(": ", 1) for line in lines)
        for name, load in (("Stub-Recording", recording), ("Stub-Case", case)):
            if name in headers:
                status, given, body = load(headers.pop(name))
                return status, {**given, **headers}, body
        if headers.pop("Stub-Cookie", "") not in self.header("Cookie"):
            return 403, {}, b"no cookie"
        headers = {"Content-Type": "text/html; charset=utf-8", **headers}
        return int(status), headers, read(f"{folder}/{turn}.body")

    def send(self, status, headers, body):
        fault = headers.pop("Stub-Fault", "")
        if fault == "reset":
            at_once = (1).to_bytes(4, sys.byteorder) + bytes(4)
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
            raise ConnectionResetError
        if fault != "endless" and "Transfer-Encoding" not in headers:
            headers.setdefault("Content-Length", len(body))
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value != "-")
        if not self.stays_open:
            fields = "Connection: close\r\n" + fields
        if fault == "hang-up":  # without having said so
            self.stays_open = False
        head = f"HTTP/1.1 {status} Stub\r\n{fields}\r\n".encode("latin-1")
        if fault == "not-http":
            head = b""
        at_once = {"drip-headers": 0, "drip-body": len(head)}.get(fault, len(head + body))
        self.connection.sendall((head + body)[:at_once])
        for byte in (head + body)[at_once:]:
            self.connection.sendall(bytes([byte]))
            time.sleep(0.3)
        for _ in range(2000 if fault == "endless" else 0):
            self.connection.sendall(b"endless " * 8192)


def attend(connection, port):
    try:  # noqa: SIM105  (contextlib is one more module to load)
        Exchange(connection, port).run()
    except OSError:  # a client that hangs up is part of many tests
        pass


listeners = [socket.create_server(("127.0.0.1", 0), backlog=256) for _ in range(4)]
ports = [listener.getsockname()[1] for listener in listeners]
print(*ports, flush=True)
while ready := select.select(listeners, [], [], 600)[0]:
    for listener in ready:
        arguments = listener.accept()[0], listener.getsockname()[1]
        threading.Thread(target=attend, args=arguments, daemon=True).start()
