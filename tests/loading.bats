#!/usr/bin/env bats
# A feature costs nothing at start-up until it is used.

load helpers

# Sets $modules to the names that a run of web_fetch.py imports, each between two spaces.
loaded_by() {
  run -0 --separate-stderr "$PYTHON" -v "$SKILL/web_fetch.py" "$@"
  modules=" $(sed -n "s/^import '\([^']*\)' #.*/\1/p" <<<"$stderr" | tr '\n' ' ')"
}

@test "an ordinary page loads no browser, Office, PDF, crawl or site code, and a cached one no ssl" {
  certificate site.example
  serve /manual <"$ROOT/tests/pages/manual.html"
  export SSL_CERT_FILE=$STUB_DIR/cert.pem
  unset WEB_FETCH_BROWSER
  loaded_by https://site.example/manual
  assert_contains "$modules" " ssl " " fetchlib.extract " " fetchlib.formats.plain "
  assert_lacks "$modules" browser crawl pdf docx xlsx pptx epub ipynb firecrawl fetchlib.{sites.,research,find} \
    " "{zipfile,xml,subprocess,http.client,urllib.request,email,dataclasses,pathlib,typing,argparse}" "
  loaded_by https://site.example/manual
  assert_contains "$output" cached
  assert_contains "$modules" " fetchlib.cache "
  assert_lacks "$modules" " ssl " " fetchlib.net.client "
}

@test "--check-quotes loads neither ssl nor the extractor" {
  loaded_by --check-quotes "$ROOT/tests/version-1.0/md/lights/why-synthesis.md"
  assert_contains "$modules" " fetchlib.research "
  assert_lacks "$modules" " ssl " fetchlib.{extract,markup,net}
}
