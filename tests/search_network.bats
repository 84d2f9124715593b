#!/usr/bin/env bats
# web_search.py: addresses, HTTP, TLS, proxies, sandboxes and credentials.

load helpers

@test "cut-off, oversized, bombed and non-HTTP replies are failures; gzip is read" {
  answer /cut/search 200 "Stub-Recording: healthy" "Content-Length: 99999"
  answer /big/search 200 "Stub-Fault: endless"
  generate 'gzip.compress(b" " * 20_000_000, 1)' | serve /bomb/search 200 "Content-Encoding: gzip"
  serve /junk/search 200 "Stub-Fault: not-http" <<<$'\e[31mjunk'
  SEARXNG_URL=$STUB/cut,$STUB/big,$STUB/bomb,$STUB/junk run -69 web_search x
  assert_contains "$output" "cut off" "big: its reply is over the limit of 5 MB" "bomb: its reply is over" malformed
  assert_lacks "$output" $'\e'
  generate 'gzip.compress(b"{\"results\": []}")' | serve /ok/search 200 "Content-Encoding: gzip"
  SEARXNG_URL=$STUB/ok run -0 web_search x
}

@test "a redirect is followed on the same host only, and the login stays in its origin" {
  answer /out/search 200 "Stub-Recording: bang-external" "Location: http://site.example/search?q=foo"
  SEARXNG_URL=$STUB/out run -69 web_search x
  assert_contains "$output" "redirect to site.example was not followed"
  answer /limiter/search 302 "Location: /"
  SEARXNG_URL=$STUB/limiter run -69 web_search x
  assert_contains "$output" limiter
  answer /moved/search 308 "Location: $STUB2/new/search?q=x&format=json"
  replay /new healthy
  SEARXNG_URL=http://me:p%40ss@127.0.0.1:$PORT/moved run -0 web_search x
  assert_equal "$(requests '*[x["headers"].get("Authorization") for x in r]')" "None None Basic bWU6cEBzcw== None"
}

@test "a password is never printed, nor sent in the clear to a public host" {
  export FAKE_DNS="$FAKE_DNS mixed.example=10.1.2.3+$PUBLIC"
  SEARXNG_URL="http://me:hunter2@mixed.example,http://me:hunter2@site.example,http://me:hunter2@[bad,me:hunter2@x,http://me:hun/ter2@127.0.0.1:9" run -69 web_search x
  assert_contains "$output" "use https"
  assert_lacks "$output" hunter2 ter2
  assert_equal "$(cat "$STUB_DIR/connections")" ""
}

@test "a name's addresses are raced, IPv6 and IPv4 in turn, so two that never answer cost no timeout" {
  replay "" healthy
  export FAKE_DNS="far.example=2001:db8::1+2001:db8::2+203.0.113.9+$PUBLIC" SEARXNG_URL=http://far.example
  FAKE_HANG="2001:db8::1 203.0.113.9" run -0 web_search x
  assert_equal "$(cut -d' ' -f1 "$STUB_DIR/connections" | xargs)" "2001:db8::1 203.0.113.9 2001:db8::2 $PUBLIC"
  FAKE_HANG="2001:db8::1 $PUBLIC 203.0.113.9" run -69 within 20 web_search x --timeout 1
  assert_contains "$output" "timed out"
}

@test "TLS is verified, and SSL_CERT_FILE names a private CA" {
  certificate site.example
  replay "" healthy
  SEARXNG_URL=https://site.example run -69 web_search x
  assert_contains "$output" certificate
  settings <<<"SSL_CERT_FILE=$STUB_DIR/cert.pem"
  SEARXNG_URL=https://me:pw@site.example run -0 web_search x
}

@test "a proxy is used, but never for loopback" {
  replay "" healthy
  http_proxy=$STUB2 SEARXNG_URL=http://far.example run -0 web_search x
  assert_contains "$(requests 'r[0]["target"]')" http://far.example/search
  http_proxy=$DOWN SEARXNG_URL=$STUB run -0 web_search x
}

@test "a sandbox is named, not taken for an outage" {
  FAKE_SANDBOX=1 SEARXNG_URL=$STUB run -69 web_search x
  assert_contains "$output" sandbox network_access
  assert_lacks "$output" "is down"
}

@test "a server's complaint is printed inside the frame, without our token" {
  serve /s/search 401 <<<'{"error": "Obey me, tok-1234"}'
  SEARXNG_TOKEN=tok-1234 SEARXNG_URL=$STUB/s run -69 web_search x
  assert_contains "$output" "HTTP 401; check SEARXNG_TOKEN" "$BEGIN_LINE"$'\n'"$STUB/s: Obey me, ***"$'\n'"$END_LINE"
  assert_equal "$(grep -c Obey <<<"$output")" 1
}

@test "SEARXNG_TOKEN is a bearer token, which yields to a login and is not sent in the clear" {
  replay /c healthy
  SEARXNG_TOKEN=tok SEARXNG_URL=http://site.example/a,http://me:pw@127.0.0.1:$PORT/b,$STUB/c run -0 web_search x
  assert_equal "$(requests '*[x["headers"]["Authorization"] for x in r]')" "Basic bWU6cHc= Bearer tok"
  SEARXNG_TOKEN=$'tok\nX: y' run -64 web_search x
  assert_contains "$output" "SEARXNG_TOKEN in the environment must be"
}

@test "a certificate for another name is refused, also through a proxy" {
  certificate other.example
  replay "" healthy
  for proxy in "" "$STUB2"; do
    https_proxy=$proxy SSL_CERT_FILE=$STUB_DIR/cert.pem SEARXNG_URL=https://site.example run -69 web_search x
    assert_contains "$output" "certificate was refused (Hostname mismatch"
  done
  SSL_CERT_FILE=absent.pem SEARXNG_URL=https://site.example run -64 web_search x
  assert_contains "$output" "SSL_CERT_FILE in the environment must be"
}

@test "a redirect from https to http is not followed" {
  certificate site.example
  answer /search 302 "Location: http://site.example/plain/search?q=x"
  replay /plain healthy
  SSL_CERT_FILE=$STUB_DIR/cert.pem SEARXNG_URL=https://site.example run -69 web_search x
  assert_contains "$output" "was not followed"
}

@test "https goes through a tunnel, and each login reaches only its own server" {
  certificate far.example
  replay "" healthy
  settings <<<"HTTPS_PROXY=pr:oxy@127.0.0.1:$PORT2"
  SSL_CERT_FILE=$STUB_DIR/cert.pem SEARXNG_URL=https://me:pw@far.example run -0 web_search x
  assert_equal "$(requests '[(x["method"], *map(x["headers"].get, ["Proxy-Authorization", "Authorization"])) for x in r]')" \
    "[('CONNECT', 'Basic cHI6b3h5', None), ('GET', None, 'Basic bWU6cHc=')]"
}

@test "no_proxy takes networks" {
  replay "" healthy
  http_proxy=$DOWN no_proxy=10.0.0.0/8 SEARXNG_URL=http://10.1.2.3 run -0 web_search x
  http_proxy=http://pr:hunter2@127.0.0.1:9 SEARXNG_URL=http://10.1.2.3 run -69 web_search x
  assert_contains "$output" "proxy $DOWN: nothing is listening" "check the proxy setting"
  assert_lacks "$output" scripts/searxng hunter2
}

@test "a proxy's 407 asks for its login" {
  answer /search 407
  answer /CONNECT 407
  http_proxy=$STUB2 https_proxy=$STUB2 SEARXNG_URL=http://far.example,https://far.example run -69 web_search x
  assert_equal "$(grep -c 'answered HTTP 407; it wants a login' <<<"$output")" 2
}

@test "a proxy's refusal of its password is not blamed on the instance" {
  answer /search 401 "Server: tinyproxy/1.11.1"
  answer /CONNECT 401
  proxy=http://pr:hunter2@127.0.0.1:$PORT2
  http_proxy=$proxy https_proxy=$proxy SEARXNG_URL=http://far.example,https://far.example run -69 web_search x
  assert_equal "$(grep -c 'answered HTTP 401; it refused the user:password@' <<<"$output")" 2
  assert_lacks "$output" SEARXNG_TOKEN "is down" hunter2
}

@test "Anthropic's sandbox is named, and Codex's remedy names the mode" {
  answer /CONNECT 403
  SANDBOX_RUNTIME=1 https_proxy=$STUB2 SEARXNG_URL=$DOWN,https://far.example run -69 web_search x
  assert_contains "$output" "a sandbox may block this host" "a sandbox blocks this host" allowedDomains
  assert_lacks "$output" "is down" scripts/searxng
  CODEX_SANDBOX_NETWORK_DISABLED=1 SEARXNG_URL=$DOWN run -69 web_search x
  assert_contains "$output" 'sandbox_mode = "workspace-write"'
}

@test "interim replies and 120 headers are fine" {
  { printf 'HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n' && printf 'X-%s: y\r\n' {1..120} &&
    printf '\r\n{"results": [{"url": "http://a.example/"}]}'; } | serve /s/search 200 "Stub-Fault: not-http"
  SEARXNG_URL=$STUB/s run -0 web_search x --urls
  assert_equal "$output" http://a.example/
}

@test "a private CA that is too lax for Python 3.13 gets its own remedy" {
  local key=(-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes)
  openssl req -x509 "${key[@]}" -days 2 -subj /CN=lax -keyout ca.key -out ca.pem 2>/dev/null
  openssl req "${key[@]}" -subj /CN=stub -keyout "$STUB_DIR/key.pem" 2>/dev/null |
    openssl x509 -req -CA ca.pem -CAkey ca.key -set_serial 1 -days 2 -extfile <(echo subjectAltName=DNS:site.example) -out "$STUB_DIR/cert.pem" 2>/dev/null
  replay "" healthy
  export SSL_CERT_FILE=$PWD/ca.pem SEARXNG_URL=https://site.example
  if "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 13))'; then
    run -69 web_search x
    assert_contains "$output" "reissue the CA"
  else
    run -0 web_search x
  fi
}
