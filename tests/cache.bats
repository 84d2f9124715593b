#!/usr/bin/env bats
# The cache of converted documents. fetch_many.bats has the rules that it shares with pages.

load helpers

# Sets $extracted to yes or no, and leaves in $output what the page gave, less its age.
ask() {
  run -0 --separate-stderr "$PYTHON" -X importtime "$SKILL/web_fetch.py" --allow-private --json "$@"
  extracted=$([[ $stderr == *fetchlib.extract.model* ]] && echo yes || echo no)
  output=$(json "[(page['title'], page['content'], page.get('notes')) for page in j]")
}

lamp() {
  article Lamp 'The lamp turns once in twelve seconds, says <a href="log">the log</a>.'
  echo '<footer><p>Visitors may park at the quay.</p></footer>'
}

@test "paging and --find after a plain read extract nothing, and give what a fresh read gives" {
  lamp | serve /page
  local flags fresh
  for flags in "--offset 8" "--find quay"; do
    ask "$STUB/page" --fresh $flags
    fresh=$output
    ask "$STUB/page" --fresh
    assert_equal "$extracted" yes
    ask "$STUB/page" $flags
    assert_equal "$extracted $output" "no $fresh"
  done
  assert_contains "$output" "park at the quay"
}

@test "each option that shapes the text has its own document, which keeps the page no longer" {
  lamp | serve /page
  article Renewed | serve /page
  ask "$STUB/page"
  age_cache 800
  for expected in yes no; do
    ask "$STUB/page" --full
    assert_contains "$extracted:$output" "$expected:" quay "[the log]"
    ask "$STUB/page" --no-links
    assert_contains "$extracted:$output" "$expected:" "says the log."
  done
  assert_equal "$(find "$HOME/.cache" -type f -mmin -13)" ""
  ask "$STUB/page" --fresh
  ask "$STUB/page" --full
  assert_contains "$output" Renewed
}

@test "the same crawl again extracts nothing" {
  lamp | serve /docs/
  article Log "The keeper trims the wick at dusk." | serve /docs/log
  ask "$STUB/docs/" --crawl --find wick
  local first=$output
  ask "$STUB/docs/" --crawl --find wick
  assert_equal "$extracted $output" "no $first"
  assert_contains "$output" "trims the wick"
}
