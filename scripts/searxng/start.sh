#!/bin/sh
# Runs inside the container: make a secret on the first start, keep it in a volume, and hand over to the image.
set -eu
file=${SECRET_FILE:-/secret/key}
[ -s "$file" ] || (umask 077 && od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >"$file")
SEARXNG_SECRET=$(cat "$file")
export SEARXNG_SECRET
exec "${IMAGE_ENTRYPOINT:-/usr/local/searxng/entrypoint.sh}" "$@"
