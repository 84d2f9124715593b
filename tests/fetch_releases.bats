#!/usr/bin/env bats
# --section A..B over the pages of a changelog, on each way that gets them.

load helpers

SITE=http://site.example
RELEASES=https://github.com/acme/quill/releases

# github_page more|last TAG...: the next reply of the API.
github_page() {
  local tag items="" link=('Link: <https://api.github.com/repositories/1/releases?page=9>; rel="next"')
  [ "$1" = more ] || link=("Server: stub")
  for tag in "${@:2}"; do
    items="$items,{\"tag_name\":\"$tag\",\"published_at\":\"2026-03-01T09:00:00Z\",\"body\":\"## Fixes\\n\\nMends $tag in 9.9.9.\"}"
  done
  serve /repos/acme/quill/releases 200 "${link[@]}" <<<"[${items#,}]"
}

github() {
  FAKE_DNS="github.com=$PUBLIC api.github.com=$PUBLIC"
  certificate github.com,DNS:api.github.com
  export SSL_CERT_FILE=$STUB_DIR/cert.pem
}

pages_asked() { requests '" ".join(x["query"]["page"] + "x" + x["query"]["per_page"] for x in r if "per_page" in x["query"])'; }

# html_page PATH NEXT VERSION...
html_page() {
  local version
  {
    printf '<title>Changelog</title><main><h1>Changelog</h1>'
    for version in "${@:3}"; do
      printf '<h2>%s</h2><p>Release %s mends the wick, and the lamp turns once in twelve seconds.</p>' "$version" "$version"
    done
    printf '</main><nav><a rel="next" href="%s">Next</a></nav>' "$2"
  } | serve "$1"
}

@test "GitHub: a range is read across the reader's pages, and no further" {
  github
  github_page more v5.1.0 v5.0.0 v4.21.2
  github_page more v5.0.0-beta.1 v4.21.1
  github_page more v4.20.0 v4.19.0
  run -0 web_fetch $RELEASES --section 4.21.2..5.0.0
  assert_contains "$output" "via: github" "Mends v5.0.0 " "Mends v5.0.0-beta.1" "2 releases"
  assert_lacks "$output" "Mends v4" "Mends v5.1" "next page" "does not reach"
  assert_equal "$(pages_asked)" "1x10 2x10 2x20"
  run -0 web_fetch $RELEASES --section 4.21.2..5.0.0 --grep Mends
  assert_contains "$output" "2 lines" "v5.0.0-beta.1 · 2026-03-01 > Fixes"
  assert_equal "$(pages_asked)" "1x10 2x10 2x20"
}

@test "GitHub: the parts of a range join to the whole, and a last page may hold one release" {
  github
  github_page more v3.2.0 v3.1.0
  github_page more v3.0.0 v2.1.0
  github_page last v2.0.0
  run -0 web_fetch $RELEASES --section 1.0.0..3.1.0 --json
  whole=$(json 'j[0]["content"]')
  assert_contains "$output" "4 releases" "Mends v2.0.0" "does not reach back to 1.0.0"
  run -0 web_fetch $RELEASES --section 1.0.0..3.1.0 --json --max-chars 140
  first=$(json 'j[0]["content"]')
  run -0 web_fetch $RELEASES --section 1.0.0..3.1.0 --json --offset "$(json 'j[0]["next_offset"]')"
  assert_equal "$first"$'\n\n'"$(json 'j[0]["content"]')" "$whole"
}

@test "GitHub: where the quota ends inside a range, no release is repeated and a note says so" {
  github
  github_page more v3.2.0 v3.1.0
  answer /repos/acme/quill/releases 403 "X-RateLimit-Remaining: 0" "X-RateLimit-Reset: $(($(date +%s) + 600))"
  html_page /acme/quill/releases /gone 3.2.0 3.1.0
  run -0 web_fetch $RELEASES --section 2.0.0..3.2.0
  assert_contains "$output" "2 releases" "does not reach back to 2.0.0" "quota is spent" "next page: $RELEASES?page=2"
}

@test "GitHub: a page with only another package's releases does not end the range" {
  github
  github_page more quill@5.1.0 ink@1.4.0
  github_page more ink@1.3.0 ink@1.2.0
  github_page more quill@5.0.0 ink@9.0.0
  github_page more quill@4.0.0 ink@8.0.0
  run -0 web_fetch $RELEASES --section quill@4.0.0..5.1.0
  assert_contains "$output" "Mends quill@5.0.0" "2 releases"
  assert_lacks "$output" "Mends ink"
  assert_equal "$(pages_asked)" "1x10 2x10 2x20 2x40"
}

@test "Firecrawl: a range is read across scraped pages, as it is directly" {
  html_page /log /log/page/2 5.1.0 5.0.0 4.21.2
  html_page /log/page/2 /log/page/3 5.0.0-beta.1 4.20.0
  html_page /log/page/3 /log/page/4 4.19.0 4.18.0
  run -0 web_fetch $SITE/log --section 4.21.2..5.0.0
  direct=$output
  assert_contains "$output" "## 5.0.0-beta.1" "2 releases"
  answer /fc/v2/scrape 200 "Stub-Scrape: site"
  FIRECRAWL_API_URL=$STUB2/fc run -0 web_fetch $SITE/log --section 4.21.2..5.0.0
  assert_equal "$output" "${direct/via: direct/via: firecrawl}"
  assert_equal "$(requests 'sum("scrape" in x["path"] for x in r)')" 3
}

@test "a last page with a single release is part of the range, and one with none is named" {
  html_page /log /log/page/2 3.0.0 2.0.0
  html_page /log/page/2 /log/page/3 1.5.0
  html_page /log/page/3 /log/page/4 1.2.0 1.1.0
  article "Sign of the times" | serve /log/page/4
  run -0 web_fetch $SITE/log --section 1.0.0..3.0.0
  assert_contains "$output" "5 releases" "does not reach back to 1.0.0"
  assert_lacks "$output" "Sign of the times"
}

@test "GitHub: another package's releases never stand in for those that were asked for" {
  github
  github_page more ink@1.4.0 ink@1.3.0
  github_page last @acme/quill@1.5.0 ink@1.2.0
  run -0 web_fetch $RELEASES --section quill@1.0.0..2.0.0
  assert_contains "$output" "Mends @acme/quill@1.5.0" "1 release"
  run -0 web_fetch $RELEASES --section nib@1.0.0..2.0.0
  assert_contains "$output" "no release is of that package"
  assert_lacks "$output" Mends
}
