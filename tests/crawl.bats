#!/usr/bin/env bats
# --crawl and --list-links.
# shellcheck disable=SC2154  # bats sets $stderr

load helpers

ANSWER="A failed job is retried nine times."

# menu NAME...: a page that links to these.
menu() {
  local name
  article Quill "Quill is a queue that many people use every day."
  printf '<nav>'
  for name in "$@"; do printf '<a href="%s">Read more</a>' "$name"; done
  printf '</nav>'
}

# A site whose answer is on its last page, which only an index can tell.
haystack() {
  { menu p{1..30}.html && echo "${1:-}"; } | serve /docs/
  article Filler | serve "/docs/*"
  article Last "$ANSWER" | serve /docs/z.html
}

ask() { fetch "$STUB/docs/" --crawl --find "how often is a failed job retried" "$@"; }
paths() { requests "*sorted(x['target'] for x in r)"; }

@test "the words of links lead two levels down, on a site without an index" {
  haystack '<a href="guide/">Jobs</a>'
  { article Jobs && echo '<p>For what happens when one fails, see <a href="../z.html">this</a>.'; } | serve /docs/guide/
  run -0 --separate-stderr ask --max-pages 8
  assert_contains "$output" "$BEGIN_LINE" "source: $STUB/docs/z.html" "$ANSWER"
  assert_lacks "$output" "title: Filler"
  assert_contains "${lines[-1]}" "[read 8 pages; at least 25 more were not read"
  assert_equal "$stderr" ""
}

@test "llms.txt leads to the page" {
  haystack
  echo "- [Last](/docs/z.html): failed jobs" | text /llms.txt
  run -0 ask --max-pages 2
  assert_contains "$output" "$ANSWER" "read 2 pages, chosen with the site's llms.txt"
}

@test "a packed sitemap that robots.txt names by way of an index leads to the page" {
  haystack
  answer /docs/failed-jobs 301 "Location: z.html"
  echo "Sitemap: $STUB/all.xml" | text /robots.txt
  echo "<sitemapindex><loc>$STUB2/far.xml</loc><loc>$STUB/one.xml.gz</loc></sitemapindex>" | serve /all.xml
  generate "gzip.compress(b'<urlset><loc>$STUB/docs/failed-jobs</loc></urlset>')" | serve /one.xml.gz
  run -0 ask --max-pages 2
  assert_contains "$output" "$ANSWER" "sitemap"
  assert_lacks "$(paths)" far.xml
}

@test "guessed sitemaps are followed down two levels of indexes, with two pages to read" {
  haystack
  answer /docs/failed-jobs 301 "Location: z.html"
  local name
  for name in {llms.txt,sitemap.xml,objects.inv,searchindex.js}; do answer "/docs/$name" 404; done
  echo "<sitemapindex><loc>$STUB/middle.xml</loc></sitemapindex>" | serve /sitemap.xml
  echo "<sitemapindex><loc>$STUB/leaf.xml</loc></sitemapindex>" | serve /middle.xml
  echo "<urlset><loc>$STUB/docs/failed-jobs</loc></urlset>" | serve /leaf.xml
  run -0 ask --max-pages 2
  assert_contains "$output" "$ANSWER" "chosen with the site's sitemap"
}

@test "when no page is left, further sitemaps are read, and those that are not are counted" {
  { menu && echo '<link href="/maps.xml" rel="sitemap">'; } | serve /docs/
  generate "'<sitemapindex>' + ''.join(f'<loc>$STUB/maps/{n}</loc>' for n in range(14))" | serve /maps.xml
  echo "<urlset><loc>$STUB/blog</loc></urlset>" | serve "/maps/*"
  echo "<urlset><loc>$STUB/docs/z.html</loc></urlset>" | serve /maps/13
  article Last "$ANSWER" | serve /docs/z.html
  run -0 ask --max-pages 3
  assert_contains "$output" "sitemaps or indexes not read in full"
  assert_lacks "$output" "no other page"
  assert_equal "$(requests "len(r) <= 13")" True
  run -0 ask --fresh
  assert_contains "$output" "$ANSWER" "no other page"
}

@test "a link is followed without its session id, and one with another secret is counted" {
  menu 'z.html;jsessionid=A1B2C3D4E5F6' 'z.html?PHPSESSID=a1b2c3' 'y.html?api_key=A1B2C3D4E5F6' | serve /docs/
  article Last "$ANSWER" | serve /docs/z.html
  run -0 ask
  assert_contains "$output" "$ANSWER" "read 2 pages" "or a loop: 1"
  assert_lacks "$output$(paths)" "no other page" A1B2 a1b2
}

@test "a redirect that the cache holds passes neither robots.txt nor the folder's edge" {
  printf 'User-agent: *\nDisallow: /docs/secret' | text /robots.txt
  menu out hidden | serve /docs/
  answer /docs/out 302 "Location: /blog"
  answer /docs/hidden 302 "Location: secret"
  for path in /blog /docs/secret; do article Last "$ANSWER" | serve $path; done
  run -0 fetch --via direct "$STUB"/docs/{out,hidden}
  run -0 ask
  assert_contains "$output" "read 1 page; robots.txt forbids 1 more"
  assert_lacks "$output" "$ANSWER"
  assert_equal "$(requests "sum(x['path'] in ('/docs/out', '/docs/hidden') for x in r)")" 2
}

@test "a MkDocs index above the folder is the only file asked for" {
  haystack '<script>var base_url = "..";</script>'
  echo "{\"docs\": [{\"location\": \"docs/z.html#a\", \"title\": \"Last\", \"text\": \"$ANSWER\"},
    {\"location\": \"blog/\", \"title\": \"Failed jobs retried\", \"text\": \"\"}]}" | serve /search/search_index.json
  run -0 ask --max-pages 2
  assert_contains "$output" "$ANSWER"
  assert_equal "$(paths)" "/docs/ /docs/z.html /robots.txt /search/search_index.json"
}

@test "a Sphinx index leads to the page, even from a first page that is an empty shell" {
  echo '<html data-content_root="./"><div id="root"></div><script src="a.js"></script>' | serve /docs/
  article Last "$ANSWER" | serve /docs/z.html
  echo 'Search.setIndex({"docnames": ["a", "z"], "terms": {"job": [0, 1], "retri": 1}})' | serve /docs/searchindex.js
  run -0 ask --max-pages 2
  assert_contains "$output" "$ANSWER" "1 gave no text"
}

@test "25 pages and ten more requests are the most, four at a time, in a trap with redirects" {
  menu failed-job/{a..e} moved{1..9} '?page='{1..40} | serve /docs/
  article Slow | serve "/docs/failed-job/*" 200 "Stub-Delay: 0.4"
  answer "/docs/*" 302 "Location: /docs/?moved"
  run -0 ask
  assert_equal "$(requests "len(r) <= 35, max(x['in_flight'] for x in r)")" "True 4"
  assert_contains "${lines[-1]}" "[read " "more were not read"
}

@test "a site that adds a slash to every URL soon gets them with it" {
  menu p{1..12} | serve /docs/
  for n in {1..12}; do
    answer "/docs/p$n" 301 "Location: p$n/"
    article "Page $n" | serve "/docs/p$n/"
  done
  # With requests to spare: where they run out, timing decides which page gets the last one.
  run -0 ask --max-pages 20
  assert_equal "$(requests "sum(x['path'][-1].isdigit() for x in r)")" 6
  assert_equal "$(requests "sum(x['path'][-2].isdigit() and x['path'][-1] == '/' for x in r)")" 12
}

@test "neither a link nor a redirect leaves the folder or passes robots.txt" {
  printf 'User-agent: *\nDisallow: /\n\nUser-agent: web-skill\nDisallow: /*secret\nAllow: /docs/secret/open$\n' | text /robots.txt
  menu secret/{open,shut} out far hidden ../blog %2e%2e/blog "$STUB2/docs/other" logo.png logout | serve /docs/
  article Open "$ANSWER" | serve /docs/secret/open
  answer /docs/out 302 "Location: /blog"
  answer /docs/far 302 "Location: $STUB2/docs/other"
  answer /docs/hidden 302 "Location: secret/shut"
  run -0 ask
  assert_contains "$output" "$ANSWER" "read 2 pages; robots.txt forbids 2 more; 2 redirected out of the folder" "loop: 1]"
  assert_lacks "$(paths)" shut blog other logo
}

@test "a shell cannot be crawled, and the message says how to read it" {
  serve /app/ <<<'<div id="root"></div><script src="app.js"></script>'
  run -70 fetch "$STUB/app/" --crawl --find pump
  assert_contains "$output" "JavaScript shell" "read the page without it"
}

@test "a robots.txt that forbids the first page, or is down, is 69" {
  haystack
  printf 'User-agent: *\nDisallow: /docs' | text /robots.txt
  answer /robots.txt 503 "Retry-After: 0"
  run -69 ask
  assert_contains "$output" "robots.txt forbids" "Without --crawl"
  run -69 ask --fresh
  assert_contains "$output" "robots.txt gave HTTP 503"
  assert_lacks "$(paths)" /docs
}

@test "a 429 ends the crawl, is not retried, and what was read is shown" {
  { article Quill "$ANSWER" && menu p{1..30}/x; } | serve /docs/
  for n in {1..8}; do answer "/docs/p$n/x" 429 "Retry-After: 0"; done
  run -0 ask
  assert_contains "$output" "$ANSWER" "read 1 page; stopped because the site answered HTTP 429"
  assert_equal "$(requests "1 <= sum(x['path'].endswith('/x') for x in r) <= 4")" True
}

@test "at the deadline it returns what it has, and a hung page holds up no other" {
  menu hung p{1..8} z.html | serve /docs/
  article Filler | serve "/docs/*"
  article Last "$ANSWER" | serve /docs/z.html
  answer /docs/hung 200 "Stub-Delay: 60"
  local seconds
  for seconds in 1.5 6 20; do # only a loaded machine needs the longer ones
    run within 60 web_fetch --allow-private "$STUB/docs/" --crawl --find retried --timeout $seconds
    [[ $output != *"read 10 pages"* ]] || break
  done
  assert_equal "$status" 0
  assert_contains "$output" "$ANSWER" "read 10 pages; stopped at the deadline"
}

@test "a second question costs no request, never goes to Firecrawl, and the guard still holds" {
  export FIRECRAWL_API_URL=$STUB2
  menu z.html | serve /docs/
  article Last "$ANSWER" | serve /docs/z.html
  run -0 ask
  assert_contains "$output" "--via direct --offset N"
  local before && before=$(paths)
  run -0 --separate-stderr ask --json
  assert_equal "$(json "[(x['url'], x['via'], x['untrusted'], '$ANSWER' in x['content']) for x in j]")" \
    "[('$STUB/docs/z.html', 'direct', True, True)]"
  assert_contains "$stderr" "read 2 pages"
  run -65 web_fetch "$STUB/docs/" --crawl --find retried
  assert_equal "$(paths)" "$before"
  assert_lacks "$before" scrape
}

@test "a site that has moved is crawled at its new place, without the old one's header" {
  answer /old 301 "Location: $STUB2/docs/"
  menu z.html | serve /docs/
  article Last "$ANSWER" | serve /docs/z.html
  run -0 fetch "$STUB/old" --crawl --find retried --header "X-Token: sesame-123456"
  assert_contains "$output" "source: $STUB2/docs/z.html"
  assert_equal "$(requests "*{x['headers']['Host'] for x in r if 'X-Token' in x['headers']}")" "127.0.0.1:$PORT"
  assert_equal "$(requests "sum(x['path'] == '/robots.txt' for x in r)")" 2
}

@test "no match is a result, which names what is missing" {
  menu | serve /docs/
  run -0 fetch "$STUB/docs/" --crawl --find ZEBRA_LIMIT
  assert_contains "$output" ZEBRA_LIMIT "read 1 page; no other page"
  assert_lacks "$output" "$BEGIN_LINE"
}

@test "--save keeps each page once, alone or beside --find" {
  menu z.html copy.html index.html gone | serve /docs/
  article Last "$ANSWER" | serve /docs/z.html
  article Last "$ANSWER" | serve /docs/copy.html
  run -0 fetch "$STUB/docs/" --crawl --save saved
  assert_contains "$output" "[saved holds 2 of the pages that were read" "read 3 pages; 1 gave no text (HTTP 404"
  assert_equal "$(echo saved/*)" "saved/last.md saved/quill.md"
  run -0 --separate-stderr ask --save more --json
  assert_equal "$(json "j[0]['path']")" more/last.md
  assert_contains "$(cat more/last.md)" "> query: how often" "$ANSWER"
  run -73 ask --save saved/last.md
}

@test "progress is shown on a terminal" {
  menu | serve /docs/
  run -0 "$PYTHON" -c 'import pty, sys; pty.spawn(sys.argv[1:])' \
    "$PYTHON" "$SKILL/web_fetch.py" --allow-private "$STUB/docs/" --crawl --find queue </dev/null
  assert_contains "$output" "of at most 25 pages"
}

@test "--list-links lists menus too, even where they are all there is, and --find narrows them" {
  echo '<nav><a href="a">Install</a> <a href="/b">Retries</a></nav>' | serve /docs/
  run -0 fetch "$STUB/docs/" --list-links --no-links
  assert_contains "$output" "- [Install]($STUB/docs/a)" "- [Retries]($STUB/b)" "[the page has 2 links]"
  echo "See [Install](a) and [Retries](/b)." | text /docs/page.md
  run -0 fetch "$STUB/docs/page.md" --list-links --find retry --json
  assert_equal "$(json "j[0]['content']")" "- [Retries]($STUB/b)"
}
