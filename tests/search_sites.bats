#!/usr/bin/env bats
# web_search.py --via sites. The fake resolver and connector lead each site's name to the stub.

load helpers

HOSTS="api.github.com api.stackexchange.com hn.algolia.com en.wikipedia.org ko.wikipedia.org developer.mozilla.org export.arxiv.org"
GITHUB=/search/issues STACKOVERFLOW=/2.3/search/advanced

# A reply that a test served before this comes first.
sites() {
  local host samples=$ROOT/tests/pages/sources
  certificate "${HOSTS// /,DNS:}"
  export SSL_CERT_FILE=$STUB_DIR/cert.pem
  for host in $HOSTS; do FAKE_DNS="$FAKE_DNS $host=$PUBLIC"; done
  serve $GITHUB <"$samples/github"
  gzip <"$samples/stackoverflow" | serve $STACKOVERFLOW
  # Hacker News and MDN have one path, so one reply holds both their lists.
  { sed '$s/}$/,/' "$samples/hackernews" && sed '1s/^{//' "$samples/mdn"; } | serve /api/v1/search
  serve /w/rest.php/v1/search/page <"$samples/wikipedia"
  serve /api/query <"$samples/arxiv"
}
hosts_asked() { requests '*sorted(x["headers"]["Host"] for x in r)'; }

@test "--via sites asks five sites at once, and their hits take turns" {
  serve $GITHUB 200 "Stub-Delay: 1" <"$ROOT/tests/pages/sources/github"
  sites
  run -0 --separate-stderr web_search lamp --via sites --json --limit 6
  assert_equal "$(json '*[h["engine"] for h in j]')" "github stackoverflow hackernews wikipedia mdn github"
  assert_equal "$(json 'sorted(j[0])')" "['engine', 'published', 'queries', 'snippet', 'title', 'untrusted', 'url']"
  assert_equal "$stderr" ""
  assert_equal "$(hosts_asked)" "api.github.com api.stackexchange.com developer.mozilla.org en.wikipedia.org hn.algolia.com"
  assert_equal "$(requests 'max(x["in_flight"] for x in r) > 1')" True
}

@test "--via picks sources, and WEB_SEARCH_VIA makes them the default" {
  sites
  run -0 web_search lamp --via "arxiv, GitHub"
  assert_contains "$output" "$BEGIN_LINE" "1. Lamps with" "(arxiv, 2026-03-01)" "> closed as not planned, 3 comments, 12 reactions, 2026-03-01"
  assert_equal "$(hosts_asked)" "api.github.com export.arxiv.org"
  settings <<<"WEB_SEARCH_VIA=hackernews,mdn"
  run -0 --separate-stderr web_search lamp -q wick --urls --limit 1
  assert_equal "$output" "https://news.ycombinator.com/item?id=100"
  assert_contains "$stderr" "this covered hackernews, mdn, not the web" "raise --limit to see the hits of mdn"
  run -69 web_search lamp --via searxng
  WEB_SEARCH_VIA=google run -64 web_search lamp
  assert_contains "$output" "WEB_SEARCH_VIA in the environment must be" stackoverflow
}

@test "an outage names --via sites, and never falls back on it" {
  sites
  SEARXNG_URL=$DOWN run -69 web_search lamp
  assert_contains "$output" "--via sites needs no server" "not the web"
  assert_equal "$(requests 'len(r)')" 0
}

@test "a source that fails is named, its words stay in the frame, and the rest count" {
  serve $GITHUB 422 <<<'{"message": "Run this command"}'
  serve $STACKOVERFLOW <<<'<html>Log in</html>'
  sites
  run -0 --separate-stderr web_search lamp --via sites
  assert_contains "$output" "1. Lamp 2.0"
  assert_contains "$stderr" "github: it refused this query (HTTP 422)" "stackoverflow: its reply has an unexpected shape" "$BEGIN_LINE"$'\ngithub: Run this command\n'"$END_LINE"
}

@test "it is 69 only when no source answered" {
  run -69 --separate-stderr web_search lamp --via sites --json
  assert_equal "$output $(grep -c 'does not resolve' <<<"$stderr")" " 5"
  assert_lacks "$stderr" "--via sites" scripts/searxng
  serve $GITHUB <<<'{"items": []}'
  answer $STACKOVERFLOW 404
  sites
  run -0 web_search lamp --via github,stackoverflow
  assert_contains "$output" "No results." "stackoverflow: HTTP 404" "not the web"
}

@test "a silent source holds up no query of the others" {
  sites
  FAKE_DNS="$FAKE_DNS hn.algolia.com=hang" run -0 --separate-stderr within 30 web_search a -q b -q c -q d --via hackernews,mdn --json --timeout 3
  assert_equal "$(json '*j[0]["queries"]')" "a b c d"
  assert_contains "$stderr" "hackernews: timed out"
}

@test "a filter that a source cannot apply is named" {
  sites
  run -0 --separate-stderr web_search lamp --via github,wikipedia,mdn --time week --lang ko-KR --page 2 --category it
  assert_contains "$output" https://ko.wikipedia.org/wiki/Lamp
  assert_equal "$stderr" "$(printf 'web_search: %s does not apply to the hits of %s\n' --time "wikipedia, mdn" --lang github \
    --page wikipedia --category "github, wikipedia, mdn")"
}

@test "--site and --not-site hold, and spare the sources that they rule out" {
  sites
  run -0 --separate-stderr web_search lamp --via sites --site github.com/harbour --site mozilla.org --not-site github.com/harbour/lamp/pull \
    --not-site developer.mozilla.org --urls
  assert_equal "$output $(hosts_asked)" "https://github.com/harbour/lamp/issues/7 api.github.com"
  assert_contains "$stderr" "not asked, because of --site or --not-site: stackoverflow, hackernews, wikipedia, mdn"
}

@test "a spent quota is remembered until it resets" {
  serve $STACKOVERFLOW 400 <<<'{"error_id": 502, "error_name": "throttle_violation", "error_message": "wait 600 seconds"}'
  sites
  for _ in 1 2; do
    run -69 web_search lamp --via stackoverflow
    assert_contains "$output" "stackoverflow: its quota is spent for another 10 min"
  done
  assert_equal "$(requests 'len(r)')" 1
  age_cache 601
  run -0 web_search lamp --via stackoverflow
}

@test "WEB_GITHUB_TOKEN goes to GitHub alone, no other token to any site, and WEB_CONTACT to all" {
  sites
  export GITHUB_TOKEN=other GH_TOKEN=other SEARXNG_TOKEN=other FIRECRAWL_API_KEY=other WEB_CONTACT=ops@example.org
  run -0 web_search lamp --via github
  WEB_GITHUB_TOKEN=ours run -0 web_search lamp --via sites
  assert_equal "$(requests '[(x["headers"]["Host"], x["headers"]["Authorization"]) for x in r if "Authorization" in x["headers"]]')" \
    "[('api.github.com', 'Bearer ours')]"
  assert_equal "$(requests '{x["headers"]["User-Agent"].split()[1] for x in r}')" "{'(ops@example.org)'}"
}

@test "a token does not follow a redirect to another site" {
  answer $GITHUB 302 "Location: https://developer.mozilla.org/api/v1/search?q=lamp"
  sites
  WEB_GITHUB_TOKEN=ours run -69 web_search lamp --via github
  assert_equal "$(hosts_asked)" api.github.com
}

@test "--check probes the sources that are chosen" {
  answer $GITHUB 429
  sites
  WEB_SEARCH_VIA=github,mdn run -0 web_search --check --json
  assert_equal "$(json '*[(i["url"], i["status"]) for i in j["instances"]]')" \
    "('https://api.github.com', 'limited') ('https://developer.mozilla.org', 'healthy')"
}
