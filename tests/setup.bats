#!/usr/bin/env bats
# setup.sh, from a copy of the repository whose path has a space. SETUP_BASH names another Bash to run it with.

load helpers

# Of fetchlib it has only the top level, unless it is asked to be `whole`.
clone() {
  CLONE="$BATS_TEST_TMPDIR/the clone" SKILLS=$HOME/.pi/agent/skills CONFIG=$HOME/.config/web-skill/env
  local left_out=(--exclude __pycache__)
  [ "${1:-}" = whole ] || left_out+=(--exclude 'fetchlib/*/*')
  mkdir -p "$CLONE" "$HOME/.pi/agent"
  tar -cf - -C "$ROOT" "${left_out[@]}" setup.sh skills | tar -xf - -C "$CLONE"
  # Compiling is most of the cost of an install, so only a test that sets COMPILE pays for it.
  printf '#!/bin/sh\n[ "$3" = compileall ] && [ -z "$COMPILE" ] || exec "%s" "$@"\n' "$PYTHON" >../bin/python3
}
setup_sh() { "${SETUP_BASH:-bash}" "$CLONE/setup.sh" "$@"; }
snapshot() { "$PYTHON" -I -c 'import pathlib; print([(p, p.lstat().st_ino, p.lstat().st_mtime_ns) for p in sorted(pathlib.Path.home().rglob("*"))])'; }
mode() { "$PYTHON" -I -c 'import os, sys; print(oct(os.stat(sys.argv[1]).st_mode)[-3:])' "$1"; }
assert_installed() {
  diff -r -x __pycache__ -x .installed-by-web-skill "$CLONE/skills" "$1"
}

@test "by default it installs for Piri and pi, and the installed scripts work" {
  clone whole
  mkdir -p "$HOME/.piri/agent" "$HOME/.claude"
  run -0 setup_sh
  assert_installed "$SKILLS"
  assert_installed "$HOME/.piri/agent/skills"
  assert_equal "$(ls -A "$HOME/.claude")" ""
  assert_contains "$output" "installed $SKILLS/web" "Try: python3"
  rm -rf "$CLONE"
  article Lamp | serve /page
  run -0 "$SKILLS/web/web_fetch.py" http://site.example/page
  assert_contains "$output" "twelve seconds"
}

@test "without Piri or pi it touches nothing, says why and exits 0" {
  clone
  rm -r "$HOME/.pi"
  run -0 setup_sh
  assert_contains "$output" "No Piri or pi here" --agent
  assert_equal "$(ls -A "$HOME")" ""
}

@test "the agents' own variables, --agent and --dest choose the folders" {
  clone
  mkdir "$HOME/my pi" "$HOME/my piri"
  PI_CODING_AGENT_DIR="$HOME/my pi" PIRI_CODING_AGENT_DIR="~/my piri" setup_sh
  CODEX_HOME=$HOME/cx setup_sh --agent claude --agent=codex --agent agents --dest "a project/.claude/skills"
  for folder in "$HOME"/{"my pi","my piri",.claude,cx,.agents} "a project/.claude"; do assert_installed "$folder/skills"; done
  [ ! -e "$SKILLS" ]
}

@test "a second run changes nothing and says so, also after the scripts were used" {
  clone
  COMPILE=1 setup_sh --searxng-url http://a.example
  ls "$SKILLS"/web/fetchlib/__pycache__/errors.*.pyc
  (cd "$SKILLS/web" && PYTHONDONTWRITEBYTECODE='' python3 -O -c 'import fetchlib.errors')
  before=$(snapshot)
  run -0 setup_sh --searxng-url http://a.example
  assert_contains "$output" "Nothing changed."
  assert_equal "$(snapshot)" "$before"
}

@test "--dry-run names each change and makes none" {
  clone
  mkdir -p "$SKILLS/web"
  before=$(snapshot)
  run -0 setup_sh --dry-run --agent pi --searxng-url http://a.example --single-file "$HOME/bin"
  assert_contains "$output" "would move $SKILLS/web" "would install $SKILLS/research" "would write $CONFIG" "would write $HOME/bin/web_fetch.py"
  assert_equal "$(snapshot)" "$before"
}

@test "an upgrade leaves no stale file and makes no backup" {
  clone
  touch "$CLONE/skills/web/fetchlib/stale.py"
  setup_sh
  rm "$CLONE/skills/web/fetchlib/stale.py"
  run -0 setup_sh
  assert_contains "$output" "upgraded $SKILLS/web" "up to date: $SKILLS/research"
  assert_installed "$SKILLS"
  assert_equal "$(ls -A "$HOME/.pi/agent")" skills
}

@test "killed at any step of an upgrade, the next run recovers and the user's edit survives" {
  clone
  printf '#!/bin/sh\n' >../bin/python3 # it would only check its version, lock and compile
  mkdir killers
  for program in mv cp mkdir rm chmod; do
    printf '#!/bin/sh\necho >>"$STEPS"\n[ "$(grep -c "" "$STEPS")" != "$KILL_AT" ] || { kill -9 "$VICTIM"; exit 1; }\nexec %s "$@"\n' \
      "$(command -v $program)" >killers/$program
  done
  chmod +x killers/*
  local step=0 outcome=137
  setup_sh >/dev/null
  while [ $outcome != 0 ]; do
    step=$((step + 1))
    rm -rf "$HOME/.pi/agent/.web-skill-backups"
    echo "release $step" >"$CLONE/skills/web/references/release"
    echo mine >"$SKILLS/research/notes"
    : >steps
    STEPS=$PWD/steps KILL_AT=$step PATH=$PWD/killers:$PATH run bash -c 'VICTIM=$$ exec "$0" "$1"' "${SETUP_BASH:-bash}" "$CLONE/setup.sh"
    outcome=$status
    setup_sh >/dev/null
    assert_installed "$SKILLS"
    assert_equal "$(cat "$HOME"/.pi/agent/.web-skill-backups/*/research/notes)" mine
  done
  [ $step -gt 10 ]
}

@test "a foreign or edited folder is moved outside skills/, and named" {
  clone
  setup_sh
  echo edit >>"$SKILLS/web/SKILL.md"
  rm -r "$SKILLS/research" && mkdir "$SKILLS/research" && echo theirs >"$SKILLS/research/SKILL.md"
  run -0 setup_sh
  assert_installed "$SKILLS"
  for name in web research; do
    backup=$(sed -n "s|^moved .*/$name (.*) to ||p" <<<"$output")
    assert_lacks "$backup" "$SKILLS"
    tail -1 "$backup/SKILL.md" >>kept
  done
  assert_equal "$(cat kept)" $'edit\ntheirs'
}

@test "a link to the clone is left alone" {
  clone
  mkdir "$SKILLS" && ln -s "$CLONE/skills/web" "$SKILLS/web"
  setup_sh && setup_sh --uninstall
  [ -L "$SKILLS/web" ] && [ -f "$CLONE/skills/web/SKILL.md" ]
}

@test "uninstall removes only what was installed" {
  clone
  setup_sh --searxng-url http://a.example
  mkdir "$SKILLS/other"
  echo mine >"$SKILLS/research/notes"
  run -0 setup_sh --uninstall
  assert_equal "$(ls -A "$SKILLS") $(cat "$HOME"/.pi/agent/.web-skill-backups/*/research/notes)" "other mine"
  [ -f "$CONFIG" ]
  mkdir "$SKILLS/web"
  run -0 setup_sh --uninstall
  assert_contains "$output" "did not install" "Nothing changed."
  [ -d "$SKILLS/web" ]
}

@test "the URL flags write a private settings file that both scripts read, and keep its other lines" {
  clone
  printf '\xef\xbb\xbfexport SEARXNG_URL = "http://old.example"  # ours\r\n# note\r\nFIRECRAWL_API_KEY=fc-secret' | settings
  run -0 setup_sh --searxng-url "http://me:p\$(word)@${STUB#*//}/s" --firecrawl-url "$STUB/f"
  assert_lacks "$output" word fc-secret
  assert_equal "$(cat "$CONFIG")" $'\xef\xbb\xbf'"export SEARXNG_URL='http://me:p\$(word)@${STUB#*//}/s'  # ours"$'\r\n# note\r\nFIRECRAWL_API_KEY=fc-secret\r\n'"FIRECRAWL_API_URL=$STUB/f"$'\r'
  assert_equal "$(mode "$CONFIG")" 600
  replay /s healthy
  scraped /f/v2/scrape "# Rendered"
  web_search lamp
  run -0 web_fetch http://site.example/page
  assert_contains "$output" "via: firecrawl"
}

@test "--search-via and --search-fallback write settings that search obeys, and take every name that it does" {
  clone
  run -0 setup_sh --search-via searxng --search-fallback="tavily, exa"
  assert_equal "$(cat "$CONFIG")" $'WEB_SEARCH_VIA=searxng\nWEB_SEARCH_FALLBACK=\'tavily, exa\''
  assert_lacks "$output" "With no SearXNG"
  run -69 web_search --check
  assert_contains "$output" "fallback https://api.tavily.com: down" "fallback https://mcp.exa.ai: down"
  run -64 web_search lamp --via nobody
  IFS=';' read -r _ providers sources _ <<<"${output//any of: /}"
  setup_sh --search-via "${providers# }" --search-fallback "${sources# or }"
  assert_contains "$(cat "$CONFIG")" "WEB_SEARCH_VIA='web, tavily" "WEB_SEARCH_FALLBACK='sites, github"
}

@test "--single-file writes two scripts that each run alone" {
  clone whole
  setup_sh --single-file out
  assert_equal "$(ls -A out | tr '\n' ' ')$(ls -A "$HOME/.pi/agent")" "web_fetch.py web_search.py "
  run -0 setup_sh --single-file out
  assert_contains "$output" "Nothing changed."
  mkdir a b && mv out/web_fetch.py a/ && mv out/web_search.py b/ && rm -rf "$CLONE"
  serve /manual <"$ROOT/tests/pages/manual.html"
  hits /s/search http://site.example/manual
  SEARXNG_URL=$STUB/s run -0 bash -c 'b/web_search.py quill --urls | a/web_fetch.py - --find heartbeat'
  assert_contains "$output" "| heartbeat | 17 |"
}

@test "the single-file fetch holds every module, also those that are loaded by name" {
  clone whole
  setup_sh --single-file out
  modules=$(cd "$CLONE/skills/web" && find fetchlib -name __pycache__ -prune -o -type f -print)
  rm -rf "$CLONE"
  run -0 "$PYTHON" -I -c 'import importlib, sys
sys.path.insert(0, "out/web_fetch.py")
for path in sys.argv[1:]:
    print(importlib.import_module(path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")).__file__)' $modules
  assert_equal "$output" "$(printf 'out/web_fetch.py/%s\n' $modules)"
  article Lamp | serve /page
  out/web_fetch.py http://site.example/page --save pages
  echo "\"The lamp turns once in twelve seconds.\" [a]($(ls pages/*.md))" >answer.md
  run -0 out/web_fetch.py --check-quotes answer.md
  assert_contains "$output" "0 failed"
}

@test "--single-file replaces only what it wrote, and keeps any other file" {
  clone
  mkdir out
  echo "# see ~/.config/web-skill/env" >out/web_search.py
  ln -s nowhere out/web_fetch.py
  setup_sh --single-file out
  assert_equal "$(cat out/.web-skill-backups/*/web_search.py) $(readlink out/.web-skill-backups/*/web_fetch.py)" "# see ~/.config/web-skill/env nowhere"
  rm -r out/.web-skill-backups
  echo "# a new release" | tee -a "$CLONE"/skills/web/web_{search,fetch}.py
  run -0 setup_sh --single-file out
  assert_contains "$output" "wrote $PWD/out/web_search.py" "wrote $PWD/out/web_fetch.py"
  [ ! -e out/.web-skill-backups ]
  echo "# mine" >>out/web_search.py
  setup_sh --single-file out
  assert_equal "$(tail -1 out/.web-skill-backups/*/web_search.py)" "# mine"
}

@test "an upgrade from a release with a flat fetchlib leaves none of its modules or bytecode" {
  clone whole
  mkdir -p "$SKILLS/web/fetchlib"
  for module in __init__ extract transport; do echo "raise SystemExit(99)" >"$SKILLS/web/fetchlib/$module.py"; done
  # The manifest, as that release wrote it.
  manifest=$(cd "$SKILLS/web" && find . -type f -exec cksum {} + | LC_ALL=C sort)
  echo "$manifest" >"$SKILLS/web/.installed-by-web-skill"
  "$PYTHON" -m compileall -q "$SKILLS/web"
  run -0 setup_sh
  assert_contains "$output" "upgraded $SKILLS/web"
  assert_installed "$SKILLS"
  assert_equal "$(find "$HOME" -name 'transport.*' -o -name 'extract.*')" ""
  article Lamp | serve /page
  run -0 "$SKILLS/web/web_fetch.py" http://site.example/page
}

@test "runs at the same time take turns" {
  clone
  local runs=() run
  for run in 1 2 3; do
    setup_sh --agent pi --single-file out --searxng-url "http://$run.example" >"log$run" 3>&- &
    runs+=($!)
  done
  setup_sh --firecrawl-url http://f.example >log4
  for run in "${runs[@]}"; do wait "$run"; done
  assert_installed "$SKILLS"
  assert_equal "$(cat log? | grep -c '^installed') $(ls -A "$HOME/.pi/agent") $(ls -A out | wc -l | tr -d ' ') $(grep -c _URL= "$CONFIG")" "2 skills 2 2"
}

@test "without HOME it installs where it is told to, and otherwise says what is missing" {
  clone
  unset HOME
  setup_sh --dest here
  assert_installed here
  for arguments in "" "--agent claude" "--dest ~/x" "--dest there --searxng-url http://a.example"; do
    run -64 setup_sh $arguments
    assert_contains "$output" "HOME is not set"
    assert_equal "${#lines[@]}" 1
  done
  [ ! -e there ]
}

@test "Gemini CLI, OpenCode and OpenClaw share one copy in ~/.agents" {
  clone
  run -0 setup_sh --agent gemini --agent opencode --agent openclaw --dry-run
  assert_equal "$output" "$(printf 'would install %s\n' "$HOME"/.agents/skills/{web,research})"
}

@test "a clone of a git URL installs into an empty home" {
  needs git
  clone whole
  rm -r "$HOME/.pi"
  cp "$ROOT"/.git{attributes,ignore} "$CLONE/"
  git -C "$CLONE" init -q && git -C "$CLONE" add -A
  git -C "$CLONE" -c user.name=test -c user.email=test@example.org commit -qm release
  git clone -q "file://$CLONE" fresh
  fresh/setup.sh --agent gemini --searxng-url "$STUB/s"
  rm -rf fresh
  hits /s/search http://site.example/page
  article Lamp | serve /page
  cd "$HOME/.agents/skills/web"
  run -0 bash -c './web_search.py lamp --urls | ./web_fetch.py -'
  assert_contains "$output" "twelve seconds"
}

@test "it runs through a symlink" {
  clone
  ln -s "$CLONE/setup.sh" link
  "${SETUP_BASH:-bash}" link
  assert_installed "$SKILLS"
}

@test "Python is checked before anything is written" {
  clone
  rm ../bin/python3 && printf '#!/bin/sh\nexit 1\n' >../bin/python3 && chmod +x ../bin/python3
  run -69 setup_sh --searxng-url http://a.example
  assert_contains "$output" "Python 3.9"
  assert_equal "$(find "$HOME" -type f)" ""
}

@test "bad arguments are 64 and do not repeat a key; a place that cannot be written is 73" {
  clone
  for arguments in "--agent vim" --dest "--searxng-url localhost:8888" "--firecrawl-key=fc-secret" fc-secret "--uninstall --single-file x" \
    "--search-via fc-secret" "--search-fallback web,github" "--uninstall --search-via web"; do
    run -64 setup_sh $arguments
    assert_lacks "$output" fc-secret
  done
  touch file
  run -73 setup_sh --dest file/skills
  assert_contains "$output" "could not write"
  run -0 setup_sh --help
  assert_contains "$output" --uninstall
}
