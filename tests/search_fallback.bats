#!/usr/bin/env bats
# web_search.py: instances that fail, hang or lie, and --check.

load helpers

@test "down, an HTTP error, a wrong shape and degraded each mean the next instance" {
  answer /error/search 404
  serve /shape/search <<<'{"results":{}}'
  replay /degraded degraded
  replay /good healthy
  SEARXNG_URL="$DOWN, not a url,$STUB/error,$STUB/shape,$STUB/degraded,$STUB/good/search/" run -0 web_search x
  assert_contains "$output" "1. Lighthouse" "passed over $STUB/degraded"
  assert_equal "$(requests '*[x["path"] for x in r]')" "/error/search /shape/search /degraded/search /good/search"
}

@test "with no usable instance it is 69, with each one's own cause" {
  replay /a degraded
  replay /b limiter-429-quota
  SEARXNG_URL=$DOWN,$STUB/a,$STUB/b run -69 --separate-stderr web_search x --json
  assert_equal "$output" ""
  assert_contains "$stderr" "$DOWN: nothing is listening" scripts/searxng "$STUB/a: degraded" "alpha: CAPTCHA" "$STUB/b: HTTP 429" pass_ip
  assert_equal "$(requests 'len(r)')" 2
}

@test "no results beside any failed engine is degraded" {
  local name instances=""
  for name in degraded-suspended degraded-german zero-one-engine-dead suspended-skipped-engine; do
    replay /$name $name
    instances=$instances,$STUB/$name
  done
  SEARXNG_URL=$instances run -69 web_search x
  assert_equal "$(grep -c ': degraded (' <<<"$output")" 4
}

@test "an instance that asked no engine, with no filter to explain it, is degraded" {
  serve /s/search 200 "Server-Timing: total;dur=2.1" <<<'{"results": [], "unresponsive_engines": []}'
  SEARXNG_URL=$STUB/s run -69 web_search lamp
  assert_contains "$output" "all are suspended"
}

@test "a reply of the wrong shape is never zero hits" {
  local n=0 instances=""
  for body in '[]' null '{}' '{"error":"x"}' '{"results":[null,3]}' '<html>Welcome</html>' '' "$(generate '"[" * 100000')"; do
    serve /$((++n))/search <<<"$body"
    instances=$instances,$STUB/$n
  done
  SEARXNG_URL=$instances run -69 web_search x
  assert_equal "$(grep -c 'not a SearXNG result' <<<"$output")" 8
}

@test "an answer does not stop a degraded instance from falling through, and is still shown" {
  serve /a/search <<<'{"results":[],"answers":["Forty-two"],"unresponsive_engines":[["alpha","timeout"]]}'
  replay /b healthy
  SEARXNG_URL=$STUB/a,$STUB/b run -0 web_search x
  assert_contains "$output" "1. Lighthouse"
  SEARXNG_URL=$STUB/a run -69 web_search x
  assert_contains "$output" Forty-two
}

@test "resets and 5xx are retried twice, and no more" {
  answer /a/search@x 200 "Stub-Fault: reset"
  answer /a/search@x 502
  replay /a healthy @x
  answer /a/search@y 500
  SEARXNG_URL=$STUB/a run -0 web_search x -q y
  assert_contains "$output" "1. Lighthouse" '"y" was not answered'
  assert_equal "$(requests 'len(r)')" 6
}

@test "a 5xx starts the next instance before its own retry" {
  answer /a/search 503
  replay /b healthy
  SEARXNG_URL=$STUB/a,$STUB/b run -0 web_search x
  assert_equal "$(requests 'r[1]["path"]')" /b/search
}

@test "a slow instance keeps its head start" {
  answer /a/search 200 "Stub-Recording: healthy" "Stub-Delay: 1"
  SEARXNG_URL=$STUB/a,$STUB/b run -0 web_search x
  assert_equal "$(requests 'len(r)')" 1
}

@test "a silent instance is overtaken, then tried last for five minutes, but never skipped" {
  answer /a/search 200 "Stub-Delay: 60"
  replay /a healthy
  replay /b healthy
  replay /b healthy
  replay /b healthy
  replay /b degraded
  export SEARXNG_URL=$STUB/a,$STUB/b
  run -0 within 30 web_search x
  run -0 web_search x
  age_cache 200
  run -0 web_search x
  run -0 web_search x
  assert_equal "$(requests '*[x["path"][1] for x in r]')" "a b b b b a"
}

@test "after five minutes an instance that hung is first again" {
  answer /a/search 200 "Stub-Delay: 60"
  replay /a healthy
  SEARXNG_URL=$STUB/a run -69 web_search x --timeout 0.5
  age_cache 301
  SEARXNG_URL=$STUB/a,$STUB/b run -0 web_search x
  assert_equal "$(requests '*[x["path"][1] for x in r]')" "a a"
}

@test "an instance that hung is first again once it has answered" {
  answer /a/search 200 "Stub-Delay: 60"
  replay /a healthy
  SEARXNG_URL=$STUB/a run -69 web_search x --timeout 0.5
  SEARXNG_URL=$STUB/a run -0 web_search x
  SEARXNG_URL=$STUB/a,$STUB/b run -0 web_search x
  assert_equal "$(requests '*[x["path"][1] for x in r]')" "a a a"
}

@test "the deadline holds against dripping and a hung resolver" {
  answer /a/search 200 "Stub-Recording: healthy" "Stub-Fault: drip-headers"
  answer /b/search 200 "Stub-Recording: healthy" "Stub-Fault: drip-body"
  FAKE_DNS=slow.example=hang SEARXNG_URL=$STUB/a,$STUB/b,http://slow.example run -69 within 20 web_search x --timeout 1.5
  assert_equal "$(grep -c 'timed out' <<<"$output")" 3
}

@test "the default instance, and the shorthand for one box" {
  run -69 web_search x
  WEBTOOLS_HOST=10.1.2.3 run -69 web_search x
  WEBTOOLS_HOST=10.1.2.3 SEARXNG_URL=$DOWN run -69 web_search x
  assert_equal "$(cat "$STUB_DIR/connections")" $'127.0.0.1 8888\n10.1.2.3 8080\n127.0.0.1 9'
  replay "" healthy
  WEBTOOLS_HOST=127.0.0.1 SEARXNG_PORT=$PORT run -0 web_search x
}

@test "--check gives each instance's state, latency and remedy, and the setting's source" {
  replay /a healthy
  replay /b degraded
  stock /c hits
  replay /d limiter-429-quota
  settings <<<"SEARXNG_URL=$STUB/a,$STUB/b,$STUB/c,$STUB/d,$DOWN"
  run -0 web_search --check
  assert_contains "$output" "$HOME/.config/web-skill/env" " ms" "alpha: CAPTCHA" search.formats pass_ip scripts/searxng
  run -0 --separate-stderr web_search --check --json
  assert_equal "$(json 'j["ok"], *[i["status"] for i in j["instances"]]')" "True healthy degraded json-off limited down"
  SEARXNG_URL=$STUB/b run -69 web_search --check
  assert_contains "$output" "SEARXNG_URL in the environment"
}

@test "zero hits beside a failed engine: where others answered, they are named and other words advised" {
  replay /some zero-one-engine-dead
  SEARXNG_URL=$STUB/some run -69 web_search x
  assert_contains "$output" "degraded (1 engine failed; 3 answered" "beta: access denied; no hits from alpha, gamma, delta" "try other words once"
  assert_lacks "$output" "will not help" "is down"
  stock /page failed none
  SEARXNG_URL=$STUB/page run -69 web_search x
  assert_contains "$output" "no hits from alpha" "try other words once"
  replay /none degraded
  SEARXNG_URL=$STUB/none run -69 web_search x -q y
  assert_contains "$output" '"x", "y" were not answered' "Rewording will not help"
}

@test "where HOME cannot be written, a hung instance is remembered under the temp folder" {
  touch "$HOME/.cache"
  answer /a/search 200 "Stub-Delay: 60"
  replay /b healthy
  SEARXNG_URL=$STUB/a run -69 web_search x --timeout 0.5
  SEARXNG_URL=$STUB/a,$STUB/b run -0 --separate-stderr web_search x
  assert_equal "$stderr$(ls "$TMPDIR")" "web-skill-$(id -u)"
}
