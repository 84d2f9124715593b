#!/usr/bin/env bats
# web_search.py and its providers, through the stub. tests/unit/test_provider_*.py have each provider's traps.

load helpers

providers() {
  certificate api.tavily.com,DNS:mcp.exa.ai,DNS:search.parallel.ai
  export SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS="api.tavily.com=$PUBLIC mcp.exa.ai=$PUBLIC search.parallel.ai=$PUBLIC"
}

@test "from a bare clone the outage offers --via web, which then answers" {
  providers
  serve api.tavily.com/search <<<'{"results": [{"url": "https://example.org/a", "title": "등대", "content": "# A **lamp**"}]}'
  run -69 web_search 등대
  assert_contains "$output" "Add --via web"
  run -0 web_search 등대 --via web
  assert_contains "$output" $'1. 등대\n   https://example.org/a\n   > A lamp\n   (tavily)'
  assert_equal "$(requests '[(x["json"]["query"], x["headers"]["Content-Type"]) for x in r]')" "[('등대', 'application/json')]"
}

@test "a spent quota is remembered on disk, without the key, while the next provider answers as the fallback" {
  providers
  serve api.tavily.com/search 432 <<<'{"detail": {"error": "Spent: tvly-secret"}}'
  printf 'event: message\ndata: %s\n\n' '{"result": {"content": [{"text": "{\"results\": [{\"url\": \"https://example.org/a\"}]}"}]}}' |
    serve mcp.exa.ai/mcp 200 "Content-Type: text/event-stream"
  printf '%s\n' TAVILY_API_KEY=tvly-secret WEB_SEARCH_FALLBACK=web | settings
  for _ in 1 2; do
    run -0 --separate-stderr web_search lamp --urls
    assert_equal "$output" https://example.org/a
    assert_contains "$stderr" "passed over tavily: its quota is spent for another 15 min" "the fallback answered: exa"
  done
  assert_lacks "$stderr$(grep -r '' "$HOME/.cache")" tvly-secret
  age_cache 901
  run -0 web_search lamp
  assert_equal "$(requests '*[x["path"] for x in r]')" "/search /mcp /mcp /search /mcp"
}

@test "the research skill's search works over web when the first provider's quota is spent" {
  providers
  answer api.tavily.com/search 429 "Retry-After: 3600"
  serve mcp.exa.ai/mcp <<<'{"result": {"content": [{"text": "{\"results\": [{\"url\": \"https://example.org/a\"}]}"}]}}'
  eval "run -0 --separate-stderr web_search --via web --json $(sed -n 's/^python3 .*web_search.py //p' "$ROOT/skills/research/SKILL.md")"
  assert_equal "$(json 'len(j[0]["queries"])')" 4
  assert_lacks "$stderr" "not answered"
}

@test "a reply on a stream that the server leaves open is read at once" {
  providers
  local event=$'data: {"result": {"content":\ndata: [{"text": "{\\"results\\": [{\\"url\\": \\"https://example.org/a\\"}]}"}]}}\n\n'
  # After this body the stub sends more than a reply may hold, and no end.
  printf '%s' "$event" | serve mcp.exa.ai/mcp 200 "Content-Type: text/event-stream" "Stub-Fault: endless"
  run -0 web_search lamp --via exa --urls
  assert_equal "$output" https://example.org/a
  # Here the last chunk never comes.
  printf '%x\r\n%s\r\n' ${#event} "$event" | serve search.parallel.ai/mcp 200 "Content-Type: text/event-stream" "Transfer-Encoding: chunked"
  run -0 web_search lamp --via parallel --urls
  assert_equal "$output" https://example.org/a
}

@test "--via firecrawl searches v2, then v1 on an older server" {
  serve /new/v2/search <<<'{"success":true,"data":{"web":[{"url":"https://a.example/","title":"New","description":"From v2"}]}}'
  serve /old/v1/search <<<'{"success":true,"data":[{"url":"https://a.example/","title":"Old","description":"From v1"}]}'
  FIRECRAWL_API_URL=$STUB/new/v2 FIRECRAWL_API_KEY=fc-secret run -0 web_search x --via firecrawl --time week --limit 7
  assert_contains "$output" "From v2" "(firecrawl)"
  assert_equal "$(requests 'r[0]["json"]["tbs"], r[0]["json"]["limit"], r[0]["headers"]["Authorization"]')" "qdr:w 7 Bearer fc-secret"
  FIRECRAWL_API_URL=$STUB/old run -0 web_search x --via firecrawl
  assert_contains "$output" "From v1"
}

@test "a Firecrawl refusal is an outage that does not repeat the key" {
  serve /fc/v2/search 401 <<<'{"success":false,"error":"bad token fc-secret"}'
  FIRECRAWL_API_URL=$STUB/fc FIRECRAWL_API_KEY=fc-secret run -69 web_search x --via firecrawl
  assert_contains "$output" "HTTP 401" FIRECRAWL_API_KEY
  assert_lacks "$output" fc-secret
}

@test "a self-hosted Firecrawl is sent the language, with a note that it may ignore the filters" {
  serve /fc/v2/search <<<'{"success":true,"data":{"web":[{"url":"https://a.example/"}]}}'
  FIRECRAWL_API_URL=$STUB/fc run -0 --separate-stderr web_search x --via firecrawl --time week --lang ko
  assert_contains "$stderr" "may ignore --time and --lang"
  assert_equal "$(requests 'r[0]["json"]["lang"]')" ko
}

@test "--via developer asks the cloud's index, without the key of a self-hosted server" {
  certificate api.firecrawl.dev
  export SSL_CERT_FILE=$STUB_DIR/cert.pem FAKE_DNS=api.firecrawl.dev=$PUBLIC
  serve /v2/search/developer <<<'{"success": true, "coverage": {"issue": "ok"},
    "results": [{"url": "https://example.org/7", "title": "Retries", "passages": [{"text": "Set `retries`."}]}]}'
  FIRECRAWL_API_URL=$STUB/fc FIRECRAWL_API_KEY=fc-secret run -0 web_search --via developer repo:acme/quill retry
  assert_contains "$output" $'1. Retries\n   https://example.org/7\n   > Set retries.\n   (developer)'
  assert_equal "$(requests '[(x["json"]["repos"], "fc-secret" in str(x)) for x in r]')" "[(['acme/quill'], False)]"
}
