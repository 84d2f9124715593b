#!/usr/bin/env bash
# Run the tests. Arguments go to bats in place of tests/; PYTHON names the interpreter under test.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/.tools
# npm makes no link to bats in node_modules/.bin, so its own folder is named.
PATH=$tools/bats/node_modules/bats/bin:$tools/bats/usr/bin:$tools/node_modules/.bin:$tools/compose/bin:$PATH:$tools/venv/bin

has_bats() {
  [[ $(bats --version 2>/dev/null) =~ \ 1\.([7-9]|[1-9][0-9]) ]]
}

# Needs no root. The folder is bats' alone, because npm removes every other package from it.
get_bats() {
  mkdir -p "$tools/bats"
  if command -v npm >/dev/null && npm install --silent --no-save --prefix "$tools/bats" bats@1 && has_bats; then return; fi
  command -v apt-get >/dev/null || return 0
  (cd "$tools/bats" && { apt-get download bats || { apt-get update -qq && apt-get download bats; }; } && dpkg -x bats_*.deb .) || true
}

has_bats || get_bats >&2
has_bats || { echo "test.sh: could not get bats-core 1.7+ from npm or Debian. Install it and run this again." >&2 && exit 69; }

[ $# -gt 0 ] || set -- tests
bats --tap "$@" | awk '
  { print; fflush() }
  /^ok .* # skip/ { skipped++; next }
  /^ok / { passed++ }
  /^not ok / { failed++ }
  END {
    if (skipped && ENVIRON["NO_SKIPS"]) failed += skipped
    else if (skipped) printf "%d skipped, for the reasons above\n", skipped
    printf "%d passed, %d failed\n", passed, failed
    exit failed || !passed
  }'
