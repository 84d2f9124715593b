#!/usr/bin/env bats
# Office files, EPUB and notebooks through the whole command. unit/test_documents.py has the detail.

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
