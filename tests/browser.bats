#!/usr/bin/env bats
# The browser backend, with a real Chromium. It is slow to start, so most tests read several pages.

load helpers

APPS=${APPS:-$ROOT/.tools/node_modules}
SITE=http://site.example
SENTENCE="The lamp turns once in twelve seconds."

with_browser() {
  needs chromium
  export WEB_FETCH_BROWSER=chromium
  FAKE_DNS="$FAKE_DNS other.example=$PUBLIC inside.example=127.0.0.1"
}

# The deadline is far off, since only a loaded machine should ever come near it.
render() { web_fetch --timeout 150 --max-chars 0 "$@"; }

# app PATH SCRIPT [HEADER]...: a shell whose script can call show(HTML).
app() {
  serve "$1" 200 "${@:3}" <<<"<!DOCTYPE html><title>App</title><div id=root></div><script>
    const show = html => { root.innerHTML = '<main><h1>Lighthouse</h1><p>$SENTENCE</p>' + html + '</main>' }
    $2</script>"
}

# A browser that logs the number of each start, which is also that of its process group.
logged_browser() {
  printf '#!/bin/sh\necho $$ >>"%s/starts"\nexec chromium "$@"\n' "$PWD" >../bin/logged
  chmod +x ../bin/logged
  export WEB_FETCH_BROWSER=logged
}

eventually() {
  for _ in $(seq 1200); do
    "$@" && return
    sleep 0.1
  done
  "$@"
}

is_all_gone() {
  [ -z "$(ls -A "$TMPDIR")" ] || return 1
  ps -A -o pgid=,stat=,args= >processes
  ! grep -E "^ *$(tail -1 starts) +[^Z ]|$TMPDIR/" processes
}

# cached NAME...: those of these pages that the cache holds.
cached() {
  local name
  for name in "$@"; do ! grep -rqF "$SITE/$name" "$HOME/.cache" || echo "$name"; done | xargs
}

failure_of() { json "j[$1]['exit'], j[$1]['error']"; }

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

@test "Swagger UI and docsify are read by one browser, and then from the cache" {
  with_browser && logged_browser
  [ -d "$APPS/docsify" ] || skip "docsify and swagger-ui-dist are not in .tools; .ci/run installs them"
  local file
  for file in "$ROOT"/tests/pages/apps/{swagger.html,docsify.html,api.json,*.md}; do serve "/${file##*/}" <"$file"; done
  for file in swagger-ui-dist/swagger-ui{.css,-bundle.js} docsify/lib/{themes/pure.css,docsify.min.js}; do
    serve "/${file##*/}" 200 "Content-Type: text/$([[ $file == *.js ]] && echo javascript || echo css)" <"$APPS/$file"
  done
  run -0 --separate-stderr render --json "$SITE"/{swagger.html,docsify.html,docsify.html#/guide}
  assert_equal "$stderr$(json "*[page['via'] for page in j]")" "browser browser browser"
  assert_lacks "$output" "may be missing"
  assert_contains "$(json "j[0]['content']")" "Tide tables" "above chart datum" "/harbours/{id}/tides" "Report a reading"
  assert_equal "$(json "*['folded parts' in str(page.get('notes')) for page in j]")" "True False False"
  assert_contains "$(json "j[1]['content']")" "# Harbour pumps" "[guide]($SITE/docsify.html#/guide)"
  assert_contains "$(json "j[2]['content']")" "# Draining a pump" "| Tern | 40 |" $'pump --drain \\\n  --slowly'
  eventually is_all_gone
  run -0 render "$SITE/docsify.html#/guide"
  assert_contains "$output" "source: $SITE/docsify.html#/guide" "# Draining a pump"
  assert_equal "$(($(wc -l <starts)))" 1
}

@test "the text is what the page shows: shadow roots and frames in place, and nothing hidden" {
  with_browser
  serve /site.css 200 "Content-Type: text/css" <<<".a { display: none } .b { position: absolute; left: -5000px }
    .c { visibility: hidden } .hidden { display: block } .row { display: flex }"
  serve /inner/frame <<<'<p>The frame says to read <a href="rules">the harbour rules</a> before you sail.</p>'
  app /app "document.head.insertAdjacentHTML('beforeend', '<link rel=stylesheet href=/site.css>')
    show(\`<p class=a>Unseen one.</p><p class=b>Unseen two.</p><p class=c>Unseen three.</p>
      <p class=hidden>A style sheet shows this line after all: 등대, café.</p>
      <p class=row><span>Depth in metres</span><span>14</span></p>
      <stock-line id=one><span slot=state>in stock</span><span>Unseen four.</span></stock-line><div id=two></div>
      <iframe src=/inner/frame></iframe><iframe src=http://other.example/foreign></iframe>
      <img src=/picture.png><video src=/film.mp4 autoplay></video>\`)
    one.attachShadow({mode: 'open'}).innerHTML = '<p>The impeller is <slot name=state>sold out</slot> today.</p>'
    two.attachShadow({mode: 'closed'}).innerHTML = '<p>A closed root is seen by readers too.</p>'
    new FontFace('f', 'url(/font.woff)').load()
    alert('A dialog must not stop the page')" "Content-Type: text/html"
  run -0 render --full "$SITE/app"
  assert_contains "$output" "via: browser" "after all: 등대, café." "Depth in metres 14" "The impeller is in stock today." \
    "closed root is seen" "[the harbour rules]($SITE/inner/rules)"
  assert_lacks "$output" Unseen "sold out" "may be missing"
  assert_equal "$(requests "*sorted({q['path'] for q in r})")" "/app /inner/frame /site.css"
  assert_equal "$(requests "{q['headers']['User-Agent'][:10] for q in r}")" "{'web-skill/'}"
}

@test "it waits for slow data, timers and workers, through redirects and cookies" {
  with_browser
  answer /moved 302 "Location: /slow" "Set-Cookie: visit=등대"
  app /slow "show(''); fetch('/old-data', {method: 'POST', body: '{}'}).then(r => r.text()).then(show)"
  answer /old-data 303 "Location: /data"
  serve /data 200 "Stub-Delay: 1.5" "Stub-Cookie: visit=등대" <<<"<p>The slow answer has come at last.</p>"
  app /timer "show(''); setTimeout(show, 2500, '<p>The timer has fired at last.</p>')"
  app /worker "new Worker('/work.js').onmessage = event => show(event.data); setTimeout(() => {}, 60000)"
  serve /work.js 200 "Content-Type: text/javascript" <<<"fetch('/worked').then(r => r.text()).then(t => postMessage(t))"
  serve /worked <<<"<p>The worker has done its part.</p>"
  app /leaves "setTimeout(() => { location = 'http://other.example/' + 'timer' }, 100)"
  run -0 render --via browser --json "$SITE"/{moved,timer,worker,leaves}
  assert_contains "$(json "j[0]['final_url'], j[0]['content']")" "$SITE/slow" "slow answer has come"
  assert_contains "$(json "j[1]['content']")" "timer has fired"
  assert_contains "$(json "j[2]['content']")" "worker has done"
  assert_contains "$(json "j[3]['final_url'], j[3]['content']")" "http://other.example/timer" "timer has fired"
  assert_lacks "$output" "may be missing"
}

@test "it waits for polls and long chains of timers, and not for a clock" {
  with_browser
  app /polled "show(''); const poll = setInterval(async () => {
    const text = await (await fetch('/job')).text()
    if (text) { show(text); clearInterval(poll) } }, 700)"
  answer /job && answer /job && serve /job <<<"<p>The job is done at last.</p>"
  app /counter "const count = n => { show('<p>We have ' + n + ' members.</p>'); if (n < 500) setTimeout(count, 300, n + 50) }
    const idle = n => n ? setTimeout(idle, 150, n - 1) : count(300)
    show(''); idle(10)"
  app /clock "setInterval(() => show('<p>It is ' + new Date().toISOString() + ' here.</p>'), 300)"
  # Were the clock waited for, that would take a quarter of this timeout.
  run -0 within 140 web_fetch --timeout 600 --json "$SITE"/{polled,counter,clock}
  assert_contains "$(json "j[0]['content'], j[1]['content']")" "job is done" "We have 500 members."
  assert_equal "$(json "*['still busy' in str(page) for page in j]")" "False False True"
  assert_equal "$(cached polled counter clock)" "polled counter"
}

@test "what scripts put in controls is read, and what failed in a short page is told" {
  with_browser
  serve /form <<<"<title>Form</title><main><h1>Lighthouse</h1><p>$SENTENCE</p>
    <div><template shadowrootmode=closed><p>The outer root is closed.</p>
      <div><template shadowrootmode=closed><p>So is the inner one, says <slot></slot>.</p></template>the keeper</div></template></div>
    <p>The fare comes to <input id=fare value=0> in all. <input id=word type=password></p>
    <ul><li><input type=checkbox id=oil> Fill the oil tank</li><li><input type=checkbox id=wick checked> Trim the wick</li></ul>
    <p>The boat is the <select id=boat><option>Tern<option>Gull</select> today.</p>
    <p>It goes by <input type=radio name=way> air <input type=radio name=way id=sea> sea.</p><textarea id=log></textarea></main>
    <script>fare.value = '42 euros'; word.value = 'Unseen'; oil.checked = true; wick.checked = false
      boat.value = 'Gull'; sea.checked = true; log.value = 'Wind from the west'</script>"
  app /refused "show(''); new EventSource('/events'); fetch('/change', {method: 'DELETE'}).catch(() => {})
    fetch('http://other.example/foreign').catch(() => {}); missing()"
  answer /foreign
  app /unanswered "fetch('http://nowhere.example/').catch(() => show(''))"
  run -0 render --via browser --json "$SITE"/{form,refused,unanswered}
  assert_contains "$(json "j[0]['content']")" "outer root is closed" "inner one, says the keeper." "comes to 42 euros in all" \
    "[x] Fill the oil" "[ ] Trim the wick" "Gull (selected)" "by air [x] sea" "Wind from the west"
  assert_lacks "$(json "j[0]")" Unseen "may be missing"
  assert_contains "$(json "j[1]['notes']")" "by an event stream" "1 by a method that is not sent" "1 blocked by the browser" \
    "a script of the page stopped with an error"
  assert_contains "$(json "j[2]['notes']")" "1 without an answer"
  assert_equal "$(cached form unanswered)" form
  assert_equal "$(requests "{q['path'] for q in r} & {'/change', '/events'}")" "set()"
}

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

@test "a page that is never quiet is read with a note, and an endless script meets the deadline" {
  with_browser && logged_browser
  app /ticking "show('<p id=clock></p>'); setInterval(() => { clock.textContent = Math.random() }, 10)"
  app /stuck "show(''); setTimeout(() => { for (;;); })"
  app /endless "for (;;);"
  local seconds
  for seconds in 8 45; do # only a loaded machine needs the longer one
    run --separate-stderr within 90 web_fetch --timeout $seconds --json "$SITE"/{ticking,stuck,endless}
    [[ $output != *"still busy"*"still busy"* ]] || break
  done
  assert_equal "$status $(cached ticking stuck)" "0 "
  assert_contains "$(json "j[0]")" "$SENTENCE" "still busy"
  assert_contains "$(json "j[1]")" "$SENTENCE" "still busy"
  assert_contains "$(failure_of 2)" "69 timed out"
  eventually is_all_gone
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
