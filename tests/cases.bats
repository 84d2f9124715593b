#!/usr/bin/env bats
# Each folder of tests/cases is one HTTP response, with the exit code and the strings that must and must not come out.

load helpers

run_case() {
  [[ $1 != pdf-* ]] || needs pdftotext
  "$PYTHON" -I -X utf8 "$ROOT/tests/run_cases.py" "$STUB" "$1"
}

# CASES names some of them, in place of all.
for name in ${CASES:-$(ls "$ROOT/tests/cases")}; do
  bats_test_function --description "case $name" -- run_case "$name"
done
