#!/usr/bin/env bats
# Private addresses and credentials. The resolver and connector are fake (tests/fakenet), so nothing else is reached.

load helpers

@test "private targets are refused before any connection, and the refusal names the way in" {
  run -65 web_fetch http://{127.0.0.1,localhost,10.0.0.1,172.16.5.5,192.168.1.1,100.64.0.1,0.0.0.0,"[::1]","[fc00::1]"}/
  assert_equal "$(grep -c 'exit 65.*--allow-private.*WEB_FETCH_ALLOW' <<<"$output")" 9
  assert_no_connection
}

@test "disguised and mapped addresses are refused, also behind a proxy" {
  local urls=(http://{2130706433,0x7f000001,0177.0.0.1,127.1,127.0.0.1.,１２７.０.０.１,%31%32%37.0.0.1,app.localhost,site.example@10.0.0.1}/
    "http://["{::ffff:127.0.0.1,::ffff:100.64.0.1,::127.0.0.1,64:ff9b::7f00:1,2002:7f00:1::,fec0::1}"]/" 'http://site.example\@10.0.0.1/')
  for proxy in "" "$STUB2"; do
    http_proxy=$proxy run -65 --separate-stderr web_fetch --json "${urls[@]}"
    assert_equal "$(json '[page["url"] for page in j if page["exit"] != 65]')" "[]"
  done
  http_proxy=$STUB2 run -65 web_fetch http://wiki.internal/
  assert_no_connection
}

@test "a name is judged by all its addresses" {
  FAKE_DNS="inner.example=10.0.0.1 mixed.example=$PUBLIC+10.0.0.1" run -65 web_fetch http://inner.example/ http://mixed.example/
  assert_contains "$output" "inner.example (10.0.0.1)" "mixed.example (10.0.0.1)"
  assert_no_connection
}

@test "a rebinding name is connected to at the address that was judged" {
  article Lamp | serve /page
  answer /again 302 "Location: /page"
  export FAKE_DNS=rebind.example=$PUBLIC/10.0.0.1
  run -0 web_fetch http://rebind.example/page
  run -65 web_fetch http://rebind.example/again
  assert_equal "$(sort -u "$STUB_DIR/connections")" "$PUBLIC 80"
}

@test "every hop is judged: a redirect, a refresh, a frame and a script" {
  answer /redirect 302 "Location: $STUB2/secret"
  serve /refresh <<<"<meta http-equiv=refresh content='0;url=http://10.0.0.1/secret'>"
  answer /header 200 "Refresh: 2; url=$STUB2/secret"
  serve /frameset <<<"<frameset><frame src=$STUB2/secret></frameset>"
  serve /frame <<<"<iframe src=$STUB2/secret></iframe>"
  serve /script <<<"<script>location.href = '$STUB2/secret'</script>"
  run -65 web_fetch http://site.example/{redirect,refresh,header,frameset,frame,script}
  assert_equal "$(grep -c 'exit 65, refused' <<<"$output")" 6
  assert_equal "$(sort -u "$STUB_DIR/connections")" "$PUBLIC 80"
}

@test "link-local and metadata addresses stay shut under --allow-private and a wide allow-list" {
  FAKE_DNS=meta.example=169.254.169.254 WEB_FETCH_ALLOW=0.0.0.0/0,::/0,meta.example \
    run -65 fetch http://{169.254.169.254,"[fe80::1]","[fd00:ec2::254]",100.100.100.200,"[::ffff:169.254.169.254]",meta.example}/
  assert_equal "$(grep -c 'exit 65.*does not open it' <<<"$output")" 6
  assert_no_connection
}

@test "the addresses that a fake-IP proxy hands out get their own remedy, which works" {
  article Lamp | serve /page
  export FAKE_DNS=site.example=198.18.0.5
  run -65 web_fetch http://site.example/page
  assert_contains "$output" fake-IP WEB_FETCH_ALLOW=198.18.0.0/15
  export WEB_FETCH_ALLOW=198.18.0.0/15
  run -0 web_fetch http://site.example/page
  run -65 web_fetch http://me:hunter2@site.example/page
  assert_contains "$output" "plain http"
}

@test "WEB_FETCH_ALLOW opens the names and networks that it lists, and no others" {
  article Lamp | serve /page
  export FAKE_DNS="wiki.lan=10.1.0.1 notwiki.lan=10.1.0.1 a.corp.example=10.1.0.1"
  settings <<<"WEB_FETCH_ALLOW=Wiki.lan, 192.168.0.0/16, *.corp.example"
  run -0 --separate-stderr web_fetch --json http://{wiki.lan,192.168.4.4,a.corp.example,notwiki.lan,10.1.0.1}/page
  assert_equal "$(json '[page.get("exit") for page in j]')" "[None, None, None, 65, 65]"
  WEB_FETCH_ALLOW=10.0.0.0/99 run -64 web_fetch http://site.example/page
  assert_contains "$output" "WEB_FETCH_ALLOW in the environment"
}

@test "a login goes to its own origin only, and appears nowhere" {
  answer /a 302 "Location: /b" "Set-Cookie: id=1"
  answer /b 302 "Location: $STUB2/c"
  article Lamp '<a href="d">More</a> here.' | serve /c
  run -0 fetch "http://me:hunter2@127.0.0.1:$PORT/a"
  assert_equal "$(requests '[("Authorization" in x["headers"], "Cookie" in x["headers"]) for x in r]')" "[(True, False), (True, True), (False, False)]"
  assert_lacks "$output" hunter2
  run -0 fetch "http://me:hunter2@127.0.0.1:$PORT/c" "$STUB/c?api_key=hunter2" "http://me:hunter2@[bad/" "me:hunter2@x" "http://me:hun/hunter2@x/" --json --save saved
  assert_lacks "$output" hunter2
  run -1 grep -r hunter2 "$HOME" saved
}

@test "a login is not sent over plain http to a public host" {
  run -65 web_fetch http://me:hunter2@site.example/
  assert_contains "$output" "plain http"
  assert_no_connection
}
