"""A fake resolver and connector, loaded into every command under test through PYTHONPATH.

Nothing leaves the machine. FAKE_DNS lists `name=address` pairs: `a+b` gives two addresses, `a/b`
gives `a` first and `b` from then on, and `hang` never answers. A connection to a port of the test's
own servers on 127.0.0.1 is made. One to port 80 or 443 of any other address goes to the stub
instead, or times out if FAKE_SILENT names the address. The rest are refused. All are logged.
"""

import errno
import os
import socket
import time

real_getaddrinfo, real_connect = socket.getaddrinfo, socket.socket.connect
names = {
    name: answers.split("/")
    for name, answers in (pair.split("=") for pair in os.environ.get("FAKE_DNS", "").split())
}
names.setdefault("localhost", ["127.0.0.1"])
ports = [int(port) for port in os.environ.get("STUB_PORTS", "").split()]


def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    answers = names.get(host.decode() if isinstance(host, bytes) else host)
    if answers is None:
        return real_getaddrinfo(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)
    answer = answers.pop(0) if len(answers) > 1 else answers[0]
    if answer == "hang":
        time.sleep(600)
    return [
        found
        for address in answer.split("+")
        for found in getaddrinfo(address, port, family, type, proto, flags)
    ]


def connect(self, address):
    host, port = address[:2]
    with open(os.path.join(os.environ["STUB_DIR"], "connections"), "a") as log:
        print(host, port, file=log)
    if os.environ.get("FAKE_SANDBOX"):
        raise PermissionError(errno.EPERM, "Operation not permitted")
    if host == os.environ.get("FAKE_SILENT"):
        raise socket.timeout("timed out")
    if self.family == socket.AF_INET and host == "127.0.0.1" and port in ports:
        return real_connect(self, address)
    if self.family == socket.AF_INET and host != "127.0.0.1" and port in (80, 443):
        return real_connect(self, ("127.0.0.1", ports[0] if port == 80 else ports[-1]))
    raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")


socket.getaddrinfo, socket.socket.connect = getaddrinfo, connect
