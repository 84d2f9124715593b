#!/usr/bin/env bats
# Table and seeded property tests of pure functions: one test for each file of tests/unit.

load helpers

run_unit_file() {
  cd "$ROOT/tests/unit"
  PYTHONPATH=$PYTHONPATH:$SKILL run "$PYTHON" -X utf8 -m unittest "$1"
  echo "$output"
  assert_equal "$status" 0
  assert_lacks "$output" "Ran 0 tests" # before Python 3.12, unittest passes where it finds no test
}

# UNITS names some of the files, as a pattern, in place of all.
for file in "$ROOT"/tests/unit/test_${UNITS:-*}.py; do
  file=${file##*/}
  bats_test_function --description "unit/$file" -- run_unit_file "${file%.py}"
done
