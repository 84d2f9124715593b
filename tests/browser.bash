# Shared by the tests of the browser backend. Chromium is slow to start, so most read several pages.
# shellcheck disable=SC2034,SC2154  # bats sets and reads these variables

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
