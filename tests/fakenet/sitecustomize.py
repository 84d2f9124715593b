"""A fake resolver and connector, loaded into every command under test through PYTHONPATH.

Nothing leaves the machine. FAKE_DNS lists `name=address` pairs: `a+b` gives two addresses, `a/b`
gives `a` first and `b` from then on, and `hang` never answers.

Every attempt to connect, blocking or not, is a line of $STUB_DIR/connections. Then:

- an address in FAKE_HANG never answers, and one in FAKE_SILENT times out at once;
- a port of the test's own servers on 127.0.0.1 is connected to;
- port 80 or 443 of any other IPv4 address leads to the stub;
- the rest are refused.

Behind these stands an audit hook, which the interpreter calls from its C code. It stops any other
way to connect, send a datagram or look up a name, and logs it as `bypass`, which fails the test.
"""

import contextlib
import errno
import os
import socket
import sys
import threading
import time

FOREVER = 600  # seconds
WAYS_OUT = {
    "socket.connect",
    "socket.sendto",
    "socket.sendmsg",
    "socket.getaddrinfo",
    "socket.gethostbyname",
    "socket.gethostbyaddr",
    "socket.getnameinfo",
}
real_getaddrinfo, real_connect = socket.getaddrinfo, socket.socket.connect
names = {
    name: answers.split("/")
    for name, answers in (pair.split("=") for pair in os.environ.get("FAKE_DNS", "").split())
}
names.setdefault("localhost", ["127.0.0.1"])
ports = [int(port) for port in os.environ.get("STUB_PORTS", "").split()]
this_thread = threading.local()
kept_open = []


def log(*words):
    with open(os.path.join(os.environ["STUB_DIR"], "connections"), "a") as file:
        print(*words, file=file)


def audit(event, arguments):
    if event in WAYS_OUT and not getattr(this_thread, "is_permitted", False):
        log("bypass", event)
        raise RuntimeError(f"{event} passed by the fake network")


def permitted(call, *arguments):
    this_thread.is_permitted = True
    try:
        return call(*arguments)
    finally:
        this_thread.is_permitted = False


def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    answers = names.get(host.decode() if isinstance(host, bytes) else host)
    if answers is None:
        flags |= socket.AI_NUMERICHOST
        return permitted(real_getaddrinfo, host, port, family, type, proto, flags)
    answer = answers.pop(0) if len(answers) > 1 else answers[0]
    if answer == "hang":
        time.sleep(FOREVER)
    return [
        found
        for address in answer.split("+")
        for found in getaddrinfo(address, port, family, type, proto, flags)
    ]


def hang(connection):
    """A socket that does not block is swapped for a full one, which never becomes writable."""
    if connection.gettimeout() != 0:
        time.sleep(connection.gettimeout() or FOREVER)
        raise socket.timeout("timed out")
    full, other_end = socket.socketpair()
    kept_open.extend([full, other_end])
    full.setblocking(False)
    with contextlib.suppress(BlockingIOError):
        while True:
            full.send(bytes(65536))
    os.dup2(full.fileno(), connection.fileno(), inheritable=False)
    raise BlockingIOError(errno.EINPROGRESS, "Operation now in progress")


def connect(self, address):
    host, port = address[:2]
    log(host, port)
    if os.environ.get("FAKE_SANDBOX"):
        raise PermissionError(errno.EPERM, "Operation not permitted")
    if host in os.environ.get("FAKE_HANG", "").split():
        hang(self)
    if host in os.environ.get("FAKE_SILENT", "").split():
        raise TimeoutError(errno.ETIMEDOUT, "Connection timed out")
    if self.family == socket.AF_INET and host == "127.0.0.1" and port in ports:
        return permitted(real_connect, self, address)
    if self.family == socket.AF_INET and host != "127.0.0.1" and port in (80, 443):
        return permitted(real_connect, self, ("127.0.0.1", ports[0] if port == 80 else ports[-1]))
    raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")


def connect_ex(self, address):
    try:
        connect(self, address)
    except OSError as error:
        return error.errno or errno.EWOULDBLOCK
    return 0


socket.getaddrinfo = getaddrinfo
socket.socket.connect, socket.socket.connect_ex = connect, connect_ex
sys.addaudithook(audit)
