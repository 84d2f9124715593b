#!/usr/bin/env bats
# Each script parses the settings file by itself, so every test asks both.

load helpers

both_read() {
  run -0 web_search lamp --urls
  assert_equal "$output" http://site.example/hit
  run -0 web_fetch http://site.example/page --fresh
  assert_contains "$output" "via: firecrawl"
  assert_lacks "$output" ignored
}

services() {
  hits /s/search http://site.example/hit
  scraped /f/v2/scrape "# Rendered"
}

@test "export, quotes, comments, spaces, CRLF and a BOM are fine" {
  services
  for form in '%s=%s\n' 'export %s="%s"\n' "  %s = '%s'  # ours\n" '# top\r\n\r\n%s=%s/ \r\n' '\t%s=%s\t# tab\r'; do
    { printf '\xef\xbb\xbf' && printf "$form" SEARXNG_URL "$STUB/s" FIRECRAWL_API_URL "$STUB/f"; } | settings
    both_read
  done
}

@test "the last line of a name wins, and XDG_CONFIG_HOME moves the file" {
  services
  printf '%s\n' "SEARXNG_URL=$DOWN" "FIRECRAWL_API_URL=$DOWN" "SEARXNG_URL=$STUB/s" "FIRECRAWL_API_URL=$STUB/f" | settings
  mv "$HOME/.config" elsewhere
  XDG_CONFIG_HOME=$PWD/elsewhere both_read
}

@test "the file is never executed" {
  services
  printf '%s\n' "SEARXNG_URL=$STUB/s" "FIRECRAWL_API_URL=$STUB/f" 'A=$(touch ran)' 'B=`touch ran`' | settings
  both_read
  [ ! -e ran ]
}

@test "a malformed line is named by its number, and not repeated" {
  services
  printf '%s\n' "SEARXNG_URL=$STUB/s" 'FIRECRAWL_API_KEY: fc-secret' "FIRECRAWL_API_URL=$STUB/f" | settings
  for command in "web_search lamp" "web_fetch http://site.example/page"; do
    run -0 $command
    assert_contains "$output" "ignored line 2 of $HOME/.config/web-skill/env"
    assert_lacks "$output" fc-secret
  done
}

@test "a misspelt name gets a warning that names the right one" {
  services
  printf '%s\n' "SEARXNG_URL=$STUB/s" "FIRECRAWL_API_URL=$STUB/f" FIRECRAWL_APIKEY=fc-secret | settings
  for command in "web_search lamp" "web_fetch http://site.example/page"; do
    run -0 --separate-stderr $command
    assert_contains "$stderr" FIRECRAWL_APIKEY FIRECRAWL_API_KEY
    assert_lacks "$stderr" fc-secret
  done
}

@test "a file that is not UTF-8, or a bad value, is 64 and names its place" {
  generate '"SEARXNG_URL=http://a.example".encode("utf-16")' | settings
  for command in "web_search lamp" "web_fetch http://site.example/page"; do
    run -64 $command
    assert_contains "$output" "not UTF-8"
  done
  printf 'WEB_SEARCH_LIMIT=many\nWEB_FETCH_MAX_CHARS=8k\n' | settings
  run -64 web_search lamp
  assert_contains "$output" "WEB_SEARCH_LIMIT in $HOME/.config/web-skill/env"
  run -64 web_fetch http://site.example/page
  assert_contains "$output" "WEB_FETCH_MAX_CHARS in $HOME/.config/web-skill/env"
}
