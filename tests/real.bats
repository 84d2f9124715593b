#!/usr/bin/env bats
# Real programs in place of stubs. Each test is skipped where its program is absent; .ci/run installs them all.

load helpers

# pi, with a scripted model that reads SKILL.md, searches and fetches.
run_pi() {
  mkdir -p "$HOME/.pi/agent"
  cat >"$HOME/.pi/agent/models.json" <<END
{"providers": {"mock": {"baseUrl": "$STUB/v1", "api": "openai-completions", "apiKey": "none", "models": [{"id": "m"}]}}}
END
  printf '%s\n' "python3 SKILL_DIR/web_search.py lamp" "python3 SKILL_DIR/web_fetch.py http://site.example/lamp" >"$STUB_DIR/commands"
  hits /s/search http://site.example/lamp
  article Lamp | serve /lamp
  PI_OFFLINE=1 PI_TELEMETRY=0 run -0 pi --provider mock --model m --no-session -p go </dev/null
  assert_contains "$output" finished
  assert_contains "$(requests 'r[-1]["json"]["messages"][0]')" "<name>web</name>" "<name>research</name>"
  assert_contains "$(requests '[m for m in r[-1]["json"]["messages"] if m["role"] == "tool"]')" "# Web" "1. Title of lamp" "twelve seconds"
}

@test "after setup.sh, pi lists both skills, reads SKILL.md, searches and fetches" {
  needs pi
  mkdir -p "$HOME/.pi/agent"
  "$ROOT/setup.sh" --searxng-url "$STUB/s"
  run_pi
}

@test "after pi install of a git URL, the same holds with no setup.sh" {
  needs pi
  needs git
  mkdir ../repository && cp -R "$ROOT"/{skills,setup.sh,tests} ../repository/
  git -C ../repository init -q && git -C ../repository add -A
  git -C ../repository -c user.name=test -c user.email=test@example.org commit -qm release
  git config --global "url.file://$BATS_TEST_TMPDIR/repository.insteadOf" https://git.example/team/web-skill
  GIT_ALLOW_PROTOCOL=file PI_OFFLINE=1 PI_TELEMETRY=0 pi install https://git.example/team/web-skill </dev/null
  SEARXNG_URL=$STUB/s run_pi
  assert_contains "$(requests 'r[-1]["json"]["messages"][0]')" git.example/team/web-skill/skills/web/SKILL.md
}

# start_searx NAME: a server whose only engine asks the stub at /NAME. Sets $SEARX.
start_searx() {
  local port
  port=$("$PYTHON" -I -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  {
    sed -e '/^engines:/,$d' -e "s/port : 8888/port : $port/" -e 's/ultrasecretkey/test/' /usr/share/doc/searx/examples/settings.yml
    cat <<END
engines:
  - {name: $1, shortcut: e, engine: json_engine, categories: general, enable_http: true, timeout: 20,
     search_url: "$STUB/$1?q={query}", results_query: results, url_query: url, title_query: title, content_query: content}
locales: {en: English}
doi_resolvers: {doi.example: "https://doi.example/"}
default_doi_resolver: doi.example
END
  } >"$1.yml"
  SEARX_SETTINGS_PATH=$PWD/$1.yml PATH=/usr/bin:/bin searx-run >"$1.log" 2>&1 3>&- &
  SERVERS="$SERVERS $!" STUB_PORTS="$STUB_PORTS $port" SEARX=http://127.0.0.1:$port
  for _ in $(seq 300); do
    if (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then return; fi
    sleep 0.2
  done
  cat "$1.log" && false
}

@test "a real searx that is degraded falls through to a healthy one, and alone is exit 69" {
  needs searx-run
  hits /working http://site.example/lamp
  start_searx broken && degraded=$SEARX
  start_searx working
  SEARXNG_URL=$degraded,$SEARX run -0 --separate-stderr web_search lamp --timeout 60
  assert_contains "$output" "1. Title of lamp" http://site.example/lamp "(working)"
  assert_contains "$stderr" "passed over $degraded: degraded (1 engine failed" "broken: "
  SEARXNG_URL=$degraded run -69 web_search lamp
  assert_contains "$output" "degraded (" "search is down" # searx leaves out an engine that it has suspended, and says nothing
  SEARXNG_URL=$degraded,$SEARX run -0 --separate-stderr web_search --check --json
  assert_equal "$(json '[i["status"] for i in j["instances"]]')" "['degraded', 'healthy']"
}

@test "skills-ref validates both skills" {
  needs agentskills # the command of the skills-ref package
  for skill in web research; do
    run -0 agentskills validate "$ROOT/skills/$skill"
  done
}

@test "the Compose file is valid, updates its image, binds to loopback over IPv4, and labels its mounts" {
  needs docker-compose
  run -0 docker-compose -f "$ROOT/scripts/searxng/compose.yaml" config --format json
  assert_equal "$(json '[(p["host_ip"], p["published"]) for p in j["services"]["searxng"]["ports"]]')" "[('127.0.0.1', '8888')]"
  assert_equal "$(json 'j["services"]["searxng"]["environment"]["GRANIAN_HOST"], j["services"]["searxng"]["pull_policy"]')" "0.0.0.0 always"
  assert_equal "$(json '[v["bind"]["selinux"] for v in j["services"]["searxng"]["volumes"] if v["type"] == "bind"]')" "['Z', 'Z']"
}

@test "the Compose file's health check passes only once the server answers" {
  needs docker-compose
  needs wget
  run -0 docker-compose -f "$ROOT/scripts/searxng/compose.yaml" config --format json
  probe=$(json 'j["services"]["searxng"]["healthcheck"]["test"][1]')
  assert_contains "$probe" http://127.0.0.1:8080/
  run ! sh -c "${probe/8080/$PORT}"
  text /healthz <<<OK
  http_proxy=$STUB2 run -0 sh -c "${probe/8080/$PORT}"
  assert_equal "$(requests '*[x["target"] for x in r]')" "/healthz /healthz"
}

@test "the container's start script makes a secret once" {
  export SECRET_FILE=$PWD/key IMAGE_ENTRYPOINT=printenv
  first=$(sh "$ROOT/scripts/searxng/start.sh" SEARXNG_SECRET)
  assert_equal "${#first} $(sh "$ROOT/scripts/searxng/start.sh" SEARXNG_SECRET)" "64 $first"
}

@test "the flags that --find suggests can be pasted into an interactive zsh or bash" {
  needs zsh
  # shellcheck disable=SC2016  # no shell may expand these
  titles=('It'\''s "lit"!!' '=ls' '~root $(touch x) `touch x`' 'a*b [c] {d,e} ^f #g' '등대 !-1; &' 'Twice' 'Twice')
  for title in "${titles[@]}"; do
    printf '## %s\n\n' "$title"
    yes "The lamp burns whale oil on every night of the year." | head -8
    echo
  done | serve /lamp.md 200 "Content-Type: text/markdown; charset=utf-8"
  yes $'The lamp! It burns (whale) oil; the keeper\'s $HOME.\n' | head -400 | text /bare.txt
  for page in lamp.md bare.txt; do
    run -0 web_fetch "http://site.example/$page" --find "which oil does the lamp burn" --max-chars 1500
    echo "$output"
    grep -oE -- '--(section|offset [0-9]+ ) .*' <<<"$output" | grep -v HEADING | sed "s|^|\"$PYTHON\" \"$SKILL/web_fetch.py\" http://site.example/$page |" >>pasted
  done
  assert_contains "$(cat pasted)" "--section '" "  # '"
  expected=$(bash pasted | grep -v '^via: ')
  assert_lacks "$expected" "no section" ambiguous failed
  assert_equal "$(LC_ALL=C.UTF-8 zsh -fi <pasted 2>/dev/null | grep -v '^via: ')" "$expected"
  assert_equal "$(LC_ALL=C.UTF-8 bash --norc -i <pasted 2>/dev/null | grep -v '^via: ')" "$expected"
  [ ! -e x ]
}
