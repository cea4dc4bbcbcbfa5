# shellcheck shell=bash
# Sourced by the other scripts: goes to the project's root and puts the tools that build/setup installs on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export REA_TOOLS="$PWD/dist/tools"
export PATH="$REA_TOOLS/bun/bin:$PWD/node_modules/.bin:$PATH"
export BUN_INSTALL_CACHE_DIR="$REA_TOOLS/cache/bun"
export BUN_RUNTIME_TRANSPILER_CACHE_PATH=0
export PYTHONDONTWRITEBYTECODE=1

# Many tests need user namespaces, which stock Ubuntu denies. Stops with the remedy, rather than with each of them failing.
require_private_desktop() {
  local report
  report=$("dist/rea-linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')" doctor build --format text) && return
  echo "$report" >&2
  exit 2
}
