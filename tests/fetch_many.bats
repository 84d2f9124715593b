#!/usr/bin/env bats
# Several URLs, the output budget, the cache, and the pipe from search.

load helpers

@test "URLs are printed in the order given, each failure in its place" {
  article Slow | serve /slow 200 "Stub-Delay: 0.5"
  article Quick | serve /quick
  answer /hung 200 "Stub-Delay: 60"
  run -0 --separate-stderr fetch "$STUB/slow" --timeout 2 "$STUB/missing" ftp://x "$STUB/hung" - <<<$'\r\n'"$STUB/quick"$'\r'
  assert_equal "$(grep -oE '^# .*|exit [0-9]+' <<<"$output" | tr '\n' ,)" "# Slow,exit 69,exit 65,exit 69,# Quick,"
  answer /old 301 "Location: /quick"
  run -0 fetch "$STUB"/{old,quick}
  assert_equal "$(grep '^requested' <<<"$output")" "requested: $STUB/old"
  run -69 fetch "$STUB/missing" "$STUB/gone"
}

@test "eight run at once, and at most four on a host" {
  article Lamp | serve "/*" 200 "Stub-Delay: 0.7"
  run -0 fetch {"$STUB","$STUB2","$STUB3"}/{1..6}
  assert_equal "$(requests 'len(r), max(x["in_flight"] for x in r), max(x["on_port"] for x in r)')" "18 8 4"
}

@test "default output stays within budget: Korean, short lines, and up to 200 URLs" {
  generate '"# 제목\n\n" + "등대의 불빛은 멀리 간다.\n\n" * 2000' | text "/k/*"
  generate '"a\n" * 9000' | text /lines
  for urls in "$STUB/lines" "$STUB/k/1" "$(seq -f "$STUB/k/%g" 12)" "$(seq -f "$STUB/k/%g" 200)"; do
    run -0 fetch $urls
    assert_within_budget "$output"
    assert_contains "$output" "source: ${STUB:0:16}"
  done
  run -69 fetch $(seq -f "$STUB/missing/%0150g" 200)
  assert_within_budget "$output"
  assert_equal "$(grep -c '^\[failed\]' <<<"$output")" 200
  for form in --json --outline "--find 불빛"; do
    run -0 fetch $(seq -f "$STUB/k/%g" 40) $form
    assert_within_budget "$output"
    assert_contains "$output" "$STUB/k/40" 제목
  done
}

@test "a page uses the budget that others leave, and --max-chars lifts it" {
  generate '"word " * 9000' | text "/long/*"
  article Short | serve "/short/*"
  run -0 fetch "$STUB"/short/{1..6} "$STUB"/long/1 --json
  assert_equal "$(json 'len(j[-1]["content"])')" 8000
  run -0 fetch "$STUB"/long/{1..4} --json --max-chars 20000
  assert_equal "$(json '{len(page["content"]) for page in j}')" "{20000}"
}

@test "search piped into --find goes from question to cited passages" {
  serve /manual <"$ROOT/tests/pages/manual.html"
  hits /s/search http://site.example/missing http://site.example/manual
  export SEARXNG_URL=$STUB/s
  run -0 web_fetch - --find heartbeat < <(web_search quill --urls)
  assert_contains "$output" "source: http://site.example/manual" "| heartbeat | 17"
}

@test "under --find, the page that answers best gets the most room, unless --max-chars is set" {
  generate '"".join(f"## Part {n}\n\n" + f"The lamp number {n} is here. " * 8 + "\n\n" for n in range(40))' | text /aside
  generate '"".join(f"## Part {n}\n\n" + f"The lamp number {n} burns whale oil. " * 6 + "\n\n" for n in range(40))' | text /best
  run -0 fetch "$STUB"/{aside,best,best} --find "lamp whale oil" --json
  assert_equal "$(json '[-(-len(p["content"]) // 750) for p in j]')" "[1, 4, 2]"
  run -0 fetch "$STUB"/{aside,best} --find "lamp whale oil" --json --max-chars 3000
  assert_equal "$(json '[len(p["content"]) > 2250 for p in j]')" "[True, True]"
}

@test "a failed search does not pass for an empty one" {
  pipeline() { web_search x "$1" | web_fetch - --find x; }
  replay /a degraded
  replay /b zero
  SEARXNG_URL=$STUB/a run -64 pipeline --urls
  assert_contains "$output" "search is down" "no URL on standard input"
  SEARXNG_URL=$STUB/a run -64 pipeline --json
  SEARXNG_URL=$STUB/b run -64 pipeline --urls
  assert_contains "$output" "the search worked"
  SEARXNG_URL=$STUB/b run -0 pipeline --json
}

@test "the cache serves for fifteen minutes, shows its age, and is private" {
  article First | serve /page
  article Second | serve /page
  run -0 fetch "$STUB/page"
  assert_lacks "$output" cached
  assert_equal "$(find "$HOME/.cache/web-skill" -perm 700 -o -perm 600 | grep -c .)" 2
  age_cache 890
  run -0 fetch "$STUB/page#x" --full --find lamp
  assert_contains "$output" First "cached " " s ago"
  age_cache 901
  run -0 fetch "$STUB/page"
  assert_contains "$output" Second
}

@test "--fresh skips the cache and renews it" {
  article First | serve /page
  article Second | serve /page
  fetch "$STUB/page"
  fetch "$STUB/page" --fresh
  run -0 fetch "$STUB/page"
  assert_contains "$output" Second cached
}

@test "failures, walls, no-store and URLs with credentials are not cached" {
  answer /wall 200 "Stub-Case: challenge-200"
  answer /shell 200 "Stub-Case: js-shell"
  article Lamp | serve /private 200 "Cache-Control: private, No-Store"
  article Lamp | serve /page
  answer /signed 302 "Location: /page?signature=x"
  answer /through 302 "Location: /plain?jwt=x"
  answer /plain 302 "Location: /page"
  run -0 fetch "$STUB"/{wall,shell,private,missing,page?password=x,signed,through} "http://me:pw@127.0.0.1:$PORT/page"
  assert_equal "$(grep -c '^# Lamp' <<<"$output") $(find "$HOME" -type f)" "5 "
}

@test "a corrupt entry is a miss, and an unwritable cache is no failure" {
  article Lamp | serve /page
  fetch "$STUB/page"
  local entry=$(find "$HOME/.cache" -type f)
  for damage in 's/twelve/eleven/' 's/.*//s' 's/.{20}$//s'; do
    perl -0pi -e "$damage" "$entry"
    run -0 fetch "$STUB/page"
    assert_contains "$output" "twelve seconds"
    assert_lacks "$output" cached
  done
  touch file
  XDG_CACHE_HOME=$PWD/file TMPDIR=$PWD/file run -0 fetch "$STUB/page"
}

@test "where the home cannot be written, the cache is in the temp folder" {
  article Lamp | serve /page
  touch file
  HOME=$PWD/file fetch "$STUB/page"
  HOME=$PWD/file run -0 fetch "$STUB/page"
  assert_contains "$output" cached
  assert_equal "$(find "$TMPDIR" -mindepth 1 -type d -perm 700)" "$TMPDIR/web-skill-$(id -u)"
}

@test "a hint is true for one URL among several, and repeats the user's words as given" {
  generate '"# Top\n\n## Long\n\n" + "A line of prose.\n\n" * 99' | text "/*"
  run -0 fetch "$STUB"/{a,b} --section Long --max-chars 200
  assert_equal "$(grep -c 'fetch this URL alone with .*--offset' <<<"$output")" 2
  assert_lacks "$output" "add --"
  run -0 fetch "$STUB/a" --find 'zz;yy'
  assert_contains "$output" 'zz;yy'
}

@test "the cache is bounded in size" {
  mkdir -p "$HOME/.cache/web-skill"
  for n in 1 2 3; do dd of="$HOME/.cache/web-skill/big$n" bs=1048576 seek=45 count=0 </dev/null 2>/dev/null; done
  age_cache 10
  article Lamp | serve /page
  fetch "$STUB/page"
  assert_equal "$(ls "$HOME/.cache/web-skill" | grep -c big) $(ls "$HOME/.cache/web-skill" | grep -vc big)" "2 1"
}

@test "the cache never gets around the guard" {
  article Secret | serve /page
  answer /hop 302 "Location: $STUB/page"
  fetch "$STUB/page" http://site.example/hop
  run -65 web_fetch "$STUB/page" http://site.example/hop
  assert_lacks "$output" Secret
}
