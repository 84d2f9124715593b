#!/usr/bin/env bats
# PDFs through the real pdftotext. The rules of layout are in unit/test_pdf.py.

load helpers

make_pdf() { "$PYTHON" -I "$ROOT/tests/make_pdf.py" "$@"; }

manual() {
  printf '%s\f' $'=Installing\n\nBolt the pump to the floor before you fill it.\n# include <omp.h>\n[page 9]' '' \
    $'=Winter\n\nOrder between 10-\n20 units, and pass --max-\nretries to the tool that drains the impeller.'
  printf '\fThe last page names the maker.'
}

table() {
  printf '%s\n' "Model      Litres     Watts" "Tern       40         60" "Skua                  150" "Gannet     210"
}

@test "pages are marked, and passages, the outline and #page=N go by them" {
  needs pdftotext
  { echo "a line of junk" && manual | make_pdf; } | serve /manual 200 "Content-Type: application/pdf"
  run -0 fetch "$STUB/manual"
  assert_contains "$output" $'[page 3]\n\n# Winter' "10-20" "--max-retries" "no text on pages 2, 4 of 5"
  run -0 fetch --outline "$STUB/manual"
  assert_contains "$output" "# Installing (page 1" "# Winter (page 3"
  assert_lacks "$output" omp.h
  run -0 fetch --find "drains impeller" --max-chars 200 "$STUB/manual"
  assert_contains "$output" "page 3" "drains the impeller"
  run -0 fetch "$STUB/manual#page=5"
  assert_contains "$output" "names the maker"
  assert_lacks "$output" Bolt impeller
}

@test "a table keeps its rows and empty cells, also on a page that is turned" {
  needs pdftotext
  local turn
  for turn in upright rotated sideways inverted; do
    table | make_pdf "$turn" | serve "/$turn"
    run -0 fetch "$STUB/$turn"
    assert_contains "$output" "$(table)"
  done
}

fees() { printf '%s\n' "Berth for one night   ~30 euros   45 euros" "Payable at the office   _on arrival"; }

only_pdftotext() {
  local program
  for program in pdftocairo pdfinfo pdftohtml; do
    printf '#!/bin/sh\necho %s >>"%s/ran"\nexit 1\n' "$program" "$PWD" >"../bin/$program"
    chmod +x "../bin/$program"
  done
}

@test "struck text is marked and underlined text is not, with no program but pdftotext" {
  needs pdftotext
  only_pdftotext
  local turn
  for turn in upright rotated sideways inverted; do
    fees | make_pdf "$turn" | serve "/$turn"
    run -0 fetch "$STUB/$turn"
    assert_contains "$output" "~~30 euros~~  45 euros" "  on arrival"
    assert_lacks "$output" "not marked"
  done
  [ ! -e ran ]
}

@test "a file that only poppler can open needs pdftocairo for its strikes, and says so without it" {
  needs pdftotext
  needs pdftocairo
  fees | make_pdf | sed 's/^0000000009 /0000000001 /' | serve /misindexed
  run -0 fetch "$STUB/misindexed"
  assert_contains "$output" "~~30 euros~~"
  only_pdftotext
  run -0 fetch --fresh "$STUB/misindexed"
  assert_contains "$output" " 30 euros" "text that is struck out is not marked"
}

@test "a PDF that is locked, cut off or without text is 70 with the cause" {
  needs pdftotext
  manual | make_pdf locked | serve /locked
  manual | make_pdf | head -c 200 | serve /cut
  printf '\f' | make_pdf | serve /scan
  run -70 fetch "$STUB/locked"
  assert_contains "$output" encrypted password
  run -70 fetch "$STUB/cut"
  assert_contains "$output" "damaged or cut off"
  run -70 fetch "$STUB/scan"
  assert_contains "$output" "probably a scan"
}

@test "what is left of a damaged PDF comes with a note" {
  needs pdftotext
  manual | make_pdf | sed '/startxref/,$d' | serve /unfinished
  run -0 fetch "$STUB/unfinished"
  assert_contains "$output" "Bolt the pump" "damaged or cut off, so text may be missing"
}

@test "text that pdftotext drops for want of font data is told" {
  needs pdftotext
  printf '#!/bin/sh\necho "Syntax Error: Missing language pack for '\''Adobe-Japan1'\'' mapping" >&2\nexec "%s" "$@"\n' \
    "$(command -v pdftotext)" >../bin/pdftotext
  chmod +x ../bin/pdftotext
  table | make_pdf | serve /japanese
  run -0 fetch "$STUB/japanese"
  assert_contains "$output" Gannet "apt install poppler-data"
}

@test "a PDF too long for the deadline gives its first pages, with a note, and is not cached" {
  cat >../bin/pdftotext <<'END'
#!/bin/sh
while echo '<page >
<word xMin="0.0" yMin="0.0" xMax="9.0" yMax="9.0">Onward</word>
</page>'; do sleep 0.1; done
END
  chmod +x ../bin/pdftotext
  table | make_pdf | serve /endless
  run -0 fetch --timeout 8 "$STUB/endless"
  assert_contains "$output" $'[page 1]\n\nOnward' "time ran out after page" "raise --timeout"
  assert_equal "$(grep -rl Onward "$HOME" || true)" ""
}
