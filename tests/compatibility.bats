#!/usr/bin/env bats
# Each tests/version-* folder holds files that the version wrote or read. They never change.

load helpers

SITE=http://site.example

@test "a research folder of version 1.0 opens whole" {
  cp -R "$ROOT/tests/version-1.0/md" .
  article New | serve /new
  run -0 web_fetch "$SITE/old-lens#history" $SITE/lens $SITE/history $SITE/new $SITE/more --save md/lights/web --max-sources 3
  assert_equal "$(grep -c '^\[already saved\]' <<<"$output") $(requests '*[x["path"] for x in r]')" "3 /new"
  rm md/lights/web/new.md
  diff -r md "$ROOT/tests/version-1.0/md"
  run -0 web_fetch --check-quotes md/lights/why-synthesis.md
  assert_equal "$output" "4 quotations checked, 0 failed"
  run -0 web_fetch --saved md/lights/web --find "last ground"
  assert_contains "$output" "The last of them was ground in 1912." "$SITE/"
}

@test "the settings file of version 1.0 opens whole" {
  settings <"$ROOT/tests/version-1.0/env"
  export FAKE_DNS="search.lan=10.0.0.7 scrape.lan=10.0.0.8 wiki.lan=10.0.0.9"
  hits /search $SITE/{a,b,c}
  scraped /v2/scrape "$(generate '"word " * 99')"
  run -0 web_search lamp --urls
  assert_equal "${lines[*]}" "$SITE/a $SITE/b"
  run -0 web_fetch http://wiki.lan/page --json
  assert_equal "$(json 'j[0]["via"], 100 < len(j[0]["content"]) <= 120')" "firecrawl True"
  assert_equal "$(requests 'r[-1]["headers"]["Host"], r[-1]["headers"]["Authorization"]')" "scrape.lan Bearer fc-test"
}

@test "a research folder of version 1.1 opens whole" {
  cp -R "$ROOT/tests/version-1.1/md" .
  run -0 web_fetch $SITE/{tides,ko} "$SITE/dues?access_token=abcdef123456" --save md/tides/web
  assert_equal "$(grep -c '^\[already saved\]' <<<"$output")" 3
  assert_no_connection
  diff -r md "$ROOT/tests/version-1.1/md"
  printf '%s\n' '"the sill dries two hours later" ([a](web/tide-tables.md)).' "\"만조는 여섯 시 사십 분입니다\" ([b]($SITE/ko))." \
    "\"costs 12 pounds a night\" ([c]($SITE/dues?access_token=abcdef123456))." >md/tides/answer.md
  run -0 web_fetch --check-quotes md/tides/answer.md
  assert_equal "$output" "3 quotations checked, 0 failed"
  run -0 web_fetch --saved md/tides/web --find 만조
  assert_contains "$output" "만조는 여섯 시 사십 분입니다." "source: $SITE/ko"
}

@test "the settings file of version 1.1 opens whole" {
  settings <"$ROOT/tests/version-1.1/env"
  export FAKE_DNS="search.lan=10.0.0.7 scrape.lan=10.0.0.8 site.example=$PUBLIC"
  hits /search $SITE/a
  scraped /v2/scrape "$(generate '"word " * 99')"
  web_search lamp --urls | web_fetch -
  assert_equal "$(requests '*[x["headers"]["Host"] for x in r]')" "search.lan scrape.lan"
}

@test "a research folder of version 1.2 opens whole, a PDF and tabs included" {
  cp -R "$ROOT/tests/version-1.2/md" .
  run -0 web_fetch $SITE/{rules.pdf,pumps} --save md/harbour/web
  assert_equal "$(grep -c '^\[already saved\]' <<<"$output")" 2
  diff -r md "$ROOT/tests/version-1.2/md"
  run -0 web_fetch --saved md --grep "nine days"
  assert_contains "$output" "A berth is held for nine days."
  run -0 web_fetch --saved md --find "how long is a berth held"
  assert_contains "$output" "A berth is held for nine days."
  run -0 web_fetch --saved md --find winget
  assert_contains "$output" Windows "winget install pump"
}

@test "the settings file of version 1.2 opens whole" {
  settings <"$ROOT/tests/version-1.2/env"
  export FAKE_DNS="search.lan=10.0.0.7"
  hits /search $SITE/a
  run -69 web_search lamp # no provider or site resolves
  assert_contains "$output" tavily github
  run -0 web_search lamp --urls --via searxng
  assert_equal "$output" "$SITE/a"
}
