#!/usr/bin/env bats
# Finding, starting and stopping the browser.

load helpers
load browser

@test "without a browser, a shell is 70 and says what to install" {
  app /app "show('')"
  [[ ! -d /Applications ]] || skip "macOS may have a browser outside PATH"
  run -70 env WEB_FETCH_BROWSER= PATH=/nowhere "$PYTHON" "$SKILL/web_fetch.py" "$SITE/app"
  assert_contains "$output" "JavaScript shell" "no browser is installed" "apt install chromium" Firecrawl
  assert_equal "${#lines[@]}" 1
  run -70 web_fetch --via browser "$SITE/app"
  assert_contains "$output" "turned off by WEB_FETCH_BROWSER in the environment"
  run -0 web_fetch --check
  assert_contains "$output" "browser: the browser is turned off" "apt install chromium"
}

@test "a browser that is missing or broken is named as the cause" {
  app /app "show('')"
  WEB_FETCH_BROWSER=/no/such/chrome run -64 web_fetch "$SITE/app"
  assert_contains "$output" "WEB_FETCH_BROWSER in the environment must be"
  WEB_FETCH_BROWSER=false run -70 web_fetch "$SITE/app"
  assert_contains "$output" "JavaScript shell" "the browser did not start"
  WEB_FETCH_BROWSER=false run -69 web_fetch --check
  assert_contains "$output" "browser: the browser did not start"
  assert_equal "$(ls -A "$TMPDIR")" ""
}

@test "an ordinary page and a refused URL start no browser" {
  logged_browser
  article Plain | serve /plain
  run -0 "$PYTHON" -X importtime "$SKILL/web_fetch.py" "$SITE/plain"
  assert_lacks "$output" fetchlib.browser subprocess
  run -65 web_fetch --via browser "$STUB/plain"
  [ ! -e starts ]
}

@test "--check starts the browser and gives its version" {
  with_browser
  run -0 web_fetch --check --timeout 150
  assert_contains "$output" "browser: $(command -v chromium), Chrome/"
  assert_equal "$(ls -A "$TMPDIR")" ""
}

@test "nothing is left after Ctrl-C or a kill" {
  with_browser && logged_browser
  local signal command
  for signal in INT KILL; do
    app "/$signal" "const call = new XMLHttpRequest; call.open('GET', '/running-$signal', false); call.send(); for (;;);"
    # A background job would otherwise ignore SIGINT.
    perl -e '$SIG{INT} = "DEFAULT"; exec @ARGV' "$PYTHON" "$SKILL/web_fetch.py" --timeout 300 "$SITE/$signal" 3>&- &
    command=$!
    eventually grep -q "running-$signal" "$STUB_DIR/requests"
    run ! is_all_gone
    kill "-$signal" "$command"
    eventually is_all_gone
  done
}
