#!/usr/bin/env bats
# When a cached copy may be used, how it is renewed, and how paging stays on one copy.
# shellcheck disable=SC2154  # bats sets $stderr

load helpers
load browser

SITE=http://site.example
OLD="Last-Modified: Sun, 01 Mar 2020 09:00:00 GMT"

scrapes() { requests 'sum("scrape" in x["path"] for x in r)'; }

# now PATH [STATUS [HEADER]...] <BODY: what the path gives from now on.
now() {
  rm -rf "$STUB_DIR/routes/${1//\//|}"
  serve "$@"
}

@test "a log that gains a failure is read anew, through Firecrawl too, and for one scrape" {
  for _ in direct firecrawl; do
    now /log 200 "Content-Type: text/plain" <<<"step 1 passed"
    run -0 web_fetch $SITE/log
    now /log 200 "Content-Type: text/plain" <<<$'step 1 passed\nstep 2 failed'
    run -0 web_fetch $SITE/log --grep failed
    assert_contains "$output" "step 2 failed"
    scraping
  done
  assert_equal "$(scrapes)" 1
}

@test "the server's lifetime holds for a page, directly and through Firecrawl" {
  for _ in direct firecrawl; do
    article First | now /page 200 "Cache-Control: max-age=100"
    run -0 web_fetch $SITE/page
    article Second | now /page 200 "Cache-Control: no-cache"
    age_cache 90
    run -0 web_fetch $SITE/page
    assert_contains "$output" First cached
    age_cache 101
    run -0 web_fetch $SITE/page
    assert_contains "$output" Second
    article Third | now /page
    run -0 web_fetch $SITE/page
    assert_contains "$output" Third
    scraping
  done
}

@test "a 304 reuses the converted document, and renews the copy by its own headers" {
  article Lamp | serve /page 200 "Cache-Control: no-cache" 'ETag: "a1"' "$OLD"
  answer /page 304
  answer /page 304 "Cache-Control: max-age=60"
  run -0 web_fetch $SITE/page
  perl -0pi -MCompress::Zlib -e 's/^\d+\n//; s/twelve/eleven/; $_ = crc32($_) . "\n$_"' "$HOME"/.cache/web-skill/page-*
  for _ in 1 2 3; do
    run -0 web_fetch $SITE/page
    assert_contains "$output" "eleven seconds" # only the stored document says so
  done
  assert_equal "$(requests 'len(r), r[1]["headers"]["If-None-Match"], r[2]["headers"]["If-Modified-Since"]')" "3 \"a1\" ${OLD#*: }"
}

@test "a 304 from where a redirect now leads is not about our copy" {
  answer /latest 302 "Location: /1"
  answer /latest 302 "Location: /2"
  text /1 "$OLD" <<<"build one"
  answer /2 304
  text /2 <<<"build two"
  run -0 web_fetch $SITE/latest
  run -0 web_fetch $SITE/latest
  assert_contains "$output" "build two"
}

@test "a scrape is not paid for again while the site confirms its words, for 15 minutes at most" {
  scraping
  { article Lamp && echo '<script nonce=1></script>'; } | serve /page 200 "Cache-Control: no-store"
  run -0 web_fetch $SITE/page
  { article Lamp && echo '<script nonce=2></script>'; } | now /page 200 "Cache-Control: no-store"
  run -0 web_fetch $SITE/page --grep lamp
  article Lamp | serve /tagged 200 "Cache-Control: max-age=0" 'ETag: "a1"'
  run -0 web_fetch $SITE/tagged
  now /tagged 304 </dev/null
  run -0 web_fetch $SITE/tagged --full
  assert_contains "$output" "via: firecrawl, cached" "twelve seconds"
  assert_equal "$(scrapes)" 2
  age_cache 901
  run -0 web_fetch $SITE/page
  assert_equal "$(scrapes)" 3
}

@test "paging stays on one copy, and says so when another read has replaced it" {
  text /data <<<"one two three four"
  text /data <<<"ONE TWO THREE FOUR"
  run -0 web_fetch $SITE/data --max-chars 8
  run -0 web_fetch $SITE/data --offset 8
  assert_contains "$output" "three four" cached
  assert_lacks "$output" changed
  run -0 web_fetch $SITE/data --grep two
  run -0 web_fetch $SITE/data --offset 8
  assert_contains "$output" "THREE FOUR" "the page changed"
  text /private "Cache-Control: no-store" <<<"one two three four"
  run -0 web_fetch $SITE/private --offset 8
  assert_contains "$output" "never cached"
}

@test "an offset at the end of a log, or from its end, gets what was added" {
  text /log <<<"step 1"
  text /log <<<$'step 1\nstep 2'
  text /log <<<$'step 1\nstep 2\nstep 3'
  run -0 web_fetch $SITE/log
  run -0 web_fetch $SITE/log --offset 7
  assert_contains "$output" "step 2"
  assert_lacks "$output" changed
  run -0 web_fetch $SITE/log --offset -7
  assert_contains "$output" "step 3"
}

@test "the age shows even when nothing else is printed" {
  article Lamp | serve /page
  run -0 web_fetch $SITE/page
  run -0 web_fetch $SITE/page --grep failed
  assert_contains "$output" "no line holds" cached
}

@test "a slow run does not write its old copy over that of --fresh" {
  article Old | serve /page 200 "Stub-Delay: 3"
  article New | serve /page
  web_fetch $SITE/page >slow 3>&- &
  local slow=$!
  until [ -s "$STUB_DIR/requests" ]; do sleep 0.05; done
  run -0 web_fetch $SITE/page --fresh
  wait $slow
  run -0 web_fetch $SITE/page
  assert_contains "$(cat slow) $output" "# Old" "# New" cached
}

@test "each fragment that may choose a version has its own scrape, and a place's name has none" {
  export FIRECRAWL_API_URL=$STUB2
  for words in Default One Two; do scraped /v2/scrape "$words"; done
  for pair in :Default "#version=1:One" "#version=2:Two" "#version=1:One" "#install:Default"; do
    run -0 web_fetch "$SITE/page${pair%:*}"
    assert_contains "$output" "${pair#*:}"
  done
  assert_equal "$(requests '*[x["json"]["url"][19:] for x in r]')" "/page /page#version=1 /page#version=2"
}

@test "a page that the browser drew for one fragment is not the copy for another" {
  with_browser
  serve /app <<<'<div id=root></div><script>root.innerHTML = "<h1>Lamps</h1><p>These are the notes on the lamp, as of " + location.hash + " of the manual.</p>"</script>'
  for version in 1 2 1; do
    run -0 render "$SITE/app#version=$version"
    assert_contains "$output" "as of #version=$version"
  done
  assert_contains "$output" cached
}
