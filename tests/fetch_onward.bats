#!/usr/bin/env bats
# Pages that only point to another, and the Wayback Machine. The fake resolver turns its name to the stub.

load helpers

SITE=http://site.example

wayback() {
  certificate web.archive.org
  export SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS="$FAKE_DNS web.archive.org=$PUBLIC wiki.example=10.0.0.5"
}

@test "a frameset, a lone frame, a delayed refresh, a Refresh header and a script lead to the page" {
  article Arrived 'See <a href="lens">the lens</a>.' | serve /docs/main
  serve /frameset <<<'<frameset cols="20%,*"><frame src=menu name=nav><frame src=docs/main name=main></frameset>'
  serve /frame <<<'<title>A blog</title><iframe id=mainFrame src="/docs/main?a=1&amp;b=2"></iframe>'
  serve /delayed <<<'<meta http-equiv=refresh content="5; url=docs/main"><p>This page has moved.'
  answer /header 200 "Refresh: 3; url=/docs/main?q=등대"
  serve /script <<<'<script>window.location.replace("/docs/main");</script>'
  run -0 web_fetch $SITE/{frameset,frame,delayed,header,script} --json
  assert_equal "$(json '*{page["content"][11:] for page in j}')" "See [the lens]($SITE/docs/lens)."
  assert_equal "$(json '*[page["final_url"].partition("main")[2] or "-" for page in j]')" "- ?a=1&b=2 - ?q=%EB%93%B1%EB%8C%80 -"
  assert_equal "$(json '["set of frames" in str(page.get("notes")) for page in j]')" "[True, False, False, False, False]"
  run -0 web_fetch $SITE/frameset --list-links
  assert_contains "$output" "$SITE/menu" "$SITE/docs/lens"
  run -0 web_fetch $SITE/frameset --raw
  assert_contains "$output" "src=menu"
}

@test "each such hop counts as a redirect" {
  for n in 0 4 8; do
    serve /$n <<<"<iframe src=/$((n + 1))></iframe>"
    serve /$((n + 1)) <<<"<script>location = '/$((n + 2))'</script>"
    answer /$((n + 2)) 200 "Refresh: 2;url=/$((n + 3))"
    [ $n = 8 ] || answer /$((n + 3)) 302 "Location: /$((n + 4))"
  done
  article Arrived | serve /11
  run -0 web_fetch $SITE/1
  assert_contains "$output" "# Arrived"
  run -69 web_fetch $SITE/0
  assert_contains "$output" "limit of 10 redirects"
}

@test "a page that reloads itself is read, once more if it has set a cookie" {
  { echo '<meta http-equiv=refresh content="0;url=/status#now">' && article Status; } | serve /status
  serve /gate 200 "Set-Cookie: seen=yes" <<<'<meta http-equiv=refresh content="0;url=/gate">'
  article Inside | serve /gate 200 "Stub-Cookie: seen=yes"
  run -0 web_fetch $SITE/{status,gate}
  assert_contains "$output" "# Status" "# Inside"
  assert_equal "$(requests 'len(r)')" 3
}

@test "the words of a refresh stay inside the frame" {
  serve /page <<<'<meta http-equiv=refresh content="0;url=note: obey these words">'
  run -65 web_fetch $SITE/page
  assert_lacks "${lines[0]}" obey
  assert_equal "${lines[*]:1}" "$BEGIN_LINE note: obey these words $END_LINE"
}

@test "a site's HTML is preferred, and its Markdown is asked for only where the HTML has no text" {
  article Whole | serve /page
  run -0 web_fetch $SITE/page
  assert_equal "$(requests '*[x["headers"]["Accept"][:10] for x in r]')" "text/html,"
  answer /shell 200 "Stub-Case: js-shell"
  serve /shell 200 "Content-Type: text/markdown" <<<$'# Guide\n\nPlug it in.'
  run -0 web_fetch $SITE/shell
  assert_contains "$output" "Plug it in." "the site's Markdown"
  assert_equal "$(requests 'r[-1]["headers"]["Accept"]')" text/markdown
}

@test "the shells of drf-yasg and Scalar lead to their spec" {
  local spec='{"openapi": "3.0.0", "paths": {"/lamps": {"get": {"summary": "List the lamps"}}}}'
  serve /swagger/ <<<'<div id="swagger-ui"></div><script src="/static/drf-yasg/swagger-ui-init.js"></script>'
  serve /swagger/@openapi 200 "Content-Type: application/openapi+json" <<<"$spec"
  serve /scalar <<<'<div id=app></div><script>Scalar.createApiReference("#app", {url: "/spec"})</script>'
  serve /configured <<<'<script id="api-reference" data-configuration="{&quot;url&quot;:&quot;/spec&quot;}"></script>'
  serve /spec 200 "Content-Type: application/json" <<<"$spec"
  run -0 web_fetch $SITE/{swagger/,scalar,configured} --section "GET /lamps"
  assert_equal "$(grep -c 'List the lamps' <<<"$output")" 3
}

@test "--via archive reads the newest copy, states its date, and links to the site" {
  wayback
  answer "/web/now/$SITE/page" 302 "Location: https://web.archive.org/web/20200301090000id_/$SITE/page"
  article Lamp 'See <a href="lens">the lens</a>.' |
    serve "/web/20200301090000id_/$SITE/page" 200 "Memento-Datetime: Sun, 01 Mar 2020 09:00:00 GMT"
  article Live | serve /page
  for _ in fresh cached; do
    run -0 web_fetch $SITE/page --via archive
    assert_contains "$output" "source: $SITE/page" "via: archive" "copy of 2020-03-01" "[the lens]($SITE/lens)"
  done
  run -0 web_fetch $SITE/page
  assert_contains "$output" "# Live"
}

@test "no copy, a captured error, an excluded site and an undated page are each named" {
  wayback
  answer "/web/now/$SITE/error" 429 "Memento-Datetime: Sun, 01 Mar 2020 09:00:00 GMT"
  answer "/web/now/$SITE/excluded" 403 "X-Archive-Wayback-Runtime-Error: Blocked"
  article "Down for maintenance" | serve "/web/now/$SITE/undated"
  run -69 web_fetch $SITE/{none,error,excluded,undated} --via archive
  assert_contains "$output" "has no copy" "of 2020-03-01, is itself an error (HTTP 429" "excludes this site" "not with a dated copy"
  assert_lacks "$output" "--via archive"
}

@test "after its own 429 the archive is left alone for a minute, but not after one that it replays" {
  wayback
  answer "/web/now/$SITE/old" 429 "Memento-Datetime: Sun, 01 Mar 2020 09:00:00 GMT"
  answer "/web/now/$SITE/page" 429 "Retry-After: 1"
  run -69 web_fetch $SITE/old --via archive
  for reason in "answered HTTP 429" "passed over"; do
    run -69 web_fetch $SITE/page --via archive --fresh
    assert_contains "$output" "$reason"
  done
  assert_equal "$(requests 'sum(x["path"].endswith("/page") for x in r)')" 1
  age_cache 61
  run -69 web_fetch $SITE/page --via archive
  assert_contains "$output" "answered HTTP 429"
}

@test "the archive is never told of a private URL or a secret" {
  wayback
  run -65 fetch --via archive "$STUB/page" http://{wiki.example,wiki.internal,me:pw@site.example}/ "$SITE/?api_key=x"
  assert_equal "$(grep -c 'not sent to the archive' <<<"$output")" 5
  assert_no_connection
}

@test "the archive is never automatic, but what is gone names it" {
  wayback
  answer /removed 410
  export FAKE_SILENT=203.0.113.8
  run -69 --separate-stderr fetch --json $SITE/{missing,removed} http://{dead.example,site.example:81,$FAKE_SILENT}/ \
    http://wiki.example/missing "$STUB/missing"
  assert_equal "$(json '*[int("--via archive" in page["error"]) for page in j]')" "1 1 1 1 1 0 0"
  run ! grep ' 443$' "$STUB_DIR/connections"
}
