#!/usr/bin/env bats
# When the browser takes a page's text.

load helpers
load browser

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

@test "it waits for animation frames and for the end of an animation" {
  with_browser
  app /frames "const step = n => n ? requestAnimationFrame(() => step(n - 1)) : show('<p>The last frame has come.</p>')
    show(''); step(45)"
  app /faded "show(''); root.animate({color: ['red', 'blue']}, 1500).onfinish = () => show('<p>The fade is over.</p>')"
  run -0 render --json "$SITE"/{frames,faded}
  assert_contains "$output" "last frame has come" "fade is over"
  assert_lacks "$output" "missing"
}

@test "text that loads on scrolling is read: midway, after a pause, in a pane, and batch after batch" {
  with_browser
  local gap="<div style=height:9000px></div>"
  serve /part <<<"The middle part has been fetched."
  app /midway "show('$gap<p id=part></p>$gap')
    new IntersectionObserver(async ([seen]) => {
      if (seen.isIntersecting) { part.textContent = await (await fetch('/part')).text(); history.replaceState(0, '', '/next') }
    }).observe(part)"
  app /paused "show('$gap<p id=part></p>$gap'); let timer
    const look = () => { const {top} = part.getBoundingClientRect(); if (top > 0 && top < innerHeight) part.textContent = 'A pause brought this.' }
    onscroll = () => { clearTimeout(timer); timer = setTimeout(look, 150) }"
  app /pane "show('<div id=pane style=height:900px;overflow:auto>$gap<p id=part></p></div>')
    pane.onscroll = () => { if (pane.scrollTop > 7000) part.textContent = 'The pane has been scrolled.' }"
  app /batches "show('<div id=list></div><hr id=end>'); let n = 0
    new IntersectionObserver(([seen]) => {
      if (seen.isIntersecting && n < 4) list.innerHTML += '<p>Batch number ' + ++n + ' of the log is here.</p>'
    }).observe(end)"
  run -0 render --json "$SITE"/{midway,paused,pane,batches}
  assert_contains "$output" "middle part has been fetched" "A pause brought this" "pane has been scrolled" "Batch number 4"
  assert_lacks "$output" missing "did not reach" "$SITE/next"
}

@test "an endless list, and one that keeps only the rows on screen, are read from their start with a note" {
  with_browser
  app /endless "show('<div id=list></div>'); let n = 0
    onscroll = () => list.insertAdjacentHTML('beforeend', '<p style=height:900px>Entry number ' + ++n + ' of the log.</p>')"
  app /window "show('<div id=pane style=height:400px;overflow:auto><div id=list style=height:40000px></div></div>')
    const row = n => '<p>Entry number ' + n + ' of the log.</p>'
    pane.onscroll = () => { list.innerHTML = Array.from({length: 10}, (_, n) => row(n + 1 + Math.floor(pane.scrollTop / 40))).join('') }
    pane.onscroll()"
  run -0 web_fetch --timeout 40 --json "$SITE"/{endless,window}
  assert_contains "$(json "j[0]")" "Entry number 1 of" "Entry number 3 of" "scrolling did not reach the page's end"
  assert_contains "$(json "j[1]")" "Entry number 1 of" "keeps only the rows that are on screen"
  assert_equal "$(cached endless)" ""
}
