#!/usr/bin/env bats
# Talking to Firecrawl: requests, failures, pauses, secrets and --check. firecrawl_pages.bats has what is read.

load helpers

PAGE=http://site.example/page

prepare() {
  export FIRECRAWL_API_URL=$STUB2/fc
  article Direct | serve /page
}

scrapes() { requests 'sum("scrape" in x["path"] for x in r)'; }

@test "Firecrawl goes first, needs no key, and its metadata is shown" {
  prepare
  scraped /fc/v2/scrape '# Rendered\n\nText.' '"statusCode":200,"title":["One","Two"],"url":"http://site.example/final","publishedTime":"2025-04-12T08:00:00Z"'
  run -0 web_fetch $PAGE
  assert_contains "$output" "via: firecrawl" "title: One" "source: http://site.example/final" "published: 2025-04-12" "# Rendered" "Firecrawl's own conversion"
  assert_equal "$(requests 'len(r), r[0]["json"]["url"], "Authorization" in r[0]["headers"]')" "1 $PAGE False"
  assert_equal "$(requests '*map(r[0]["json"].get, ("formats", "onlyMainContent", "maxAge", "skipTlsVerification"))')" "['rawHtml', 'markdown'] False 0 False"
}

@test "the base URL may carry a version, and an older server gets v1" {
  scraped /old/v1/scrape "From v1"
  for base in old old/ old/v1 old/v2/; do
    FIRECRAWL_API_URL=$STUB/$base run -0 web_fetch $PAGE --fresh
    assert_contains "$output" "From v1"
  done
  assert_equal "$(requests '*[x["path"] for x in r[:2]], r[0]["json"]["maxAge"]')" "/old/v2/scrape /old/v1/scrape 0"
}

@test "each kind of Firecrawl failure means a direct fetch, with the reason in one line" {
  article Direct | serve /page
  serve /1/v2/scrape 500 <<<'{"success":false,"code":"SCRAPE_ALL_ENGINES_FAILED","error":"a\nb\u001b[31m"}'
  serve /2/v2/scrape <<<'{"success":false,"code":"SCRAPE_DNS_RESOLUTION_ERROR"}'
  serve /3/v2/scrape 502 <<<'<html>Bad gateway</html>'
  scraped /4/v2/scrape "Pretty error page" '"statusCode":404'
  scraped /5/v2/scrape ' \n'
  scraped /6/v2/scrape 'Verify you are human by completing the action below.' '"title":"Just a moment..."'
  serve /7/v2/scrape <<<'{"success":true,"data":[]}'
  serve /8/v2/scrape 404 <<<'{"success":false,"code":"SCRAPE_NO_CACHED_DATA"}'
  answer /9/v2/scrape 307 "Location: $STUB2/elsewhere"
  local reasons=(- ALL_ENGINES DNS "HTTP 502" "site answered HTTP 404" empty challenge empty NO_CACHED "HTTP 307")
  for n in $(seq 9); do
    FIRECRAWL_API_URL=$STUB/$n run -0 --separate-stderr web_fetch $PAGE --fresh
    assert_contains "$output" "via: direct" "# Direct"
    assert_contains "$stderr" "${reasons[n]}"
    assert_equal "${#stderr_lines[@]}" 1
  done
  assert_equal "$(scrapes)" 10 # the first is tried again, with more time for its scripts
  FIRECRAWL_API_URL=$DOWN run -69 web_fetch http://site.example/missing
  assert_contains "$output" "nothing is listening" "HTTP 404"
}

@test "--via forces one path, and the cache does not get around it" {
  prepare
  scraped /fc/v2/scrape Rendered
  serve /fc/v2/scrape 500 <<<'{"success":false}'
  run -0 web_fetch $PAGE
  run -0 web_fetch $PAGE --via direct
  assert_contains "$output" "# Direct"
  run -69 web_fetch $PAGE --via firecrawl
  assert_contains "$output" "Firecrawl: HTTP 500"
}

@test "a hung Firecrawl gets two thirds of the deadline, and is then passed over for five minutes" {
  prepare
  answer /fc/v2/scrape 200 "Stub-Delay: 60"
  scraped /fc/v2/scrape Rendered
  run -0 within 20 web_fetch $PAGE --timeout 3
  assert_contains "$output" "no answer in 2 s" "# Direct"
  run -0 web_fetch $PAGE --fresh
  assert_contains "$output" "passed over" "# Direct"
  assert_equal "$(scrapes)" 1
  age_cache 301
  run -0 web_fetch $PAGE --fresh
  assert_contains "$output" Rendered
}

@test "a refused account is passed over until the key changes, and the key stays secret" {
  prepare
  serve /fc/v2/scrape 401 <<<'{"success":false,"error":"Unauthorized: fc-secret-1"}'
  scraped /fc/v2/scrape Rendered
  for _ in 1 2; do
    FIRECRAWL_API_KEY=fc-secret-1 run -0 web_fetch $PAGE --fresh
    assert_contains "$output" "HTTP 401"
    assert_lacks "$output" fc-secret
  done
  assert_equal "$(requests '[x["headers"].get("Authorization") for x in r]')" "['Bearer fc-secret-1', None, None]"
  run -1 grep -r fc-secret "$HOME"
  FIRECRAWL_API_KEY=fc-secret-2 run -0 web_fetch $PAGE --fresh
  assert_contains "$output" Rendered
}

@test "a key alone means the cloud, which never gets a private URL or credentials" {
  certificate api.firecrawl.dev
  export FIRECRAWL_API_KEY=fc-secret SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS="$FAKE_DNS api.firecrawl.dev=$PUBLIC"
  article Direct | serve /page
  scraped /v2/scrape Rendered
  run -0 fetch "$STUB/page" "http://me:pw@127.0.0.1:$PORT/page" "$PAGE?"{access_token,api_token,refresh_token,x-api-key,access_key}=abc "$PAGE#access_token=abc"
  assert_equal "$(grep -c 'via: direct' <<<"$output")" 8
  run -65 fetch "$STUB/page" --via firecrawl
  run -69 fetch http://wiki.internal/page
  assert_equal "$(scrapes)" 0
  run -0 web_fetch http://unresolved.example/page
  assert_contains "$output" Rendered
  assert_equal "$(requests '{"proxy", "waitFor"} & set(r[-1]["json"])')" "set()" # its own ways are better
}

@test "a login or a --header goes to no Firecrawl, not even a private one" {
  prepare
  scraped /fc/v2/scrape Rendered
  export FAKE_DNS=wiki.example=10.0.0.5
  run -0 fetch http://me:hunter2@wiki.example/page
  assert_contains "$output" "via: direct"
  run -65 fetch http://me:hunter2@wiki.example/page --via firecrawl
  run -0 fetch http://wiki.example/page --header "Cookie: id=hunter2"
  assert_equal "$(scrapes)" 0
}

@test "a file goes direct first, and to Firecrawl if that fails" {
  prepare
  scraped /fc/v2/scrape Rendered
  text /a.json <<<'{"a": 1}'
  answer /b.csv 403
  run -0 --separate-stderr web_fetch http://site.example/{a.json,b.csv} --json
  assert_equal "$(json '*[page["via"] for page in j]') $(scrapes)" "direct firecrawl 1"
}

@test "a server that knows no maxAge is asked again without it" {
  prepare
  serve /fc/v2/scrape 400 <<<'{"success":false,"code":"BAD_REQUEST","details":[{"keys":["maxAge"]}]}'
  scraped /fc/v2/scrape Rendered
  run -0 web_fetch $PAGE
  assert_equal "$(requests '["maxAge" in x["json"] for x in r]')" "[True, False]"
}

@test "a 429 pauses Firecrawl for its Retry-After" {
  prepare
  serve /fc/v2/scrape 429 "Retry-After: 200" <<<'{"success":false}'
  scraped /fc/v2/scrape Rendered
  run -0 web_fetch $PAGE
  age_cache 100
  run -0 web_fetch $PAGE --fresh
  assert_contains "$output" "passed over" "HTTP 429" "via: direct"
  age_cache 201
  run -0 web_fetch $PAGE --fresh
  assert_contains "$output" Rendered
}

@test "a key that may not have rawHtml gets the Markdown, once for --full and --grep too" {
  prepare
  serve /fc/v2/scrape 403 <<<'{"success":false,"error":"Requested formats not allowed: rawHtml"}'
  scraped /fc/v2/scrape "The whole page"
  for flag in "" --full "--grep whole"; do
    run -0 web_fetch $PAGE $flag
    assert_contains "$output" "The whole page" "Firecrawl's own conversion"
  done
  assert_equal "$(requests '[x["json"]["formats"] for x in r]')" "[['rawHtml', 'markdown'], ['markdown']]"
}

@test "the cause of a 400 is shown" {
  answer /v2/scrape 200 "Stub-Recording: firecrawl/error-unknown-key"
  FIRECRAWL_API_URL=$STUB run -69 web_fetch $PAGE --via firecrawl
  assert_contains "$output" "Unrecognized key in body"
}

@test "a large PDF's running job is picked up, and two pages in a row that time out pause Firecrawl" {
  prepare
  serve /fc/v2/scrape 408 <<<'{"success":false,"details":{"state":"processing_continues","retryAfterSeconds":0}}'
  scraped /fc/v2/scrape "Page one" '"numPages":300'
  serve /fc/v2/scrape 408 <<<'{"success":false,"code":"SCRAPE_TIMEOUT"}'
  run -0 web_fetch $PAGE
  assert_contains "$output" "Page one"
  for reason in "(HTTP 408" "(HTTP 408" "(passed over"; do
    run -0 web_fetch $PAGE --fresh
    assert_contains "$output" "$reason" "# Direct"
  done
}

@test "each #/route has its own copy, and a page whose final URL has a secret has none" {
  prepare
  scraped /fc/v2/scrape Signed '"url":"http://site.example/page?signature=x"'
  run -0 web_fetch $PAGE
  assert_equal "$(find "$HOME" -type f)" ""
  for words in "Route one" "Route two"; do scraped /fc/v2/scrape "$words"; done
  run -0 web_fetch "$PAGE#/one"
  run -0 web_fetch "$PAGE#/two"
  assert_contains "$output" "source: $PAGE#/two" "Route two"
  assert_equal "$(requests 'r[-1]["json"]["url"]')" "$PAGE#/two"
}

@test "spent credits pause Firecrawl but for --via firecrawl, and its URL may carry a login" {
  prepare
  export FIRECRAWL_API_URL=http://me:pw@127.0.0.1:$PORT2/fc
  serve /fc/v2/scrape 402 <<<'{"success":false}'
  scraped /fc/v2/scrape Rendered
  run -0 web_fetch $PAGE
  run -0 web_fetch $PAGE --fresh
  assert_contains "$output" "passed over" "HTTP 402"
  run -0 web_fetch $PAGE --via firecrawl
  assert_contains "$output" Rendered
  assert_equal "$(requests 'r[-1]["headers"]["Authorization"]')" "Basic bWU6cHc="
}

@test "a wall that Firecrawl met behind a shell is the failure, and so is the site's error" {
  export FIRECRAWL_API_URL=$STUB2/fc
  answer /page 200 "Stub-Case: js-shell"
  scraped /fc/v2/scrape '# Sign in\n\nEmail\n\nPassword\n\nForgot your password?' '"title":"Sign in","url":"http://site.example/login"'
  run -69 web_fetch $PAGE
  assert_contains "$output" "login wall"
  scraped /fc/v2/scrape 'No such lamp' '"statusCode":404'
  run -69 web_fetch $PAGE --via firecrawl
  assert_contains "$output" "HTTP 404" "--via archive" "$BEGIN_LINE"$'\n'"No such lamp"
  FIRECRAWL_API_URL=$DOWN run -69 web_fetch $PAGE --via firecrawl
  assert_contains "$output" "Firecrawl: nothing is listening" --check
  assert_lacks "$output" archive
}

@test "a key that is also a word changes no page, and a real key or a URL's secret is masked" {
  prepare
  scraped /fc/v2/scrape 'A self-hosted test of /latest/ with fc-0123456789 and ?jwt=Zq7hunter2Xw9'
  FIRECRAWL_API_KEY=self-hosted run -0 web_fetch $PAGE
  assert_contains "$output" "A self-hosted test of /latest/"
  FIRECRAWL_API_KEY=fc-0123456789 run -0 web_fetch "$PAGE?jwt=Zq7hunter2Xw9"
  assert_contains "$output" "with *** and ?jwt=***" "repeats a secret"
}

@test "a private Firecrawl is no way around the guard" {
  prepare
  scraped /fc/v2/scrape Secret '"url":"http://10.0.0.1/admin"'
  run -65 web_fetch "$STUB/page"
  assert_equal "$(scrapes)" 0
  run -65 web_fetch $PAGE --via firecrawl
  assert_lacks "$output" Secret
}

@test "a key does not go over plain http to a public Firecrawl" {
  article Direct | serve /page
  FIRECRAWL_API_URL=http://site.example FIRECRAWL_API_KEY=fc-secret run -0 web_fetch $PAGE
  assert_contains "$output" "plain http"
  assert_equal "$(scrapes)" 0
}

@test "WEBTOOLS_HOST names a Firecrawl, and its cached copy shows its age" {
  scraped /v2/scrape Rendered '"cacheState":"hit","cachedAt":"2020-01-01T00:00:00.000Z"'
  WEBTOOLS_HOST=127.0.0.1 FIRECRAWL_PORT=$PORT run -0 web_fetch $PAGE --full
  assert_contains "$output" "via: firecrawl, cached" " h ago"
}

@test "--check reports each part, and fails only for a Firecrawl that cannot serve" {
  run -0 web_fetch --check
  assert_contains "$output" "firecrawl: not configured" pdftotext: "proxy: none" allow-list: "cache: $HOME/.cache/web-skill"
  scraped /old/v1/scrape unused
  FIRECRAWL_API_URL=$STUB/old FIRECRAWL_API_KEY=fc-secret https_proxy=http://me:secret@proxy.example:3128 WEB_FETCH_ALLOW=wiki.lan \
    run -0 web_fetch --check
  assert_contains "$output" "API v1, it needs no key, and ignores this one" "in the environment" proxy.example:3128 wiki.lan
  assert_lacks "$output" secret
  FIRECRAWL_API_URL=$DOWN run -0 web_fetch --check --via direct
  assert_contains "$output" "is configured, but --via direct skips it"
  serve /locked/v2/scrape 401 <<<'{"success":false}'
  FIRECRAWL_API_URL=$STUB/locked run -69 web_fetch --check
  assert_contains "$output" FIRECRAWL_API_KEY
  FIRECRAWL_API_URL=$DOWN run -69 web_fetch --check --json
  assert_equal "$(json 'j["ok"], j["firecrawl"]["ok"], j["cache"]["ok"]')" "False False True"
}

@test "--check passes only if a worker ran its job, and calls a key accepted only if one is needed" {
  export FIRECRAWL_API_KEY=fc-secret
  answer /live/v2/scrape 200 "Stub-Scrape: site"
  FIRECRAWL_API_URL=$STUB/live run -0 web_fetch --check
  assert_contains "$output" "ran a test job" "no real page was loaded"
  assert_lacks "$output" accepted
  serve /dead/v2/scrape 408 <<<'{"success":false,"code":"SCRAPE_TIMEOUT"}'
  FIRECRAWL_API_URL=$STUB/dead run -69 web_fetch --check
  assert_contains "$output" "no worker"
  serve /keyed/v2/scrape <<<'{"success":false,"code":"SCRAPE_DNS_RESOLUTION_ERROR"}'
  serve /keyed/v2/scrape 401 <<<'{"success":false}'
  FIRECRAWL_API_URL=$STUB/keyed run -0 web_fetch --check
  assert_contains "$output" "key accepted"
}
