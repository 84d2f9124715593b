#!/usr/bin/env bats
# Each folder of tests/cases is one HTTP response, with the exit code and the strings that must and must not come out.

load helpers

# CASES names some of them, in place of all.
@test "every case gives its exit code and its strings" {
  needs pdftotext
  local names=${CASES:-$(ls "$ROOT/tests/cases")}
  "$PYTHON" -I -X utf8 "$ROOT/tests/run_cases.py" "$STUB" $names
}
