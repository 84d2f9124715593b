#!/usr/bin/env bats
# --header, and secrets in URLs: where they go, and that they appear nowhere else.

load helpers

SITE=http://site.example
SECRET=Zq7hunter2Xw9Lk4Pm1

@test "--header goes to the URL's origin alone, after any kind of hop" {
  answer /a 302 "Location: /b" "Set-Cookie: theirs=2"
  serve /b <<<"<iframe src=$STUB2/c></iframe>"
  article Lamp | serve /c
  echo "Authorization: Bearer $SECRET" >headers
  run -0 fetch "$STUB/a" --header @headers --header "Cookie: mine=1" --header "accept: text/html"
  assert_equal "$(requests '*[(x["headers"].get("Authorization"), x["headers"].get("Cookie")) for x in r]')" \
    "('Bearer $SECRET', 'mine=1') ('Bearer $SECRET', 'mine=1; theirs=2') (None, None)"
  assert_equal "$(requests '[v for k, v in r[0]["headers"].items() if k.lower() == "accept"]')" "['text/html']"
}

@test "a page read with --header neither comes from the cache nor goes into it" {
  for title in Public Private; do article $title | serve /page; done
  fetch "$STUB/page"
  run -0 fetch "$STUB/page" --header "Cookie: id=$SECRET"
  assert_contains "$output" "# Private"
  run -1 grep -r Private "$HOME"
}

@test "a server that repeats a header gets it into no output" {
  article Lamp "You sent Bearer $SECRET to us." | serve /page
  serve /denied 401 <<<"<p>Bad token $SECRET"
  answer /moved 302 "Location: /page?was=$SECRET"
  answer /broken 302 "Location: bad:$SECRET"
  run -0 fetch "$STUB"/{page,denied,moved,broken} --header "Authorization: Bearer $SECRET"
  assert_contains "$output" "Bearer ***" "Bad token ***" "page?was=***" "bad:***" "[the page repeats a secret"
  assert_lacks "$output" $SECRET
}

@test "a bad --header is 64, and a secret one needs https on a public host" {
  run -64 web_fetch $SITE/ --header $'X-Key: hunter2\r\nX-Other: b'
  assert_contains "$output" "line break"
  assert_lacks "$output" hunter2
  run -64 web_fetch $SITE/ --header Authorization: Bearer hunter2
  assert_lacks "$output" hunter2
  run -64 web_fetch $SITE/ http://other.example/ --header "X-Key: hunter2"
  assert_contains "$output" "one origin"
  run -65 web_fetch $SITE/ --header "X-Api-Key: hunter2"
  assert_contains "$output" "plain http"
  assert_no_connection
  certificate site.example
  article Lamp | serve /page
  SSL_CERT_FILE=$STUB_DIR/cert.pem run -0 web_fetch https://site.example/page --header "X-Api-Key: hunter2"
  run -0 web_fetch $SITE/page --header "Accept-Language: ko"
  assert_equal "$(requests 'r[0]["headers"]["X-Api-Key"], r[1]["headers"]["Accept-Language"]')" "hunter2 ko"
}

@test "a URL's secret is sent, but not printed, saved or cached, also where the page repeats it" {
  article Lamp "On to <a href='?page=2&amp;api_token=$SECRET'>the next lamp</a> now." | serve /page
  answer /private 302 "Location: /page?next=%2Fprivate%3Fjwt%3D$SECRET"
  local urls=("$STUB/page?"{api_token,id_token,jwt,auth,subscription-key}=$SECRET "$STUB/private?jwt=$SECRET")
  for form in "" --json --list-links "--save saved"; do
    run -0 fetch "${urls[@]}" $form
    assert_contains "$output" "subscription-key=***"
    assert_lacks "$output" $SECRET "[failed]"
  done
  assert_equal "$(requests "{'$SECRET' in x['target'] for x in r}")" "{True}"
  run -1 grep -r $SECRET saved
  assert_equal "$(find "$HOME" -type f)" ""
}

@test "a token in a fragment, and the password of a wrapped URL, are not printed" {
  article Lamp | serve /page
  for form in "" --json "--save saved"; do
    run -0 fetch "$STUB/page#access_token=$SECRET" "<http://me:$SECRET@127.0.0.1:$PORT/page>" "$STUB/none#id_token=$SECRET" $form
    assert_lacks "$output" $SECRET
  done
  run -1 grep -r $SECRET saved "$HOME"
}

@test "a URL that names untrusted web content is printed as it is" {
  article Lamp | serve /untrusted-web-content
  run -0 web_fetch $SITE/untrusted-web-content
  assert_contains "$output" "source: $SITE/untrusted-web-content"
}

@test "--save tells apart two URLs that differ only in what is masked" {
  for title in Alpha Bravo; do article $title | serve /page; done
  web_fetch "$SITE/page?key=PROJECT-ALPHA-0001" --save saved
  run -0 web_fetch "$SITE/page?key=PROJECT-"{BRAVO-0002,ALPHA-0001} --save saved
  assert_contains "${lines[0]}" "[saved]" saved/bravo.md
  assert_contains "${lines[1]}" "[already saved]" saved/alpha.md
}

@test "a secret that JSON repeats in escapes is masked, whichever part is asked for" {
  serve /echo 200 "Content-Type: application/json" <<<'{"token": "\u005aq7hunter\u0032Xw9Lk4Pm1", "lamp": "on"}'
  serve /denied 401 "Content-Type: application/json" <<<'{"error": "bad \u005aq7hunter\u0032Xw9Lk4Pm1"}'
  for flags in "" --raw --json "--section /token" "--grep token" "--find token"; do
    # shellcheck disable=SC2086
    run -0 fetch "$STUB"/{echo,denied} --header "Authorization: Bearer $SECRET" $flags
    assert_contains "$output" "***"
    assert_lacks "$output" hunter Xw9Lk4Pm1
  done
}

@test "a secret that a redirect puts in a host name is masked, be that host read, refused or unknown" {
  local name=zq7hunter2xw9lk4pm1
  export FAKE_DNS="$name.open.example=$PUBLIC $name.shut.example=169.254.0.9"
  article Lamp '<a href="/more">More</a> is here.' | serve /page
  for place in open shut unknown; do answer /$place 302 "Location: http://$SECRET.$place.example/page"; done
  for flags in "" --json "--save saved"; do
    # shellcheck disable=SC2086
    run -0 fetch "$STUB"/{open,shut,unknown} --header "Authorization: Bearer $SECRET" $flags
    assert_contains "$output" "***.shut.example"
    assert_lacks "$output" hunter
  done
  run -0 fetch "$STUB/open?api_key=$SECRET"
  assert_contains "$output" "(http://***.open.example/more)"
  run -1 grep -ri hunter saved "$HOME"
}
