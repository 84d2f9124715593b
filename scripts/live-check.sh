#!/usr/bin/env bash
# Ask each real service once, and say whether its reply still has the shape that we expect.
# usage: live-check.sh [NAME]... | --list
# It needs a network, uses your settings, and spends a little of each quota and key. CI never runs it for real.
# exit: 0 all were ok or skipped, 1 not all, 64 an unknown name
# shellcheck disable=SC2317  # judge runs search and fetch
set -euo pipefail
skill=$(cd "$(dirname "${BASH_SOURCE[0]}")/../skills/web" && pwd)

SERVICES="tavily exa parallel brave firecrawl github stackoverflow hackernews wikipedia mdn arxiv"
# A name, a page that should last, and what its JSON holds if the reader served. When a reader
# fails, fetch reads the page in the usual way, so the exit code proves nothing.
PAGES='
read:github.file https://github.com/octocat/Hello-World/blob/master/README "content": "Hello World!
read:github.repository https://github.com/octocat/Hello-World "via": "github"
read:github.folder https://github.com/octocat/Spoon-Knife/tree/main "via": "github"
read:github.issue https://github.com/psf/requests/issues/1 "via": "github"
read:github.changes https://github.com/octocat/Hello-World/commit/7fd1a60b01f9 "via": "github"
read:github.releases https://github.com/psf/requests/releases/latest "via": "github"
read:github.gist https://gist.github.com/octocat/6cad326836d38bd3a7ae "via": "github"
read:stackexchange https://stackoverflow.com/questions/231767 "via": "stackexchange"
read:hackernews https://news.ycombinator.com/item?id=1 "via": "hackernews"
read:arxiv https://arxiv.org/abs/1706.03762 "via": "arxiv"
read:google_docs https://docs.google.com/spreadsheets/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit "via": "google_docs"
read:discourse https://meta.discourse.org/t/1 "via": "discourse"
archive https://example.com/ "via": "archive"'

names() {
  # shellcheck disable=SC2086  # a list of words
  printf 'search:%s\n' $SERVICES
  awk 'NF { print $1 }' <<<"$PAGES"
}

search() {
  python3 "$skill/web_search.py" --via "$1" --json --limit 1 database
}

# Firecrawl would answer in a reader's place, so it is left out of the settings.
fetch() {
  XDG_CONFIG_HOME=$scratch FIRECRAWL_API_URL='' FIRECRAWL_API_KEY='' WEBTOOLS_HOST='' WEB_FETCH_BROWSER=off \
    python3 "$skill/web_fetch.py" --json --fresh --max-chars 200 "$@"
}

# judge NAME EXPECTED COMMAND...: one line, and then the command's own account of a failure.
judge() {
  local name=$1 expected=$2 code=0 verdict=failed
  "${@:3}" >"$scratch/out" 2>"$scratch/err" || code=$?
  if [ $code = 0 ] && grep -qE "$expected" "$scratch/out"; then
    verdict=ok
  elif [ $code = 64 ] && grep -q "^web_search: ${name#*:} needs " "$scratch/err"; then
    verdict=skipped
  elif grep -q "unexpected shape" "$scratch/err" || { [ $code = 0 ] && [[ $name == search:* ]]; }; then
    verdict=changed
  fi
  printf '%-7s %s\n' "$verdict" "$name"
  [ $verdict = ok ] || sed 's/^/        /' "$scratch/err"
  case $verdict in changed | failed) outcome=1 ;; esac
}

check() {
  local url expected
  if [[ $1 == search:* ]]; then
    judge "$1" '"title": "[^"].*"snippet": "[^"]' search "${1#search:}"
    return
  fi
  read -r _ url expected < <(awk -v name="$1" '$1 == name' <<<"$PAGES")
  judge "$1" "$expected" fetch --via "$([ "$1" = archive ] && echo archive || echo auto)" "$url"
}

if [ "${1:-}" = --list ]; then names && exit; fi
for name in "$@"; do
  grep -qxF -- "$name" <<<"$(names)" || { echo "live-check.sh: no check is named $name. See --list." >&2 && exit 64; }
done
# shellcheck disable=SC2046  # a list of words
[ $# -gt 0 ] || set -- $(names)

scratch=$(mktemp -d) outcome=0
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/web-skill"
grep -svE 'FIRECRAWL_API|WEBTOOLS_HOST' "${XDG_CONFIG_HOME:-$HOME/.config}/web-skill/env" >"$scratch/web-skill/env" || true
for name in "$@"; do check "$name"; done
exit $outcome
