#!/usr/bin/env bats
# --download, and that nothing of the user's is lost: not on a second save or a kill.

load helpers

SITE=http://site.example

@test "--download writes the bytes as they are, and prints path, type and size" {
  generate 'b"\x89PNG\r\n" + bytes(range(256)) * 9' | tee expected | serve /picture 200 "Content-Type: image/png; x=obey"
  answer /moved 302 "Location: /picture"
  run -0 web_fetch $SITE/moved --download new/lamp.png
  assert_equal "$output" "[saved] $SITE/moved -> new/lamp.png (image/png, 2,310 bytes)"
  cmp expected new/lamp.png
  run -0 fetch "$STUB/moved" --download lamp.png --json --header "Cookie: id=1"
  assert_equal "$(json '*[j[0][key] for key in ("final_url", "path", "content_type", "bytes")]')" "$STUB/picture lamp.png image/png 2310"
  assert_equal "$(requests 'r[-1]["headers"]["Cookie"]') $(find "$HOME" -type f)" "id=1 "
}

@test "--download undoes compression for transport, keeps a .gz file packed, and names a web page" {
  generate 'gzip.compress(b"[1]")' >packed
  for path in data data.gz; do serve /$path 200 "Content-Encoding: gzip" <packed; done
  run -0 web_fetch $SITE/data --download data.json
  assert_contains "$output" "sent a web page"
  assert_equal "$(cat data.json)" "[1]"
  web_fetch $SITE/data.gz --download data.gz
  cmp packed data.gz
  assert_equal "$(requests 'r[-1]["headers"]["Accept-Encoding"]')" identity
}

@test "a download that fails leaves the old file and no other" {
  serve /cut 200 "Content-Length: 5000" <<<half
  serve /huge 200 "Content-Length: 3000000000" <<<x
  generate '"x" * 999' | serve /slow 200 "Stub-Fault: drip-body"
  answer /inward 302 "Location: $STUB2/secret"
  echo old >file
  while read -r path seconds code words; do
    run -$code within 60 web_fetch $SITE/$path --download file --timeout $seconds
    assert_contains "$output" "$words"
    assert_equal "$(ls -A) $(cat file)" "file old"
  done <<'END'
cut 45 69 cut off
huge 45 70 over the limit of 2,048 MB
slow 1 69 timed out
inward 45 65 loopback
missing 45 69 --via archive
END
  assert_equal "$(sort -u "$STUB_DIR/connections")" "$PUBLIC 80"
  generate '"x" * 99_999' | serve /large
  full_disk() { (ulimit -f 8 && web_fetch $SITE/large --download file); }
  run -73 full_disk
  assert_equal "$(ls -A) $(cat file)" "file old"
}

@test "a download's limit holds for what it unpacks to" {
  generate 'gzip.compress(bytes(3 << 20))' | serve /bomb 200 "Content-Encoding: gzip"
  run -70 "$PYTHON" -c 'import sys
sys.path.insert(0, sys.argv.pop(1))
import fetchlib.base.limits, web_fetch
fetchlib.base.limits.MAX_DOWNLOAD = 2 << 20
web_fetch.main()' "$SKILL" $SITE/bomb --download file
  assert_contains "$output" "over the limit of 2 MB"
  assert_equal "$(ls -A)" ""
}

@test "a page that could not be written is 73, also beside one that was" {
  article Lamp | serve /short
  generate '"word " * 9000' | text /long
  full_disk() { (ulimit -f 8 && web_fetch $SITE/{short,long} --save saved); }
  run -73 full_disk
  assert_equal "$(ls -A saved)" lamp.md
}

@test "a download larger than any page is streamed in constant memory" {
  answer /large 200 "Stub-Fault: endless"
  run -0 "$PYTHON" -c 'import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10))' \
    "$SKILL/web_fetch.py" $SITE/large --download large --timeout 200
  assert_contains "${lines[0]}" "131,072,000 bytes"
  [ "${lines[1]}" -lt 50 ]
  rm large
}

@test "the next run removes the temporary file of one that was killed" {
  generate '"x" * 999' | serve /slow 200 "Stub-Fault: drip-body"
  article Lamp | serve /page
  "$PYTHON" "$SKILL/web_fetch.py" $SITE/slow --download saved/file 3>&- &
  for _ in $(seq 400); do [ -s "$STUB_DIR/requests" ] || sleep 0.05; done
  kill -KILL $!
  wait $! || true
  assert_contains "$(ls -A saved)" .tmp
  web_fetch $SITE/page --save saved
  assert_equal "$(ls -A saved)" lamp.md
}

@test "--out keeps a file's mode" {
  article Lamp | serve /page
  (umask 077 && touch page.md)
  umask 022
  web_fetch $SITE/page --out page.md
  assert_equal "$(find page.md -perm 600 -size +0)" page.md
}

@test "--save --fresh replaces the page in its file, with its reasons, unless the fetch fails" {
  article Lamp "It is red." | serve /page
  article Renamed "It is green." | serve /page
  answer /page 404
  web_fetch $SITE/page --save saved --query lamps --relevance colour
  run -0 web_fetch $SITE/page --save saved --fresh --max-sources 1
  assert_contains "$output" "[saved] $SITE/page -> saved/lamp.md"
  run -69 web_fetch $SITE/page --save saved --fresh
  assert_contains "$(cat saved/lamp.md)" "It is green." "> query: lamps" "> relevance: colour"
  assert_equal "$(ls -A saved)" $'lamp.md\nlamp.md.old'
}

@test "a folder's lock is waited for only until the deadline" {
  text /page <<<Lamp
  web_fetch $SITE/page
  mkdir saved
  run -73 "$PYTHON" -c 'import fcntl, os, subprocess, sys
fcntl.flock(os.open("saved", os.O_RDONLY), fcntl.LOCK_EX)
sys.exit(subprocess.run([sys.executable, *sys.argv[1:]], timeout=20).returncode)' "$SKILL/web_fetch.py" $SITE/page --save saved --timeout 2
  assert_contains "$output" "another run holds the lock on saved"
}
