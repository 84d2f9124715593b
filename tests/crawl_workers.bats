#!/usr/bin/env bats
# Worker processes, which convert the pages of a crawl.

load helpers

# Serves an index that links to /p/1 to /p/4.
site() {
  needs pgrep
  needs taskset
  [ "$(nproc)" -gt 1 ] || skip "workers need a second core"
  article Index "The index leads to $(printf '<a href="%s">a page</a> ' 1 2 3 4)" | serve /p/
  CRAWL=("$STUB/p/" --crawl --grep turns)
}

on_one_core() {
  local core
  core=$("$PYTHON" -IS -c 'import os; print(min(os.sched_getaffinity(0)))')
  taskset -c "$core" "$PYTHON" "$SKILL/web_fetch.py" --allow-private "$@"
}

# Starts the crawl in the background, and sets PARENT and WORKERS.
start() {
  "$PYTHON" "$SKILL/web_fetch.py" --allow-private "${CRAWL[@]}" "$@" >out 2>err 3>&- &
  PARENT=$!
  until [ -s "$STUB_DIR/requests" ]; do sleep 0.05; done
  WORKERS=$(pgrep -P "$PARENT" | xargs)
  assert_equal "$(wc -w <<<"$WORKERS")" 2
}

running() { ps -o stat= -p "$WORKERS" | grep -vc Z || true; }

@test "workers give the same pages and failures as one process" {
  site
  article 등대 'It turns <a href="/x">once</a> in twelve seconds.' | serve "/p/*"
  serve /p/2 <<<'<div id="root"></div><script src="app.js"></script>'
  generate '"<div>" * 11000' | serve /p/3
  run -0 on_one_core "${CRAWL[@]}" --fresh
  alone=$output
  run -0 fetch "${CRAWL[@]}" --fresh
  assert_equal "$output" "$alone"
  assert_contains "$output" 등대 "levels of nesting" JavaScript
}

@test "pages are converted in place when the workers die" {
  site
  article Lamp | serve "/p/*" 200 "Stub-Delay: 1"
  start
  kill -9 $WORKERS
  wait "$PARENT"
  assert_contains "$(cat out)" "read 5 pages" "twelve seconds"
  assert_equal "$(cat err)" ""
}

@test "workers that hang do not hold up the deadline, and are ended" {
  site
  article Lamp | serve "/p/*" 200 "Stub-Delay: 1"
  start --timeout 6
  until grep -q /p/1 "$STUB_DIR/requests"; do sleep 0.05; done
  kill -STOP $WORKERS
  wait "$PARENT"
  assert_contains "$(cat out)" "stopped at the deadline" "twelve seconds"
  run -1 ps -p "$WORKERS"
}

@test "no worker outlives a crawl that is killed" {
  site
  generate '"<p>The lamp turns." * 100000' | serve "/p/*"
  start
  until grep -q /p/1 "$STUB_DIR/requests"; do sleep 0.05; done
  sleep 0.2
  kill -9 "$PARENT"
  for _ in {1..50}; do
    [ "$(running)" = 0 ] || sleep 0.1
  done
  assert_equal "$(running)" 0
}

@test "a page that is too much for a worker's memory fails alone" {
  site
  article Lamp | serve "/p/*"
  generate '"<p><b>a</b>" * 140000' | serve /p/3
  starved() { (ulimit -v 150000 && within 300 web_fetch --allow-private --timeout 240 "$@"); }
  run -0 --separate-stderr starved "${CRAWL[@]}"
  assert_contains "$output" "memory limit" "twelve seconds"
  assert_lacks "$output$stderr" Traceback
}
