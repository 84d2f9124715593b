#!/usr/bin/env bats
# --crawl beyond one question: several URLs, --expect, --grep, --section, frames, and links that act. Also --saved --grep.
# shellcheck disable=SC2154  # bats sets $stderr

load helpers

links() {
  local name
  printf '<nav>'
  for name in "$@"; do printf '<a href="%s">Read more</a>' "$name"; done
  printf '</nav><footer><p>Heartbeat Ltd</p></footer>'
}

manual() {
  { article Quill "Quill is a queue that many people use every day." && links workers.html jobs.html; } | serve /docs/
  { article Workers "A worker sends a heartbeat.</p><h2>Limits</h2><p>A worker may use 512 MB." && links; } | serve /docs/workers.html
  { article Jobs "Set the heartbeat to nine.</p><p>No heartbeat, no job.</p><h2>Limits</h2><p>A job may run for an hour." && links; } |
    serve /docs/jobs.html
}

paths() { requests "*sorted(x['target'] for x in r)"; }

@test "--grep counts lines and pages, and a menu's line only once" {
  manual
  run -0 fetch "$STUB/docs/" --crawl --grep heartbeat
  assert_contains "$output" "sends a heartbeat" "No heartbeat, no job" '"heartbeat" is on 4 lines, in 3 of 3 pages' "read 3 pages"
  assert_equal "$(grep -c "Heartbeat Ltd" <<<"$output")" 1
  run -0 fetch "$STUB/docs/" --crawl --grep walrus --max-pages 2
  assert_contains "$output" 'no line holds "walrus" in 2 pages' "1 more were not read"
}

@test "--grep shares one budget, and names the pages that it has no room for" {
  { article Quill && links p{1..12}.html; } | serve /docs/
  for n in {1..12}; do article "Page $n" "$(printf "Lamp $n burns oil number %s.</p><p>" {1..40})" | serve "/docs/p$n.html"; done
  run -0 --separate-stderr fetch "$STUB/docs/" --crawl --grep oil --max-chars 2000 --json
  assert_equal "$(json "sum(x['matches'] for x in j), 1200 < sum(len(x['content']) for x in j) <= 2000")" "480 True"
  run -0 fetch "$STUB/docs/" --crawl --grep oil --max-chars 2000
  assert_contains "$output" "[not shown] $STUB/docs/p12.html -> it has 40 lines" "is on 480 lines, in 12 of 13 pages"
}

@test "--section prints the section of every page that has it, and --grep narrows it" {
  manual
  run -0 fetch "$STUB/docs/" --crawl --section Limits
  assert_contains "$output" "512 MB" "for an hour" 'the section "Limits" is in 2 of 3 pages'
  assert_lacks "$output" heartbeat "title: Quill"
  run -0 fetch "$STUB/docs/" --crawl --section Limits --grep worker
  assert_contains "$output" "512 MB" "on 1 line, in 1 of those 2"
  run -0 fetch "$STUB/docs/" --crawl --section Walrus
  assert_contains "$output" "is in 0 of 3 pages"
}

@test "--section with a range reads and prints the page of each release in it, the oldest first" {
  { article Releases && links 1.{9..1}.html; } | serve /docs/
  for n in {1..9}; do article "Quill 1.$n notes" "Mends fault number $n of the queue." | serve "/docs/1.$n.html"; done
  run -0 fetch "$STUB/docs/" --crawl --section 1.2..1.4 --max-pages 4
  assert_equal "$(grep -o "number [0-9]" <<<"$output" | xargs)" "number 3 number 4"
  assert_contains "$output" "is in 2 of 4 pages"
}

@test "--saved takes --grep, with the lines' numbers in their files" {
  manual
  run -0 fetch "$STUB/docs/" --crawl --save kept
  assert_lacks "$output" "[saved]"
  run -0 web_fetch --saved kept --grep "512 MB" --grep "saved by nobody"
  assert_contains "$output" "file: kept/workers.md" "on 1 line, in 1 of 3 files"
  [[ $(grep "may use 512" <<<"$output") =~ ^[^0-9]*$(grep -n "512 MB" kept/workers.md | cut -d: -f1)[^0-9] ]]
  run -0 web_fetch --saved kept --grep "untrusted web"
  assert_contains "$output" "no line holds"
}

@test "several sites are ranked together, and one that fails is named" {
  manual
  article Other "In Plume a worker may use 64 MB." | serve /plume/
  run -0 fetch "$STUB/docs/" "$STUB2/plume/" "$STUB3/gone/" --crawl --find "how many MB may a worker use"
  assert_contains "$output" "512 MB" "64 MB" "[failed] $STUB3/gone/" "[$STUB/docs/: read 3 pages" "[$STUB2/plume/: read 1 page"
  run -69 fetch "$STUB3/gone/" "$STUB3/lost/" --crawl --find worker
}

@test "URLs of one folder share a crawl, and each is read" {
  manual
  article Unlinked "A worker rests on Sundays." | serve /docs/unlinked.html
  run -0 fetch "$STUB/docs/" "$STUB/docs/unlinked.html" --crawl --find "when does a worker rest" --max-pages 2
  assert_contains "$output" "on Sundays" "[read 2 pages"
}

@test "--expect leads a Korean question to an English page" {
  { article Quill && links p{1..30}.html && echo '<a href="z.html">Retries</a>'; } | serve /docs/
  article Filler | serve "/docs/*"
  article Last "A failed job is retried nine times." | serve /docs/z.html
  run -0 fetch "$STUB/docs/" --crawl --find "작업 재시도 횟수" --expect "job retried times" --max-pages 2
  assert_contains "$output" "nine times"
}

@test "links that redirect out of the folder are counted, so no note says that there is no other page" {
  { article Quill && links a b; } | serve /docs/
  answer "/docs/*" 302 "Location: /v2/a"
  run -0 fetch "$STUB/docs/" --crawl --find lamp
  assert_contains "$output" "2 redirected out of the folder"
  assert_lacks "$output" "no other page"
}

@test "no link that acts is asked for, and with a cookie none that might" {
  { article Quill && links item/5/delete 'delete?id=5' unsubscribe logout.jsp sql/delete.html item/5 bounce; } | serve /docs/
  article DELETE "DELETE removes rows." | serve /docs/sql/delete.html
  article Item | serve /docs/item/5
  answer /docs/bounce 302 "Location: logout.jsp"
  run -0 fetch "$STUB/docs/" --crawl --find "remove rows" --header "Cookie: session=sesame-123456"
  assert_contains "$output" "read 2 pages" "or a loop: 6"
  assert_lacks "$(paths)" delete unsubscribe logout
  run -0 fetch "$STUB/docs/" --crawl --find "remove rows"
  assert_contains "$output" "DELETE removes rows" "or a loop: 5"
  assert_lacks "$(paths)" 5/delete "delete?" unsubscribe logout
}

@test "a page about logging out is read where the site's index lists it" {
  { article Quill && links cli/logout/; } | serve /docs/
  article "quill logout" "It forgets the token." | serve /docs/cli/logout/
  echo "<urlset><loc>$STUB/docs/cli/logout/</loc></urlset>" | serve /docs/sitemap.xml
  run -0 fetch "$STUB/docs/" --crawl --find "forget the token" --header "Cookie: session=sesame-123456"
  assert_lacks "$(paths)" logout
  run -0 fetch "$STUB/docs/" --crawl --find "forget the token"
  assert_contains "$output" "It forgets the token"
}

@test "--save --fresh keeps a file that the user added to, and says so" {
  article Lamp | serve /lamp
  run -0 fetch "$STUB/lamp" --save kept
  run -0 fetch "$STUB/lamp" --save kept --fresh
  assert_equal "$(ls kept)" lamp.md
  for copy in lamp.md.old lamp.md.old-2; do
    echo "My note for $copy." >>kept/lamp.md
    run -0 fetch "$STUB/lamp" --save kept --fresh
    assert_contains "$output" "is kept as kept/$copy"
    assert_contains "$(cat "kept/$copy")" "My note for $copy."
  done
  assert_lacks "$(cat kept/lamp.md)" "My note"
}
