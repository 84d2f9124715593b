#!/usr/bin/env bats
# The fake network itself. Every address here is the test's own stub, so a hole would reach nothing else.

load helpers

@test "connect, connect_ex, TLS sockets and asyncio all go through the fake connector" {
  export FAKE_SILENT=127.0.0.1
  for way in "socket.socket().connect(stub)" "socket.create_connection(stub)" "sys.exit(socket.socket().connect_ex(stub) > 0)" \
    "ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(socket.socket(), server_hostname='a').connect(stub)" \
    "asyncio.run(asyncio.open_connection(*stub))"; do
    : >"$STUB_DIR/connections"
    run -1 "$PYTHON" -c "import asyncio, socket, ssl, sys; stub = '127.0.0.1', $PORT; $way"
    assert_equal "$(cat "$STUB_DIR/connections")" "127.0.0.1 $PORT"
  done
}

@test "any other way out is stopped and logged" {
  for way in "_socket.socket().connect(stub)" "_socket.socket().connect_ex(stub)" "_socket.getaddrinfo(*stub)" \
    "socket.gethostbyname(stub[0])" "socket.socket().sendto(b'a', stub)" "socket.socket().sendmsg([b'a'], [], 0, stub)"; do
    run -1 "$PYTHON" -c "import _socket, socket; stub = '127.0.0.1', $PORT; $way"
    assert_contains "$output" "passed by the fake network"
    assert_contains "$(cat "$STUB_DIR/connections")" bypass
    : >"$STUB_DIR/connections"
  done
}

@test "an address in FAKE_HANG never answers, whether the socket blocks or not" {
  export FAKE_HANG=127.0.0.1
  run -1 "$PYTHON" -c "import socket; socket.create_connection(('127.0.0.1', $PORT), 0.1)"
  assert_contains "$output" "timed out"
  run -0 "$PYTHON" -c "import select, socket; s = socket.socket(); s.setblocking(False); s.connect_ex(('127.0.0.1', $PORT))
print(select.select([s], [s], [s], 0.1))"
  assert_equal "$output" "([], [], [])"
}
