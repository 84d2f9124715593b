#!/usr/bin/env bats
# Table and seeded property tests of pure functions, in tests/unit.

load helpers

# UNITS names some of the files, as a pattern, in place of all.
@test "the unit tests pass" {
  ls "$ROOT"/tests/unit/test_${UNITS:-*}.py >/dev/null # before Python 3.12, unittest passes where it finds no test
  PYTHONPATH=$PYTHONPATH:$SKILL "$PYTHON" -X utf8 -m unittest discover -s "$ROOT/tests/unit" -p "test_${UNITS:-*}.py"
}
