#!/usr/bin/env bats
# Every command that the README and the skills show is run as written, against the stub.

load helpers

blocks() { awk -v fence="\`\`\`$1" '$0 == "```" { inside = 0 } inside { print } $0 == fence { inside = 1 }' "$2"; }
follow() { bash -e -o pipefail -c "$1"; }

example_org() {
  certificate example.org,DNS:peps.python.org,DNS:api.firecrawl.dev,DNS:api.tavily.com
  serve api.tavily.com/search <<<'{"results": [{"url": "https://example.org/faq", "title": "Stashing"}]}'
  serve api.firecrawl.dev/v2/search/developer <<<'{"results": [{"url": "https://example.org/faq", "title": "Missed heartbeats"}]}'
  printf '## 5.1.0\n\nWorkers nap.\n\n## 4.2.1\n\nJobs queue.\n' | serve /changelog 200 "Content-Type: text/markdown"
  export FAKE_DNS="example.org=$PUBLIC peps.python.org=$PUBLIC api.firecrawl.dev=$PUBLIC api.tavily.com=$PUBLIC"
  export SSL_CERT_FILE=$STUB_DIR/cert.pem SEARXNG_URL=$STUB/s
  article "Style guide" "A line may be 79 characters long." | serve /pep-0008/
  serve /manual <"$ROOT/tests/pages/manual.html"
  article Questions "A failed job is retried, within the memory limit." | serve /faq
  article Example 'Read <a href="/manual">the manual</a>, or <a href="/faq">the questions</a> that people ask.' | serve /
  hits /s/search https://example.org/manual https://example.org/faq
}

@test "the README's commands work in a fresh copy, and its install leaves search working" {
  example_org
  unset SEARXNG_URL
  cp -R "$ROOT"/{skills,scripts,setup.sh} . && mkdir -p tests "$HOME/.pi/agent"
  printf '%s\n' '@test "installed" { [ -f ~/.pi/agent/skills/web/SKILL.md ]; }' >tests/one.bats # not the suite within itself
  PATH=${PATH//$BATS_LIBEXEC:/} run -0 follow "$(blocks sh "$ROOT/README.md")"
  assert_contains "$output" "1. Stashing" "79 characters long" "1 passed, 0 failed"
  run -0 python3 "$HOME/.pi/agent/skills/web/web_search.py" stash
  assert_contains "$output" "(tavily)"
}

@test "the README's sample is what Git's real manual gives" {
  local page=$ROOT/.tools/git-doc/usr/share/doc/git-doc/git-stash.html sample
  [ -f "$page" ] || skip "Debian's git-doc is not unpacked; .ci/run does that"
  certificate git-scm.com
  export FAKE_DNS="git-scm.com=$PUBLIC" SSL_CERT_FILE=$STUB_DIR/cert.pem
  serve /docs/git-stash <"$page"
  ln -s "$ROOT/skills" .
  sample=$(sed -n '/^````console$/,/^````$/p' "$ROOT/README.md" | sed '1d;$d')
  run -0 follow "$(sed -n '1s/^\$ //p' <<<"$sample")"
  assert_equal "$output" "$(sed 1d <<<"$sample")"
}

@test "the web skill's commands work" {
  example_org
  run -0 follow "$(blocks sh "$SKILL/SKILL.md" | sed "s|python3 web_|python3 '$SKILL'/web_|g")"
  assert_contains "$output" "| heartbeat | 17 |" "## Retries (offset" "2. Title of faq" "1. Missed heartbeats" "Workers nap." "- [the manual](" "3 pages"
  assert_lacks "$output" "[failed]" "no section" "past the end" "Jobs queue."
  [ "$(wc -l <"$SKILL/SKILL.md")" -lt 85 ]
}

@test "the research skill's commands work, and its citation forms pass the check" {
  example_org
  local skill=$ROOT/skills/research/SKILL.md
  mkdir -p md/quill
  blocks markdown "$skill" >md/quill/reliability-synthesis.md
  run -0 follow "$(blocks sh "$skill" | sed "s|python3 \.\./web/|python3 '$SKILL'/|")"
  assert_contains "$output" "[saved] https://example.org/faq" "file: md/quill/web/quill-manual.md" "2 quotations checked, 0 failed"
}

@test "the manual names every flag" {
  for pair in "web_search search" "web_fetch fetch" "$ROOT/setup.sh install"; do
    assert_contains "$(cat "$SKILL/references/${pair##* }.md")" $("${pair% *}" --help | grep -oE -- '--[a-z-]{2,}' | sort -u)
  done
}

@test "every link within the manual leads to a file and a heading" {
  "$PYTHON" -I -X utf8 - "$ROOT" <<'END'
import pathlib, re, sys
root = pathlib.Path(sys.argv[1])
pages = [root / "README.md", *root.glob("scripts/**/*.md"), *root.glob("skills/**/*.md")]
checked = 0
for page in pages:
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / path if path else page).read_text())
        slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in slugs, (page, path, anchor)
        checked += 1
assert checked > 30
END
}
