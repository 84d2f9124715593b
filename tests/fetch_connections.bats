#!/usr/bin/env bats
# Connections are raced, and used again where that is safe.

load helpers

# Each request's path, with the number of the connection that it came on.
routes() { requests '" ".join(x["path"] + ":" + str(x["connection"]) for x in r)'; }

@test "redirects share one connection, whatever frames their bodies, over http, TLS and a proxy" {
  keep_alive
  certificate site.example
  export SSL_CERT_FILE=$STUB_DIR/cert.pem
  serve /a 302 "Location: /b" <<<"Moved"
  printf '5\r\nMoved\r\n0\r\nTrailer: x\r\n\r\n' | serve /b 301 "Location: /c" "Transfer-Encoding: chunked"
  serve /c <<<"<meta http-equiv=refresh content='0;url=/page'>"
  article Lamp | serve /page
  for proxy in "" "$STUB2"; do
    for scheme in http https; do
      : >"$STUB_DIR/connections"
      http_proxy=$proxy https_proxy=$proxy run -0 web_fetch --fresh $scheme://site.example/a
      assert_contains "$output" "twelve seconds"
      assert_equal "$(wc -l <"$STUB_DIR/connections")" 1
    done
  done
}

@test "twelve URLs on a host take four connections, and each gets its own page" {
  keep_alive
  for number in {1..12}; do article "Lamp $number" "Lamp number $number turns." | serve "/$number"; done
  run -0 --separate-stderr web_fetch --json http://site.example/{1..12}
  assert_equal "$(json '[page["title"] for page in j] == [f"Lamp {n}" for n in range(1, 13)]')" True
  assert_equal "$(requests 'len({x["connection"] for x in r}) <= 4')" True
}

@test "a connection serves only its own origin, and only an address that was just judged" {
  keep_alive
  answer /a 302 "Location: http://other.example/b"
  answer /b 302 "Location: http://site.example/c"
  answer /c 302 "Location: http://site.example/page"
  article Lamp | serve /page
  FAKE_DNS="site.example=$PUBLIC/$PUBLIC/203.0.113.8 other.example=$PUBLIC" run -0 web_fetch http://site.example/a
  assert_equal "$(routes)" "/a:1 /b:2 /c:1 /page:3"
}

@test "a connection that the server closed, before our request or in answer to it, is replaced" {
  keep_alive
  answer /a 302 "Location: /b" "Stub-Fault: hang-up"
  answer /b 302 "Location: /c"
  answer /c 200 "Stub-Fault: reset"
  answer /c 302 "Location: /page"
  answer /page 408
  article Lamp | serve /page
  run -0 web_fetch http://site.example/a
  assert_equal "$(routes)" "/a:1 /b:2 /c:2 /c:3 /page:3 /page:4"
}

@test "a connection with an unread body, or with more than the stated body, is dropped" {
  keep_alive
  generate '"x" * 100_000' | serve /large 302 "Location: /slow"
  serve /slow 302 "Location: /forged" "Stub-Fault: drip-body" <<<"Moved"
  printf 'HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nForged' | serve /forged 302 "Location: /page" "Content-Length: 1"
  article Lamp | serve /page
  run -0 web_fetch http://site.example/large
  assert_contains "$output" "twelve seconds"
  assert_equal "$(routes)" "/large:1 /slow:2 /forged:3 /page:4"
}

@test "a server that stays open after a body with no length, or too small a one, is read whole" {
  keep_alive
  certificate site.example
  article Short | serve /short 200 "Content-Length: 20"
  article None | serve /none 200 "Content-Length: -"
  SSL_CERT_FILE=$STUB_DIR/cert.pem run -0 web_fetch --json {http,https}://site.example/{short,none}
  assert_equal "$(json '*["twelve seconds" in page["content"] for page in j]')" "True True True True"
  assert_lacks "$(json 'j[:2]')" "may be missing"
}

@test "a server that attends to one connection at a time still answers several URLs" {
  mkfifo port
  "$PYTHON" -IS -c 'import http.server as h, socketserver
h.SimpleHTTPRequestHandler.protocol_version = "HTTP/1.1"
server = socketserver.TCPServer(("127.0.0.1", 0), h.SimpleHTTPRequestHandler)
print(server.server_address[1], flush=True)
server.serve_forever()' >port 2>/dev/null 3>&- &
  SERVERS="$SERVERS $!"
  read -r STUB_PORTS <port
  article Lamp | tee a.html >b.html
  run -0 fetch "http://127.0.0.1:$STUB_PORTS"/{a,b}.html
  assert_equal "$(grep -c "twelve seconds" <<<"$output")" 2
}

@test "addresses that never answer are passed, the families take turns, and the winner is asked first from then on" {
  answer /a 302 "Location: /page"
  article Lamp | serve /page
  export FAKE_DNS="site.example=2001:db8::1+2001:db8::2+203.0.113.9+$PUBLIC" FAKE_HANG="2001:db8::1 2001:db8::2 203.0.113.9"
  run -0 web_fetch http://site.example/a --timeout 10
  assert_equal "$(cut -d' ' -f1 "$STUB_DIR/connections" | xargs)" "2001:db8::1 203.0.113.9 2001:db8::2 $PUBLIC $PUBLIC"
}

@test "a first address that answers is the only one tried, and a host with none that answers is dead" {
  article Lamp | serve /page
  export FAKE_DNS="site.example=$PUBLIC+203.0.113.9"
  run -0 web_fetch http://site.example/page
  assert_equal "$(cat "$STUB_DIR/connections")" "$PUBLIC 80"
  FAKE_HANG="$PUBLIC 203.0.113.9" run -69 web_fetch http://site.example/other --timeout 1
  assert_contains "$output" "timed out"
}

@test "an address that refuses gives way to the host's next one" {
  article Lamp | serve /page
  FAKE_DNS=two.example=2001:db8::1+$PUBLIC run -0 web_fetch http://two.example/page
}
