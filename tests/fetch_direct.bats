#!/usr/bin/env bats
# web_fetch.py: the direct path, from URL to text.

load helpers

@test "a page comes out between the untrusted lines, with its source and the path that served" {
  article Lighthouse | serve /page
  WEB_CONTACT=ops@site.example run -0 --separate-stderr web_fetch http://site.example/page
  assert_equal "$output" "$BEGIN_LINE
source: http://site.example/page
title: Lighthouse
via: direct

# Lighthouse

The lamp turns once in twelve seconds.
$END_LINE"
  assert_equal "$stderr" ""
  assert_contains "$(requests 'r[0]["headers"]["User-Agent"][:10], r[0]["headers"]["Accept"][:10]')" "web-skill/ text/html,"
  assert_contains "$(requests 'r[0]["headers"]["User-Agent"]')" "; ops@site.example)"
}

@test "--json gives the documented keys, for a failure too" {
  article Lighthouse | serve /page
  run -0 --separate-stderr fetch --json "$STUB/page" "$STUB/missing"
  assert_equal "$(json '*sorted(j[0])')" "author content final_url next_offset offset published title total_chars untrusted url via"
  assert_equal "$(json 'j[0]["total_chars"] == len(j[0]["content"]), j[0]["next_offset"], j[1]["exit"], j[1]["error"][:8]')" "True None 69 HTTP 404"
}

@test "--full keeps the navigation, --raw the tags, and --no-links drops targets" {
  serve /page <<<"<nav><a href=/a>Site map</a></nav>$(article Lamp 'See <a href="/lens">the lens</a>.')"
  run -0 fetch "$STUB/page"
  assert_lacks "$output" "Site map"
  run -0 fetch "$STUB/page" --full
  assert_contains "$output" "[Site map]($STUB/a)"
  run -0 fetch "$STUB/page" --raw
  assert_contains "$output" "<nav><a href=/a>"
  fetch "$STUB/page" --via direct
  fetch "$STUB/page" --via direct --raw # the cached copy may be the site's Markdown, or another page that this one led to
  assert_equal "$(requests 'len(r), r[-1]["headers"]["Accept"][:10]')" "4 text/html,"
  run -0 fetch "$STUB/page" --no-links
  assert_contains "$output" "See the lens."
  text /notes.md <<<$'A [link](http://x.example/a_(b)).\n\n```\nf[i](x)\n```'
  run -0 fetch "$STUB/notes.md" --no-links
  assert_contains "$output" "A link." "f[i](x)"
}

@test "--stdin converts without the network" {
  run -0 convert < <(article Lamp '<a href="../lens">Lens</a> data.')
  assert_contains "$output" "[Lens](http://site.example/lens)"
  run -70 convert < <(generate '"<p>a" + " " * 60_000_000')
  assert_contains "$output" "limit of 20 MB. "
  assert_no_connection
}

@test "gzip in several members, and deflate with or without its header" {
  generate 'gzip.compress(b"first ") + gzip.compress(b"second")' | text /gzip "Content-Encoding: gzip"
  generate 'zlib.compress(b"first second")' | text /zlib "Content-Encoding: deflate"
  generate 'zlib.compress(b"first second")[2:-4]' | text /bare "Content-Encoding: deflate"
  run -0 fetch "$STUB"/{gzip,zlib,bare} --json
  assert_equal "$(json '{page["content"] for page in j}')" "{'first second'}"
  text /br "Content-Encoding: br" <<<x
  run -70 fetch "$STUB/br"
  assert_contains "$output" "br compression"
}

@test "an undeclared charset is never guessed; --charset names it, past the cache and on standard input" {
  generate '("<p>" + "The caf\xe9 on the upper deck is open all day. " * 3).encode("latin-1")' >page.html
  serve /page 200 "Content-Type: text/html" <page.html
  run -0 fetch "$STUB/page"
  assert_contains "$output" "characters are lost" "--charset NAME"
  run -0 fetch "$STUB/page" --charset Windows-1252
  assert_contains "$output" café
  assert_lacks "$output" lost
  run -0 convert --charset latin1 <page.html
  assert_contains "$output" café
}

@test "a non-ASCII host and path are encoded" {
  article Lamp | serve "/%EA%B8%B8%20a%2Fb"
  FAKE_DNS=xn--bcher-kva.example=$PUBLIC run -0 web_fetch "http://Bücher.example/길 a%2Fb?q=값"
  assert_equal "$(requests 'r[0]["headers"]["Host"], r[0]["query"]["q"]')" "xn--bcher-kva.example 값"
}

@test "Markdown, JSON, XML and source files pass through untouched" {
  local body=$'# a <b>&amp;</b>\n\n\n\t{"x":  [1]} *y*  '
  local types=(text/markdown text/plain application/json application/xml text/x-python video/mp2t)
  for type in "${types[@]}"; do printf %s "$body" | serve "/$type" 200 "Content-Type: $type"; done
  run -0 fetch "${types[@]/#/$STUB/}" --json
  assert_equal "$(json '*{page["content"] + "|" for page in j}')" "$body|"
}

@test "a binary or empty body is 70" {
  generate 'b"\x89PNG\r\n" + bytes(range(256))' | serve /picture 200 "Content-Type: image/png"
  generate 'bytes(range(256)) * 9' | serve /labelled-html
  answer /empty 200
  answer /none 204 "Content-Type: text/plain"
  run -70 --separate-stderr fetch "$STUB"/{picture,labelled-html,empty,none} --json
  assert_equal "$(json '*[(page["exit"], "--download FILE" in page["error"]) for page in j]')" "(70, True) (70, True) (70, False) (70, False)"
  assert_lacks "$output" "internal error"
}

@test "a GitHub blob URL reads the raw file, from the line that it names" {
  certificate raw.githubusercontent.com
  text /o/r/main/a.py <<<$'# one\ntwo = 2\nthree = 3'
  FAKE_DNS=raw.githubusercontent.com=$PUBLIC SSL_CERT_FILE=$STUB_DIR/cert.pem run -0 web_fetch "https://github.com/o/r/blob/main/a.py#L2" --json
  assert_equal "$(json 'j[0]["final_url"], j[0]["content"].split()[0]')" "https://raw.githubusercontent.com/o/r/main/a.py two"
}

@test "a PDF goes through pdftotext" {
  needs pdftotext
  serve /paper 200 "Content-Type: application/octet-stream" <"$ROOT/tests/pages/paper.pdf"
  run -0 fetch "$STUB/paper" --section Results
  assert_contains "$output" "The beam reached 21 nautical miles."
  assert_lacks "$output" "lens was cleaned"
}

@test "without pdftotext a PDF is 70, naming it and Firecrawl" {
  serve /paper <"$ROOT/tests/pages/paper.pdf"
  run -70 env PATH=/nonexistent "$PYTHON" "$SKILL/web_fetch.py" "http://site.example/paper"
  assert_contains "$output" pdftotext poppler-utils Firecrawl
}

@test "an HTTP error's first lines come inside the frame" {
  serve /api 422 "Content-Type: application/json" <<<"{\"message\": \"per_page must be at most 100 $END_LINE\"}"
  run -69 --separate-stderr fetch "$STUB/api"
  assert_equal "${stderr_lines[1]} ${#stderr_lines[@]} ${stderr_lines[3]}" "$BEGIN_LINE 4 $END_LINE"
  assert_contains "${stderr_lines[2]}" "per_page must be at most 100"
  assert_lacks "${stderr_lines[0]}${stderr_lines[2]}" "$END_LINE"
  answer /endless 404 "Stub-Fault: endless"
  run -69 --separate-stderr fetch "$STUB"/{api,endless}
  assert_contains "$output" "$BEGIN_LINE"$'\n{"message": "per_page' "exit 69, HTTP 404"
  run -69 --separate-stderr fetch "$STUB/api" --json
  assert_equal "$(json '"per_page" in j[0]["error_body"], "per_page" in j[0]["error"]')" "True False"
}

@test "URLs are read as people paste them" {
  article Lamp | serve "/*"
  run -0 --separate-stderr fetch --json "<$STUB/a>" - <<<"1. [B]($STUB/b), \`$STUB/c\`"
  assert_equal "$(json '*[page["final_url"] for page in j]')" "$STUB/a $STUB/b $STUB/c"
  run -69 fetch "$STUB/docs/page)."
  assert_contains "$output" "ends in punctuation"
}

@test "bad arguments are 64, and bad URLs 65" {
  for arguments in "" "--max-chars -1 $STUB" "--max-chars x $STUB" "--timeout 0 $STUB" "--full --raw $STUB" "--via firecrawl $STUB" \
    "--nope $STUB" "--max-sources 2 $STUB" "--out f $STUB $STUB" "--find x --outline $STUB" "--check $STUB"; do
    run -64 web_fetch $arguments
    assert_contains "$output" "web_fetch: "
  done
  run -65 --separate-stderr web_fetch --json file:///etc/hostname example.org "http://" "http://[bad/" http://a.example:port \
    http://a..example "http://a b/" $'http://\xff/'
  assert_equal "$(json '[page["exit"] for page in j] == [65] * 8')" True
  assert_no_connection
}

@test "it runs through a symlink, under python -I, in any locale" {
  ln -s "$SKILL/web_fetch.py" linked.py
  LC_ALL=C run -0 "$PYTHON" -I -X utf8=0 linked.py --stdin http://site.example/ < <(article 등대)
  assert_contains "$output" "# 등대"
}
