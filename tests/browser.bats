#!/usr/bin/env bats
# What the browser reads of a page.

load helpers
load browser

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
  serve /cut 200 "Content-Length: -" <<<"<main><h1>Lighthouse</h1><p>$SENTENCE Its dose of oil is 1"
  run -0 render --via browser --json "$SITE"/{form,refused,unanswered,cut}
  assert_contains "$(json "j[3]['notes']")" "1 whose end may be missing"
  assert_contains "$(json "j[0]['content']")" "outer root is closed" "inner one, says the keeper." "comes to 42 euros in all" \
    "[x] Fill the oil" "[ ] Trim the wick" "Gull (selected)" "by air [x] sea" "Wind from the west"
  assert_lacks "$(json "j[0]")" Unseen "may be missing"
  assert_contains "$(json "j[1]['notes']")" "by an event stream" "1 by a method that is not sent" "1 blocked by the browser" \
    "a script of the page stopped with an error"
  assert_contains "$(json "j[2]['notes']")" "1 without an answer"
  assert_equal "$(cached form unanswered)" form
  assert_equal "$(requests "{q['path'] for q in r} & {'/change', '/events'}")" "set()"
}

@test "a page's requests share connections, and only a POST gets one of its own" {
  with_browser && keep_alive
  serve '/part/*' <<<"A part."
  app /app "(async () => {
    for (const method of ['GET', 'HEAD', 'GET', 'POST']) await (await fetch('/part/' + method, {method})).text()
    show('') })()"
  run -0 render --via browser "$SITE/app"
  assert_contains "$output" "$SENTENCE"
  assert_equal "$(requests '[x["connection"] for x in r if "part" in x["path"]][1:] == [r[1]["connection"]] * 2 + [r[1]["connection"] + 1]')" True
}
