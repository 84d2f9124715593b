#!/usr/bin/env bats
# scripts/live-check.sh. The fake resolver knows only the names below, and the fake connector leads them to the stub.

load helpers

live_check() { "$ROOT/scripts/live-check.sh" "$@"; }

@test "it has a check for each service, each reader and the archive, and each page is its reader's" {
  run -0 live_check --list
  PYTHONPATH=$PYTHONPATH:$SKILL "$PYTHON" - "$ROOT/scripts/live-check.sh" $output <<'END'
import re, sys, web_search
from fetchlib.sites import SITES
names = {"archive", *(f"search:{name}" for name in web_search.SERVICES), *(f"read:{site.module}" for site in SITES)}
assert set(sys.argv[2:]) == names, set(sys.argv[2:]) ^ names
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
