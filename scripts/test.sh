#!/usr/bin/env bash
# Run the test files side by side. Arguments name files in place of tests/*.bats.
# PYTHON names the interpreter under test, and JOBS how many files run at once.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/.tools
# npm makes no link to bats in node_modules/.bin, so its own folder is named.
PATH=$tools/bats/node_modules/bats/bin:$tools/bats/usr/bin:$tools/node_modules/.bin:$tools/compose/bin:$PATH:$tools/venv/bin

has_bats() {
  [[ $(bats --version 2>/dev/null) =~ \ 1\.(1[1-9]|[2-9][0-9]) ]]
}

# Needs no root. The folder is bats' alone, because npm removes every other package from it.
get_bats() {
  mkdir -p "$tools/bats"
  if command -v npm >/dev/null && npm install --silent --no-save --prefix "$tools/bats" bats@1 && has_bats; then return; fi
  command -v apt-get >/dev/null || return 0
  (cd "$tools/bats" && { apt-get download bats || { apt-get update -qq && apt-get download bats; }; } && dpkg -x bats_*.deb .) || true
}

has_bats || get_bats >&2
has_bats || { echo "test.sh: could not get bats-core 1.11+ from npm or Debian. Install it and run this again." >&2 && exit 69; }

# The tests start Python thousands of times. A bare environment has no shim and no site packages to load,
# which also proves that the skill needs none.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3}" -m venv --without-pip "$scratch/python"
export TEST_PYTHON=$scratch/python/bin/python3
unset PYTHONDONTWRITEBYTECODE
"$TEST_PYTHON" -m compileall -q skills/web/fetchlib

if [ $# = 0 ]; then
  # The slowest start first, so that none is left to run alone at the end.
  for file in tests/*.bats; do
    case $file in
      */browser*.bats | */cases.bats | */unit.bats | */setup.bats) set -- "$file" "$@" ;;
      *) set -- "$@" "$file" ;;
    esac
  done
fi
# Tests spend much of their time waiting, so one file more than there are cores keeps them all busy.
jobs=${JOBS:-$(($(getconf _NPROCESSORS_ONLN) + 1))}
# shellcheck disable=SC2016  # the inner shell expands these
printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" sh -c '
  report=$(bats --tap "$0" 2>&1) || report="$report
broken $0"
  printf "# %s\n%s\n" "$0" "$report"' | awk '
  /^broken / { broken++; next }
  { print; fflush() }
  /^ok .* # skip/ { skipped++; next }
  /^ok / { passed++ }
  /^not ok / { failed++ }
  END {
    if (skipped && ENVIRON["NO_SKIPS"]) failed += skipped
    else if (skipped) printf "%d skipped, for the reasons above\n", skipped
    printf "%d passed, %d failed\n", passed, failed
    exit failed || broken || !passed
  }'
