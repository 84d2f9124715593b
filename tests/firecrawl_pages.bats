#!/usr/bin/env bats
# What is read through Firecrawl: a real server's replies, and pages that the stub scrapes with its faults.
# shellcheck disable=SC2154  # bats sets $stderr

load helpers

SITE=http://site.example
PARAGRAPH="The keeper trims the wick at dusk and logs the weather every hour until the sun is up again."

# recorded NAME [FLAG]...: read a recorded reply. The site itself does not answer us.
recorded() {
  answer "/$1/v2/scrape" 200 "Stub-Recording: firecrawl/$1"
  FIRECRAWL_API_URL=$STUB2/$1 fetch "$SITE/$1" "${@:2}"
}

# raw TYPE HTML [METADATA]: a reply with both formats.
raw() {
  export FIRECRAWL_API_URL=$STUB2/fc
  serve /fc/v2/scrape <<<"{\"success\":true,\"data\":{\"markdown\":\"Its Markdown.\",\"rawHtml\":\"$2\",\"metadata\":{\"contentType\":\"$1\"${3:+,$3}}}}"
}

scrapes() { requests 'sum("scrape" in x["path"] for x in r)'; }

@test "a recorded page is read by our reader, and one scrape serves --full, --grep and --list-links" {
  run -0 recorded page
  assert_contains "$output" "via: firecrawl" "# Lamp kit" '~~$89~~' "10^3" "Never fill the lamp" "**Windows**" $'--light [\n  wick\n]' "next page: " "author: Ida Keeper"
  assert_lacks "$output" recalled "Gift shop" conversion
  run -0 recorded page --full
  assert_contains "$output" "Gift shop"
  run -0 recorded page --grep Trust
  assert_contains "$output" "Harbour Trust"
  run -0 recorded page --list-links
  assert_contains "$output" /shop
  assert_equal "$(scrapes)" 1
}

@test "recorded: text is not decoded twice, scripts have run, and missing shadow roots are named" {
  run -0 recorded euc-kr
  assert_contains "$output" "등대지기는 해 질 녘에"
  assert_lacks "$output" charset
  run -0 recorded script-app
  assert_contains "$output" "High water is at 6:40"
  run -0 recorded shadow-and-frame
  assert_contains "$output" "shadow roots" "/inner)"
}

@test "recorded: text, JSON and a feed are unwrapped where the site does not answer us" {
  run -0 recorded plain-text --json
  assert_equal "$(json 'repr(j[0]["content"].strip())')" "'wick_length = 2 * 3\n    indented <tag>\nlast line'"
  run -0 recorded json --json
  assert_equal "$(json 'json.loads(j[0]["content"])["lamps"][0]["note"]')" "a < b & <b>c</b>"
  run -0 recorded feed
  assert_contains "$output" "## Storm" "Gale from the west."
}

@test "recorded: the site's 404 is a failure, and a redirect that cannot be checked is a doubt" {
  run -69 recorded site-404 --via firecrawl
  assert_contains "$output" "HTTP 404" "No such page."
  answer /v2/scrape 200 "Stub-Recording: firecrawl/redirect"
  FIRECRAWL_API_URL=$STUB2 run -0 fetch http://127.0.0.10:8000/old # the fake connector refuses it
  assert_contains "$output" "does not tell of redirects"
}

@test "after a redirect that Firecrawl hides, the source and the links are right, and the guard holds" {
  scraping
  answer /old 301 "Location: /v2/guide/"
  article Guide 'Read <a href="install">how to install</a> first.' | serve /v2/guide/
  for via in auto firecrawl; do
    run -0 web_fetch $SITE/old --via $via
    assert_contains "$output" "via: firecrawl" "source: $SITE/v2/guide/" "($SITE/v2/guide/install)"
  done
  answer /inward 302 "Location: $STUB/v2/guide/"
  run -65 web_fetch $SITE/inward
  assert_lacks "$output" install
}

@test "a wall that only we meet changes nothing about the scrape" {
  raw text/html "<h1>Guide</h1><p>$PARAGRAPH</p>"
  answer /page 302 "Location: /blocked"
  article Sorry "Robots may not read this site." | serve /blocked
  run -0 web_fetch $SITE/page
  assert_contains "$output" "source: $SITE/page" "$PARAGRAPH"
}

@test "a login page behind a redirect is a wall, and a site's 403 is not Firecrawl's 500" {
  scraping
  answer /private 302 "Location: /login"
  serve /login <<<'<title>Sign in</title><h1>Sign in</h1><form>Password <input type=password></form>'
  run -69 web_fetch $SITE/private --via firecrawl
  assert_contains "$output" "login wall"
  article Forbidden | serve /denied 403
  run -69 web_fetch $SITE/denied --via firecrawl
  assert_contains "$output" "the site answered HTTP 403"
}

@test "files at a URL with no ending, and mislabelled ones, come out as they do directly" {
  needs pdftotext
  scraping
  serve /json 200 "Content-Type: application/json" 'Link: </json?page=2>; rel="next"' <<<'{"a": "b < c"}'
  text /log <<<$'# no heading\n  a <tag> & more'
  serve /notes 200 "Content-Type: text/markdown" <<<$'# Notes\n\n```\ncode\n```'
  serve /xml 200 "Content-Type: text/xml" <"$ROOT/tests/cases/feed-as-entries/body"
  serve /feed-as-html <"$ROOT/tests/cases/feed-as-entries/body"
  serve /json-as-html <<<'{"a": "<b>c</b>"}'
  serve /pdf-as-html <"$ROOT/tests/pages/paper.pdf"
  serve /pdf 200 "Content-Type: application/octet-stream" <"$ROOT/tests/pages/paper.pdf"
  for name in json log notes xml feed-as-html json-as-html pdf-as-html pdf; do
    run -0 --separate-stderr web_fetch $SITE/$name
    assert_equal "$output" "$(web_fetch $SITE/$name --via direct)"
  done
  run -0 web_fetch $SITE/json --via firecrawl
  assert_contains "$output" "via: firecrawl" "next page: $SITE/json?page=2"
  run -70 web_fetch $SITE/pdf-as-html --via firecrawl
  assert_contains "$output" garbles "--via direct"
}

@test "frames and refreshes are followed, each with a scrape" {
  scraping
  article Arrived 'See <a href="lens">the lens</a>.' | serve /docs/main
  serve /frameset <<<'<frameset><frame src=menu name=nav><frame src=docs/main name=main></frameset>'
  serve /delayed <<<'<meta http-equiv=refresh content="5; url=docs/main"><p>This page has moved.'
  for name in delayed frameset; do
    run -0 web_fetch $SITE/$name
    assert_contains "$output" "via: firecrawl" "source: $SITE/docs/main" "($SITE/docs/lens)"
  done
  assert_equal "$(grep -c 'set of frames' <<<"$output") $(scrapes)" "1 4"
}

@test "a Swagger UI that Firecrawl has drawn leads to its spec" {
  local rows && rows=$(printf '<div class=opblock>GET /lamps List the lamps of the coast</div>%.0s' {1..20})
  raw text/html "<div id=ui><div class=\\\"swagger-ui\\\">$rows</div></div><script>SwaggerUIBundle({url: '/spec'})</script>"
  serve /spec 200 "Content-Type: application/json" <"$ROOT/tests/cases/openapi-operation/body"
  run -0 web_fetch $SITE/docs --section 'POST /repos/{owner}/{repo}/pulls'
  assert_contains "$output" '`head` (body)' "API explorer"
}

@test "a page that was read too early is scraped again with more time, or said to be unfinished" {
  scraping
  loading() { article Tides "$PARAGRAPH</p><p>High water: $1" && echo '<script src=app.js></script>'; }
  answer /shell 200 "Stub-Case: js-shell"
  loading Loading… | serve /partly
  answer /empty
  for name in shell partly empty; do
    loading 6:40 | serve "/$name@after-5000"
    run -0 web_fetch $SITE/$name
    assert_contains "$output" "via: firecrawl" "High water: 6:40"
  done
  assert_equal "$(requests '[x["json"]["waitFor"] for x in r if x["json"]][:2]')" "[1000, 5000]"
  loading Loading... | serve /never
  run -0 web_fetch $SITE/never
  assert_contains "$output" "still loading"
}

@test "its Markdown is taken for documents, videos and partners' data, and a note says whose it is" {
  raw application/pdf "<p>Made up.</p>" '"numPages":2'
  raw application/vnd.openxmlformats-officedocument.wordprocessingml.document "<p>Made up.</p>"
  raw text/html "<p>The player.</p>" '"postprocessorsUsed":["youtube"]'
  raw text/markdown "<html><body></body></html>"
  raw "" "<p>Made up.</p>"
  for _ in 1 2 3 4 5; do
    run -0 web_fetch $SITE/page --fresh
    assert_contains "$output" "Its Markdown." "Firecrawl's own conversion"
  done
  raw text/html "<p>Made up.</p>" '"postprocessorsUsed":["x-twitter"]'
  run -0 web_fetch $SITE/page --fresh
  assert_contains "$output" "a language model"
}

@test "a page under the size limit is read although its reply is over it, and one over it is not" {
  scraping
  { article Lamp && generate "'<!--' + chr(34) * 11_000_000 + '-->'"; } | serve /large
  run -0 web_fetch $SITE/large --via firecrawl
  assert_contains "$output" "twelve seconds"
  { article Lamp && generate "'<!--' + 'a' * 21_000_000 + '-->'"; } | serve /huge
  run -70 web_fetch $SITE/huge --via firecrawl
  assert_contains "$output" "20 MB"
}

@test "--via firecrawl with the cloud never reaches the site" {
  certificate api.firecrawl.dev
  export FIRECRAWL_API_KEY=fc-secret SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS="$FAKE_DNS api.firecrawl.dev=$PUBLIC"
  answer /v2/scrape 200 "Stub-Scrape: site"
  article Lamp 'It has <a href="lens">a lens</a>.</p><div data-original-tag="iframe" src="/in"><p>The frame is inlined.</p></div><p>' | serve /page
  run -0 web_fetch $SITE/page --via firecrawl
  assert_contains "$output" "($SITE/lens)" "The frame is inlined."
  assert_lacks "$output" redirects
  assert_equal "$(requests 'len(r)')" 1
}

@test "a price that only a linked sheet strikes out is struck on both paths, and only such a page asks for one" {
  shop() { echo "<link rel=stylesheet href=$1>" && article Lamp "$PARAGRAPH</p><p>$2"; }
  shop /s.css '<span class=a>$84</span> <span class=b>$61</span>' | serve /two
  shop /gone.css '<span class=a>$84</span> <span class=b>$61</span>' | serve /unknown
  shop /unused.css '<span class=b>$61</span>' | serve /one
  serve /s.css 200 "Content-Type: text/css" <<<'.a{text-decoration:line-through}'
  scraping
  for via in direct firecrawl; do
    run -0 web_fetch $SITE/{two,one} --via $via
    assert_contains "$output" '~~$84~~ $61' "via: $via"
    assert_lacks "$output" "style sheet"
    run -0 web_fetch $SITE/unknown --via $via
    assert_contains "$output" "a style sheet that may strike one out could not be read"
  done
  assert_lacks "$(cat "$STUB_DIR/requests")" unused.css
}
