#!/usr/bin/env bash
# Ask the real services, and say whether their replies are still what we expect.
# usage: live-check.sh [NAME]... | --list
# It needs a network, uses your settings, and spends a little of each quota and key. CI runs it only when asked to.
#
#   search:SERVICE   hits have a title and a snippet
#   zero:SERVICE     a search that finds nothing is an answer, not an outage
#   site:SERVICE     --site with a path finds pages under it
#   time:SERVICE     --time finds pages, and none is older
#   read:READER, archive, firecrawl    a page comes by that way
#
# A verdict is ok, changed, failed, unsure (the reply proves nothing), or skipped (it is not configured).
# exit: 0 none changed or failed, 1 some did, 64 an unknown name
set -euo pipefail
skill=$(cd "$(dirname "${BASH_SOURCE[0]}")/../skills/web" && pwd)

SERVICES="searxng tavily exa parallel brave firecrawl developer github stackoverflow hackernews wikipedia mdn arxiv"
TAKE_SITE="searxng tavily exa brave firecrawl developer github"
TAKE_TIME="searxng tavily exa brave firecrawl github stackoverflow hackernews arxiv"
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
archive https://example.com/ "via": "archive"
firecrawl https://example.com/ "via": "firecrawl"'

# shellcheck disable=SC2086  # lists of words
names() {
  printf 'search:%s\n' $SERVICES
  printf 'zero:%s\n' $SERVICES
  printf 'site:%s\n' $TAKE_SITE
  printf 'time:%s\n' $TAKE_TIME
  awk 'NF { print $1 }' <<<"$PAGES"
}

# Run a command, and keep its output for `printed` and `said`, and its exit code in $code.
capture() {
  code=0
  "$@" >"$scratch/out" 2>"$scratch/err" || code=$?
}
printed() { grep -qE -- "$1" "$scratch/out"; }
said() { grep -qE -- "$1" "$scratch/err"; }

search() {
  capture python3 "$skill/web_search.py" --json --limit 3 --via "$@"
}

fetch() {
  WEB_FETCH_BROWSER=off capture python3 "$skill/web_fetch.py" --json --fresh --max-chars 200 --via "$@"
}

# Firecrawl could answer in a reader's place, so it is left out of the settings.
fetch_without_firecrawl() {
  XDG_CONFIG_HOME=$scratch FIRECRAWL_API_URL='' FIRECRAWL_API_KEY='' WEBTOOLS_HOST='' fetch "$@"
}

# The verdict on a search that did not exit with 0.
judge_failure() {
  if said "^web_search: [a-z]+ needs " || { said "nothing is listening" && said "Add --via web"; }; then
    echo skipped
  elif said "unexpected shape|not a SearXNG result|refused this query"; then
    echo changed
  elif said "answered, with no hits"; then
    echo unsure
  else
    echo failed
  fi
}

JUDGE_DATES='
import datetime, json, sys
hits = json.load(sys.stdin)
dates = [hit["published"] for hit in hits if hit["published"]]
oldest = str(datetime.date.today() - datetime.timedelta(days=33))
if not hits or any(date < oldest for date in dates):
    print("changed")
else:
    print("ok" if len(dates) == len(hits) else "unsure")
'

# judge_search KIND SERVICE
judge_search() {
  case $1 in
    search) search "$2" database ;;
    zero) search "$2" qzxvjkwqpz --site no-such-site.example.org ;;
    site) search "$2" timeout --site github.com/psf/requests ;;
    time) search "$2" software --time month ;;
  esac
  [ "$code" = 0 ] || { judge_failure && return; }
  case $1 in
    search | site) printed '"title": "[^"].*"snippet": "[^"]' && echo ok || echo changed ;;
    zero) said "left out all" && echo unsure || echo ok ;; # it found something, which we dropped
    time) if said "older hits"; then echo changed; else python3 -I -c "$JUDGE_DATES" <"$scratch/out"; fi ;;
  esac
}

judge_page() {
  local url expected
  read -r _ url expected <<<"$(awk -v name="$1" '$1 == name' <<<"$PAGES")"
  case $1 in
    firecrawl) fetch firecrawl "$url" ;;
    archive) fetch_without_firecrawl archive "$url" ;;
    *) fetch_without_firecrawl auto "$url" ;;
  esac
  if [ "$code" = 0 ] && printed "$expected"; then
    echo ok
  elif [ "$code" = 64 ] && [ "$1" = firecrawl ] && said FIRECRAWL_API_KEY; then
    echo skipped
  elif said "unexpected shape"; then
    echo changed
  else
    echo failed
  fi
}

# One line, and then the command's own account of what was not ok.
check() {
  local verdict
  case $1 in
    read:* | archive | firecrawl) verdict=$(judge_page "$1") ;;
    *) verdict=$(judge_search "${1%:*}" "${1#*:}") ;;
  esac
  printf '%-7s %s\n' "$verdict" "$1"
  [ "$verdict" = ok ] || sed 's/^/        /' "$scratch/err"
  case $verdict in changed | failed) outcome=1 ;; esac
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
