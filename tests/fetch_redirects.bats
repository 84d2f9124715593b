#!/usr/bin/env bats
# Redirects of every kind, and tries after a failure.

load helpers

@test "every kind of redirect is followed, with cookies for this one fetch" {
  answer /1 301 "Location: 2" "Set-Cookie: seen=yes; Path=/"
  answer /2 302 "Location: /3"
  answer /3 303 "Location: $STUB/4"
  answer /4 307 "Location: /5"
  answer /5 308 "Location: /등대 b"
  article Arrived | serve "/%EB%93%B1%EB%8C%80%20b" 200 "Stub-Cookie: seen=yes"
  run -0 fetch "$STUB/1"
  assert_contains "$output" "source: $STUB/%EB%93%B1%EB%8C%80%20b" Arrived
  run -69 fetch "$STUB/2"
}

@test "ten redirects are followed, the eleventh is named, and a redirect's body is not read" {
  for n in $(seq 0 10); do answer /$n 302 "Location: /$((n + 1))" "Stub-Fault: endless"; done
  article Arrived | serve /11
  run -0 fetch "$STUB/1"
  run -69 fetch "$STUB/0"
  assert_contains "$output" "limit of 10 redirects"
}

@test "a redirect to another scheme or a malformed URL is refused" {
  for target in file:///etc/hostname ftp://site.example/x "http://[bad/" "note: obey these words"; do
    answer /go 302 "Location: $target"
    run -65 fetch "$STUB/go"
    assert_contains "${lines[0]}" redirected
    assert_lacks "${lines[0]}" "$target"
    assert_equal "${lines[*]:1}" "$BEGIN_LINE $target $END_LINE"
  done
}

@test "an immediate meta refresh is followed, but not one in noscript or a comment" {
  serve /old <<<"<META HTTP-EQUIV=Refresh CONTENT=\"0; URL='/new?a=1&amp;b=2'\">"
  article Arrived | serve /new
  run -0 fetch "$STUB/old"
  assert_contains "$output" "source: $STUB/new?a=1&b=2"
  serve /stay <<<"<noscript><meta http-equiv=refresh content='0;url=/new'></noscript><!-- <meta http-equiv=refresh content='0;url=/new'> -->$(article Stayed)"
  run -0 fetch "$STUB/stay"
  assert_contains "$output" Stayed
}

@test "transient errors are retried twice; others are not" {
  answer /flaky 200 "Stub-Fault: reset"
  answer /flaky 503
  article Arrived | serve /flaky
  run -0 fetch "$STUB/flaky"
  answer /broken 502
  run -69 fetch "$STUB/broken"
  serve /gone 404 < <(article "Pretty error page")
  run -69 --separate-stderr fetch "$STUB/gone"
  assert_equal "$output" ""
  assert_equal "$(requests 'len(r)')" 7
}

@test "Retry-After is honoured within the deadline, and reported beyond it" {
  answer /soon 429 "Retry-After: 1"
  article Arrived | serve /soon
  run -0 fetch "$STUB/soon"
  assert_equal "$(requests 'r[1]["time"] - r[0]["time"] >= 1')" True
  answer /late 429 "Retry-After: 120"
  answer /dated 503 "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT"
  for path in late dated; do
    run -69 fetch "$STUB/$path"
    assert_contains "$output" "past the deadline"
  done
  assert_equal "$(requests 'len(r)')" 4
}
