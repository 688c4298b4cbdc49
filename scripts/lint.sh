#!/bin/bash
# Checks format and lint. Usage: scripts/lint.sh [--fix] [FILE...]   The default is every file.
# clang-tidy reads build/compile_commands.json, so configure with -DPROFTALLY_TESTS=ON first.
set -euo pipefail
cd "$(dirname "$0")/.."

format=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
  format=(-i)
  shift
fi
mapfile -t files < <(git ls-files --cached --others --exclude-standard -- "$@" |
  grep -v '^tests/fuzz/inputs/')

# matching REGEX: the files whose names match.
matching() { printf '%s\n' "${files[@]}" | grep -E "$1" || true; }

# built: of the files named on standard input, those that the build compiles.
built() {
  while read -r file; do
    if grep -qF "/$file\"" build/compile_commands.json; then echo "$file"; fi
  done
}

status=0
matching '\.(c|h|cpp|hip)$' | xargs -r clang-format-22 "${format[@]}" || status=1
matching '\.sh$|^\.ci/run$' | xargs -r shellcheck || status=1
matching '\.py$' | xargs -r flake8 || status=1
matching '\.py$' | { grep -v '^tests/' || true; } |
  xargs -r mypy --strict --no-error-summary --cache-dir=build/mypy || status=1
matching '\.c$' | built | xargs -r -P"$(nproc)" -n1 clang-tidy-22 --quiet -p build || status=1
exit "$status"
