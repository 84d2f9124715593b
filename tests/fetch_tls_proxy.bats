#!/usr/bin/env bats
# Certificates, the end of a TLS body, and proxies.

load helpers

@test "TLS is verified, and SSL_CERT_FILE names a private CA" {
  certificate site.example
  article Lamp | serve /page
  run -69 web_fetch https://site.example/page
  assert_contains "$output" certificate SSL_CERT_FILE
  SSL_CERT_FILE=$STUB_DIR/cert.pem run -0 web_fetch https://site.example/page
  SSL_CERT_FILE=/nonexistent run -64 web_fetch https://site.example/page --fresh
  SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS=other.example=$PUBLIC run -69 web_fetch https://other.example/page
  assert_contains "$output" "mismatch" "Check the host name"
}

@test "a private CA that Python 3.13 finds too lax is named as such" {
  certificate "Lax CA" && mv "$STUB_DIR/cert.pem" ca.pem && mv "$STUB_DIR/key.pem" ca.key
  openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=site.example -keyout "$STUB_DIR/key.pem" 2>/dev/null |
    openssl x509 -req -CA ca.pem -CAkey ca.key -set_serial 1 -extfile <(echo subjectAltName=DNS:site.example) -out "$STUB_DIR/cert.pem" 2>/dev/null
  article Lamp | serve /page
  if "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 13))'; then
    SSL_CERT_FILE=ca.pem run -69 web_fetch https://site.example/page
    assert_contains "$output" "Python 3.13" "reissue the CA"
  else
    SSL_CERT_FILE=ca.pem run -0 web_fetch https://site.example/page
  fi
}

@test "a TLS body without a length gets a note unless its end was announced" {
  certificate site.example
  article Lamp | serve /ragged 200 "Content-Length: -"
  article Lamp | serve /closed 200 "Content-Length: -" "Stub-Close: notify"
  article Lamp | serve /counted
  export SSL_CERT_FILE=$STUB_DIR/cert.pem
  run -0 web_fetch https://site.example/{ragged,closed,counted} --json
  assert_equal "$(json '["end may be missing" in str(page.get("notes")) for page in j]')" "[True, False, False]"
  run -0 web_fetch https://site.example/ragged --out page.md
  assert_contains "$(cat page.md)" "> caveat: the server did not mark where its reply ends"
  run -0 web_fetch https://site.example/ragged --download page.html
  assert_contains "$output" "end may be missing"
}

@test "a proxy that refuses gets its true remedy" {
  export http_proxy=$STUB2 https_proxy=$STUB2
  answer /page 407
  for status in 407 502 403; do answer /CONNECT $status; done
  for scheme in http https; do
    run -69 web_fetch $scheme://far.example/page
    assert_contains "$output" "proxy 127.0.0.1:$PORT2 answered HTTP 407" "user:password@"
  done
  run -69 web_fetch https://far.example/page
  assert_contains "$output" "the host was not reached" "--via archive"
  SANDBOX_RUNTIME=1 run -69 web_fetch https://far.example/page
  assert_contains "$output" "a sandbox blocks this host" allowedDomains
}

@test "a proxy carries http and https, except for no_proxy and loopback" {
  certificate far.example
  article Lamp | serve /page
  export http_proxy=http://me:secret@127.0.0.1:$PORT2 https_proxy=me:secret@127.0.0.1:$PORT2 SSL_CERT_FILE=$STUB_DIR/cert.pem
  run -0 web_fetch http://far.example/page
  run -0 web_fetch https://far.example/page
  no_proxy=.example run -0 web_fetch http://site.example/page
  run -0 fetch "$STUB/page"
  assert_equal "$(requests '*[x["target"] for x in r]')" "http://far.example/page far.example:443 /page /page /page"
  assert_equal "$(requests '["Proxy-Authorization" in x["headers"] for x in r]')" "[True, True, False, False, False]"
  http_proxy=http://me:secret@127.0.0.1:9 run -69 web_fetch http://far.example/other
  assert_contains "$output" "proxy 127.0.0.1:9"
  assert_lacks "$output" secret
}
