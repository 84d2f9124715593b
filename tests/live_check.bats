#!/usr/bin/env bats
# scripts/live-check.sh. The fake resolver knows only the names below, and the fake connector leads them to the stub.

load helpers

live_check() { "$ROOT/scripts/live-check.sh" "$@"; }

@test "it has a check for each service, each reader and the archive, and each page is its reader's" {
  run -0 live_check --list
  PYTHONPATH=$PYTHONPATH:$SKILL "$PYTHON" - "$ROOT/scripts/live-check.sh" $output <<'END'
import re, sys, web_search
from fetchlib.sites import SITES
searches = {f"{kind}:{name}" for kind in ("search", "zero") for name in ["searxng", *web_search.SERVICES]}
names = {"archive", "firecrawl", *searches, *(f"read:{site.module}" for site in SITES)}
listed = {name for name in sys.argv[2:] if not name.startswith(("site:", "time:"))}
assert listed == names, listed ^ names
for module, host, target in re.findall(r"(?m)^read:(\S+) https://([^/]+)(\S+)", open(sys.argv[1]).read()):
    rows = [site for site in SITES if site.generator or site.serves(host)]
    assert next(site.module for site in rows if re.match(site.target, target)) == module, module
END
  run -64 live_check search:tavily nobody
  assert_no_connection
}

@test "each line says ok, changed, failed or skipped, and a reader that gave way is not ok" {
  local host hosts="api.tavily.com mcp.exa.ai github.com api.github.com raw.githubusercontent.com"
  certificate "${hosts// /,DNS:}"
  export SSL_CERT_FILE=$STUB_DIR/cert.pem
  for host in $hosts; do FAKE_DNS="$FAKE_DNS $host=$PUBLIC"; done
  serve api.tavily.com/search <<<'{"results": [{"url": "https://example.org/", "title": "A", "content": "B"}]}'
  serve mcp.exa.ai/mcp <<<'{"hits": []}'
  text /octocat/Hello-World/master/README <<<'Hello World!'
  serve /repos/psf/requests/issues/1 <<<'{"title": "A", "state": "open", "comments": 0, "number": 1, "user": {"login": "ann"}, "body": "B"}'
  serve /repos/psf/requests/releases/latest <<<'["new"]'
  article Releases | serve /psf/requests/releases/latest
  settings <<<"FIRECRAWL_API_URL=$STUB/firecrawl"
  run -0 live_check search:tavily search:brave read:github.{file,issue}
  assert_equal "$(grep -v '^ ' <<<"$output")" $'ok      search:tavily\nskipped search:brave\nok      read:github.file\nok      read:github.issue'
  run -1 live_check search:{exa,parallel} read:github.releases
  assert_equal "$(grep -v '^ ' <<<"$output")" $'changed search:exa\nfailed  search:parallel\nchanged read:github.releases'
  assert_contains "$output" "does not resolve"
  assert_equal "$(requests 'any("firecrawl" in x["path"] for x in r)')" False
}

@test "it catches zero hits taken for an outage, a path that finds nothing, and an old or undated page under --time" {
  certificate api.tavily.com
  export SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS=api.tavily.com=$PUBLIC
  hit() { serve api.tavily.com/search <<<"{\"results\": [{\"url\": \"https://$1\", \"title\": \"A\", \"content\": \"B\", \"published_date\": \"$2\"}]}"; }
  serve api.tavily.com/search <<<'{"results": []}'
  hit github.com/psf/requests/issues/1
  hit example.org/ "$(date +%Y-%m-%d)"
  serve api.tavily.com/search <<<'{"request_id": "a"}'
  hit github.com/other/project
  hit example.org/ 2001-01-01
  hit example.org/
  run -0 live_check {zero,site,time}:tavily
  assert_equal "$(awk '/^[a-z]/ { print $1 }' <<<"$output" | xargs)" "ok ok ok"
  run -1 live_check {zero,site,time,time,zero}:tavily
  assert_equal "$(awk '/^[a-z]/ { print $1 }' <<<"$output" | xargs)" "changed changed changed unsure unsure"
}

@test "SearXNG and Firecrawl are asked where they are configured, and skipped elsewhere" {
  run -0 live_check search:{searxng,firecrawl} firecrawl
  assert_equal "$(grep -c ^skipped <<<"$output")" 3
  replay /s healthy
  replay /s zero
  serve /f/v2/search <<<'{"success": true, "data": {"web": [{"url": "https://example.org/", "title": "A", "description": "B"}]}}'
  scraped /f/v2/scrape "# Example"
  printf '%s\n' "SEARXNG_URL=$STUB/s" "FIRECRAWL_API_URL=$STUB/f" | settings
  run -0 live_check {search,zero}:searxng search:firecrawl firecrawl
  assert_equal "$(grep -c ^ok <<<"$output")" 4
  SEARXNG_URL=$DOWN run -1 live_check search:searxng
}
