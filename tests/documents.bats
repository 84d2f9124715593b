#!/usr/bin/env bats
# Office files, EPUB and notebooks through the whole command. The unit tests have the detail.

load helpers

@test "a document is known by its content, and has sections as any page has" {
  serve /get 200 "Content-Type: application/octet-stream" <"$ROOT/tests/documents/python-pptx.pptx"
  run -0 fetch "$STUB/get" --section "Slide 2"
  assert_contains "$output" "title: Plan" "| Crane | 45 |" "$END_LINE"$'\n[← or ↑ stands in a cell'
  assert_lacks "$output" "Dredge"
}

@test "a damaged document is 70, with the cause" {
  head -c 5000 "$ROOT/tests/documents/pandoc.docx" | serve /a.docx
  run -70 fetch "$STUB/a.docx"
  assert_contains "$output" "the file is damaged" "--download"
}

@test "running out of memory is 70, with one line and no traceback" {
  [ "$(uname)" = Linux ] || skip "only Linux enforces ulimit -v"
  generate '"<d><tbl>" + "<tr><tc><p><r><t>abc</t></r></p></tc></tr>" * 200_000 + "</tbl></d>"' >document.xml
  mkdir word && mv document.xml word && "$PYTHON" -m zipfile -c large.docx word
  serve /large <large.docx
  starved() { (ulimit -v 70000 && within 60 web_fetch --allow-private "$STUB/large"); }
  run -70 starved
  assert_contains "$output" "memory limit"
  assert_equal "${#lines[@]}" 1
}
