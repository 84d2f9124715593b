#!/usr/bin/env bats
# API explorers, paged APIs, feeds and --grep, through the command. The fake resolver turns the name to the stub.

load helpers

SITE=http://site.example

spec() { serve "$1" 200 "Content-Type: application/json" <"$ROOT/tests/cases/openapi-operation/body"; }
script() { serve "$1" 200 "Content-Type: application/javascript"; }

@test "an API explorer leads to its spec, also by way of its script and its settings" {
  spec /api/spec
  serve /inline <<<'<div id=swagger-ui></div><script>SwaggerUIBundle({url: "api\u002Fspec"})</script>'
  serve /redoc <<<"<redoc spec-url='/api/spec'></redoc><script src=redoc.js></script>"
  serve /ui/spring <<<'<div id=swagger-ui></div><script src="./swagger-initializer.js"></script>'
  script /ui/swagger-initializer.js <<<'SwaggerUIBundle({url: "/sample.json", "configUrl" : "/swagger-config"})'
  serve /swagger-config 200 "Content-Type: application/json" <<<'{"oauth2RedirectUrl": "/o", "url": "/api/spec"}'
  serve /nest <<<'<div id=swagger-ui></div><script src="swagger-ui-init.js"></script>'
  echo "let options = {\"swaggerDoc\": $(cat "$ROOT/tests/cases/openapi-operation/body"), \"customOptions\": {}};" | script /swagger-ui-init.js
  run -0 web_fetch $SITE/{inline,redoc,ui/spring,nest} --section 'POST /repos/{owner}/{repo}/pulls' --json
  assert_equal "$(json '["`head` (body)" in page["content"] for page in j]')" "[True, True, True, True]"
  run -0 web_fetch $SITE/inline --raw
  assert_contains "$output" SwaggerUIBundle
}

@test "a spec that cannot be read, or may not be, is named" {
  answer /gone.json 404
  serve /lost <<<'<redoc spec-url="/gone.json"></redoc>'
  run -70 web_fetch $SITE/lost
  assert_contains "$output" "HTTP 404" "$SITE/gone.json"
  spec /inner.json
  serve /private <<<"<redoc spec-url='$STUB/inner.json'></redoc>"
  run -65 web_fetch $SITE/private
  assert_contains "$output" "$STUB/inner.json"
  assert_equal "$(grep -c inner.json "$STUB_DIR/requests")" 0
}

@test "a page that tells of Swagger UI is itself" {
  article Setup "$(printf 'Start swagger-ui with the address of your own file. %.0s' {1..9})<code>url: '/a.json'</code>" | serve /guide
  run -0 web_fetch $SITE/guide
  assert_contains "$output" "# Setup"
}

@test "the next page of an API is named, from the cache too, and --grep says that it was not searched" {
  serve /list 200 "Content-Type: application/json" "Cache-Control: max-age=60" 'Link: </list?page=9>; rel="last", </list?page_token=a,b>; rel=next' <<<'[1]'
  run -0 web_fetch $SITE/list
  assert_contains "$output" "next page: $SITE/list?page_token=a,b"
  run -0 web_fetch $SITE/list --grep 7
  assert_contains "$output" cached "next page: $SITE/list?" "the next page was not searched"
}

@test "a feed stays XML under --raw, and under --json unless a part is asked for" {
  serve /feed 200 "Content-Type: text/html" <"$ROOT/tests/cases/feed-as-entries/body"
  for flag in --raw --json; do
    run -0 web_fetch $SITE/feed $flag
    assert_contains "$output" "<entry>"
  done
  run -0 web_fetch $SITE/feed --json --section v3.1.1
  assert_equal "$(json 'j[0]["content"].split("\n")[:3:2]')" "['## v3.1.1', '2026-08-01 · bot · https://code.example/releases/tag/v3.1.1']"
}

@test "--grep counts for each URL, looks outside the main text, and prints no empty frame" {
  { article Lamp && echo "<footer><a href=/a>Terms of the harbour</a></footer>"; } | serve /page
  printf 'calm\ncalm\n' | text /a.log "Cache-Control: max-age=60"
  run -0 web_fetch $SITE/{page,a.log} --grep harbour
  assert_contains "$output" "1 of them outside the main text" "Terms of the harbour" 'a.log -> no line holds "harbour"'
  run -0 web_fetch $SITE/{page,a.log} --grep calm --json
  assert_equal "$(json '[page["matches"] for page in j]')" "[0, 2]"
  run -0 web_fetch $SITE/a.log --grep storm
  assert_contains "$output" "from a copy cached"
  run -0 web_fetch $SITE/a.log --grep storm --fresh
  assert_equal "$output" '[no line holds "storm"]'
}

@test "a range of versions is read across the pages of a changelog, and no further" {
  releases() { printf '## %s\n\nNotes.\n\n' "${@:3}" | serve "$1" 200 "Content-Type: text/markdown" "Link: <$2>; rel=next"; }
  releases /r1 /r2 5.1.0 5.0.0 4.21.2
  releases /r2 /r3 5.0.0-beta.1 4.20.0
  releases /r3 /gone 4.19.0 4.18.0
  run -0 web_fetch $SITE/r1 --section 4.21.2..5.0.0
  assert_contains "$output" "## 5.0.0-beta.1" "2 releases"
  assert_lacks "$output" "## 4.2" "## 5.1" "next page"
  run -0 web_fetch $SITE/r1 --section 4.0.0..5.0.0
  assert_contains "$output" "## 4.18.0" "but failed" "does not reach back to 4.0.0"
}

@test "--find over many URLs prints the best page, though it is the last" {
  for number in $(seq 45); do yes "The lamp number $number is lit at dusk." | head -90 | text "/$number.txt"; done
  { yes "The lamp is lit at dusk." | head -150 && printf '\nThe lamp burns whale oil.\n'; } | text /last.txt
  run -0 web_fetch $SITE/{{1..45},last}.txt --find "which oil does the lamp burn"
  assert_contains "$output" "burns whale oil" "[not shown] 45 pages"
}

@test "flags that do not go together, and --download -, say what to do" {
  run -64 web_fetch $SITE/ --section a --section b --offset 9
  assert_contains "$output" "give that one alone"
  run -64 web_fetch $SITE/ --download -
  assert_contains "$output" "--download data.json"
  assert_lacks "$output" --raw
}

@test "a stock 404 body is dropped, and one that says more is kept" {
  serve /stock 404 <<<'<h1>404 Not Found</h1><hr><center>nginx/1.25.3</center>'
  serve /telling 404 <<<'<h1>404 Not Found</h1><p>Version 1 has moved to /v2.'
  run -69 web_fetch $SITE/stock
  assert_lacks "$output" "$BEGIN_LINE"
  run -69 web_fetch $SITE/telling
  assert_contains "$output" "has moved to /v2"
}
