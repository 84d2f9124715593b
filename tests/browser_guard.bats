#!/usr/bin/env bats
# What a page in the browser can reach, and its limits.

load helpers
load browser

@test "a public page reaches no private address by any means, even under --allow-private" {
  with_browser
  mkfifo ports
  "$PYTHON" -I "$ROOT/tests/listeners.py" contacts >ports 3>&- &
  SERVERS="$SERVERS $!"
  read -r tcp udp <ports
  STUB_PORTS="$STUB_PORTS $tcp" # so that the fake connector would let our own client through
  sed "s/TCP_PORT/$tcp/g; s/UDP_PORT/$udp/g" "$ROOT/tests/pages/apps/reach.html" | serve /reach
  answer /bounce 302 "Location: http://127.0.0.1:$tcp/redirect"
  app /leaves "location = 'http://inside.example:' + $tcp"
  app /file "location = '/to-' + 'file'"
  answer /to-file 302 "Location: file://$PWD/contacts"
  local flag runs=
  for flag in --fresh --allow-private; do # side by side, since much of each is waiting
    render "$flag" --via browser --json "$SITE"/{reach,leaves,bounce,file} >"./$flag" 3>&- &
    runs="$runs $!"
  done
  wait $runs
  for flag in --fresh --allow-private; do
    output=$(cat "./$flag")
    assert_contains "$output" "made 15 attempts, among them 3 calls" "refused as private" "by WebSocket"
    assert_equal "$(json "*[page.get('exit', 0) for page in j]")" "0 65 65 65"
  done
  assert_equal "$(cat contacts)" ""
  assert_equal "$(sort -u "$STUB_DIR/connections")" "$PUBLIC 80"
}

@test "a page starts no other program and downloads nothing" {
  with_browser
  local program
  for program in xdg-open xdg-email; do
    printf '#!/bin/sh\ntouch "%s/opened"\n' "$PWD" >"../bin/$program" && chmod +x "../bin/$program"
  done
  app /mail "show('<a id=link download=a.txt href=data:,a></a>'); link.click()
    location = 'mailto:' + 'keeper@site.example'; setTimeout(show, 1500, '')"
  run -0 render --json "$SITE/mail"
  assert_equal "$(json "j[0]['via']")" browser
  assert_equal "$(find . "$HOME" "$TMPDIR" -name opened -o -name a.txt)" ""
}

@test "--header goes to the origin given and to no other, and is not shown" {
  with_browser
  app /app "Promise.all([fetch('/own'), fetch('/away', {mode: 'no-cors'}), fetch('$STUB2/foreign', {mode: 'no-cors'})])
    .then(([own]) => own.text()).then(show)"
  serve /own <<<"<p>You are known here as s3cret-t0ken-42 today.</p>"
  answer /away 302 "Location: $STUB2/redirected"
  answer /foreign && answer /redirected
  app /leaves "location = '$STUB2/' + 'stranger'"
  app /stranger "fetch('$STUB/forged', {mode: 'no-cors'}).then(() => show(''))
    history.replaceState(0, '', '/as/s3cret-t0ken-42/home')"
  answer /forged
  run -0 render --allow-private --header "Authorization: Bearer s3cret-t0ken-42" "$STUB"/{app,leaves}
  assert_contains "$output" "known here as *** today" "source: $STUB2/as/***/home"
  assert_equal "$(requests "*sorted({q['path'] for q in r if 'Authorization' in q['headers']})")" "/app /away /leaves /own"
  assert_equal "$(requests "*sorted({q['path'] for q in r if 'Authorization' not in q['headers']})")" \
    "/foreign /forged /redirected /stranger"
  assert_equal "$(grep -rl Lighthouse "$HOME" || true)" ""
}

@test "walls and errors fail as in a direct fetch, and their scripts never run" {
  with_browser
  local challenge="<title>Just a moment...</title><p>Checking your browser</p><script>fetch('/solved')</script>"
  serve /wall <<<"$challenge"
  serve /forbidden 403 <<<"$challenge"
  app /blank "fetch('/broken')"
  app /framed "show('<iframe src=/broken></iframe>')"
  article "Server fault" | serve /broken 500
  text /notes.txt <<<"Plain text needs no browser."
  run -0 --separate-stderr render --via browser --json "$SITE"/{wall,forbidden,blank,notes.txt,framed}
  assert_contains "$(failure_of 0)" "69 a bot wall"
  assert_contains "$(failure_of 1)" "69 HTTP 403"
  assert_contains "$(failure_of 2)" "70 even in the browser" "1 with HTTP 500"
  assert_contains "$(json "j[3]['via'], j[3]['content']")" "direct Plain text needs no browser."
  assert_contains "$(json "j[4]")" "$SENTENCE" "1 with HTTP 500"
  assert_lacks "$output" "Server fault"
  assert_lacks "$(cat "$STUB_DIR/requests")" '"/solved"'
}

@test "the limits on requests, bytes and redirects hold, and are told" {
  with_browser
  app /many "Promise.allSettled(Array.from({length: 510}, (_, n) => fetch('/item/' + n))).then(() => show(''))"
  answer '/item/*'
  app /large "fetch('/bomb').finally(() => show(''))"
  generate 'gzip.compress(b" " * 60_000_000, 1)' | serve /bomb 200 "Content-Encoding: gzip"
  app /loop "location.reload()"
  run -0 --separate-stderr render "$SITE"/{many,large,loop}
  assert_contains "$output" "11 over the limit of 500 requests" "1 over the limit of 50 MB" "over the limit of 10 redirects"
  assert_equal "$(requests "sum(q['path'].startswith('/item/') for q in r)")" 499
}
