#!/usr/bin/env bash
# Needs ruff, mypy and shellcheck on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
ruff check .
ruff format --check .
mypy skills/web/*.py skills/web/fetchlib scripts
shellcheck setup.sh .ci/run scripts/*.sh scripts/searxng/start.sh tests/*.bash
