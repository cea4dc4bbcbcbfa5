#!/bin/sh
# The `rea` of a package installation: runs the source with the Bun that was installed beside it.
here=$(dirname "$(readlink -f "$0")")
package=@oven/bun-linux-$(uname -m | sed s/x86_64/x64/)
folder=$here
while [ -n "$folder" ] && [ ! -x "$folder/node_modules/$package/bin/bun" ]; do folder=${folder%/*}; done
bun=$folder/node_modules/$package/bin/bun
if [ ! -x "$bun" ] && ! bun=$(command -v bun); then
  echo "error (bun_missing): rea's dependency $package is not installed, and no bun is on PATH." >&2
  echo "Install rea again, without --omit=optional." >&2
  exit 2
fi
# Without these flags, a .env or bunfig.toml in the caller's folder would reach rea and what it launches.
exec "$bun" --no-env-file --config=/dev/null --no-install "$here/main.ts" "$@"
