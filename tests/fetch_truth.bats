#!/usr/bin/env bats
# Secrets that a server moves, cookies, proxies and the archive: what is sent and told is true.

load helpers

SITE=http://site.example
SECRET=Zq7hunter2Xw9Lk4Pm1

@test "a secret that a redirect puts in its path, or that markup splits, is not printed or saved" {
  answer /in 302 "Location: /session/$SECRET/page"
  article Lamp "You are <b>${SECRET:0:6}<wbr>${SECRET:6}</b> now, so see <a href=next>the next lamp</a>." |
    serve "/session/$SECRET/page"
  for form in "" --json "--save saved"; do
    run -0 fetch "$STUB/in?"{token,api_key}=$SECRET $form
    assert_lacks "$output" "${SECRET:6}"
  done
  run -1 grep -r "${SECRET:6}" saved
  run -0 fetch "$STUB/in" --header "Authorization: Bearer $SECRET"
  assert_contains "$output" "source: $STUB/session/***/page" "repeats a secret"
  assert_lacks "$output" "${SECRET:6}"
}

@test "a header's value that is also a folder of the URL stays in the address" {
  answer /acme-corp-1 301 "Location: /acme-corp-1/docs/"
  article Lamp | serve /acme-corp-1/docs/
  run -0 fetch "$STUB/acme-corp-1" --header "X-Tenant: acme-corp-1"
  assert_contains "$output" "source: $STUB/acme-corp-1/docs/"
}

@test "a cookie goes back byte for byte" {
  local cookie
  for cookie in who=등대-voilà $'who=caf\xe9'; do
    answer /in 302 "Location: /page" "Set-Cookie: $cookie; Path=/"
    article Lamp | serve /page
    run -0 fetch "$STUB/in" --fresh
    assert_equal "$(requests "r[-1]['headers']['Cookie'].encode('latin-1').hex()")" "$(printf %s "$cookie" | od -An -tx1 | tr -d ' \n')"
  done
}

@test "a proxy that refuses its password is named, and a site's 401 behind one is the site's" {
  export http_proxy=me:wrong@127.0.0.1:$PORT2 https_proxy=me:wrong@127.0.0.1:$PORT2
  answer /page 401 "Server: tinyproxy/1.11.1" 'WWW-Authenticate: Basic realm="Tinyproxy"'
  answer /CONNECT 401
  answer /locked 401 "Server: nginx"
  run -69 --separate-stderr web_fetch --json http{,s}://far.example/page http://far.example/locked
  assert_equal "$(json "*['refused the login' in page['error'] for page in j]")" "True True False"
  assert_lacks "$output" wrong
}

@test "where the archive's newest copy is an error, the last good one is read" {
  certificate web.archive.org
  export SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS="$FAKE_DNS web.archive.org=$PUBLIC"
  answer "/web/now/$SITE/page" 404 "Memento-Datetime: Mon, 01 Mar 2021 09:00:00 GMT"
  text /cdx/search/cdx <<<"example,site)/page 20200301090000 $SITE/page text/html 200 ABCDEFGH 1811"
  text /cdx/search/cdx </dev/null
  answer /cdx/search/cdx 429
  article Lamp | serve "/web/20200301090000id_/$SITE/page" 200 "Memento-Datetime: Sun, 01 Mar 2020 09:00:00 GMT"
  run -0 web_fetch "$SITE/page?a=1&b=2" --via archive
  assert_contains "$output" "# Lamp" "copy of 2020-03-01" "the newest gives HTTP 404"
  assert_equal "$(requests "r[1]['query']")" "{'url': '$SITE/page?a=1&b=2', 'filter': 'statuscode:200', 'limit': '-1'}"
  run -69 web_fetch $SITE/page --via archive
  assert_contains "$output" "is itself an error (HTTP 404 Not Found). Try"
  run -69 web_fetch $SITE/page --via archive
  assert_contains "$output" "an earlier one failed (HTTP 429"
}
