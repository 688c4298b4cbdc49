# shellcheck shell=bash
# Sourced by every end-to-end test. Leaves the test in an empty scratch folder, with proftally on
# PATH. Run one by hand with: bash tests/e2e/AREA/NAME.sh (KEEP=1 keeps the folder).
set -euo pipefail

TESTS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ROOT=${TESTS%/*}
HERE=$(cd "$(dirname "$0")" && pwd)
BUILD=${PROFTALLY_BUILD:-$ROOT/build}
TOOLCHAINS=${PROFTALLY_TOOLCHAINS:-$HOME/.cache/proftally/toolchains}
CLANG_VERSIONS="13 14 15 16 17 18 19 20 21 22 23"
export TESTS ROOT HERE BUILD TOOLCHAINS CLANG_VERSIONS
export PATH=$BUILD/bin:$PATH:$TOOLCHAINS/rust/bin LC_ALL=C
export PROFTALLY_CACHE=$BUILD/cache # for the runtimes that are built on first use
unset LLVM_PROFILE_FILE DEBUGINFOD_URLS

SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/proftally-test.XXXXXX")
clean_up() {
  local job
  for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
  if [[ ${KEEP:-} ]]; then echo "kept $SCRATCH"; else rm -rf "$SCRATCH"; fi
}
trap clean_up EXIT
trap 'echo "FAIL: ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
mkdir "$SCRATCH/tools" "$SCRATCH/work"
PATH=$SCRATCH/tools:$PATH
cd "$SCRATCH/work"

fail() {
  echo "FAIL: ${0##*/}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# missing WHAT: skips the test, or fails it in CI.
missing() {
  [[ ${CI:-} != true ]] || fail "$1 is missing"
  echo "SKIP: $1 is missing"
  exit 77
}

# need TOOL...: makes each tool callable. LLVM's go by Debian's names, such as clang-20,
# clang++-20 or llvm-profdata-17, whether they come from Debian or from conda-forge.
need() {
  local tool path
  for tool; do
    command -v "$tool" >/dev/null && continue
    for path in "$TOOLCHAINS/${tool##*-}/bin/${tool%-*}" "$TOOLCHAINS/$tool/bin/$tool" ""; do
      [[ -x $path ]] && break
    done
    [[ $path ]] || missing "$tool"
    printf '#!/bin/bash\nexec %q "$@"\n' "$path" >"$SCRATCH/tools/$tool"
    chmod +x "$SCRATCH/tools/$tool"
  done
}

# on_windows: whether proftally is proftally.exe under wine, as platforms/windows_tools_full.sh has it.
on_windows() { [[ ${PROFTALLY_UNDER_WINE:-} ]]; }

# assert_equal ACTUAL EXPECTED [WHAT]
assert_equal() {
  [[ $1 == "$2" ]] || fail "${3:-value}: expected '$2', got '$1'"
}

# assert_same FILE FILE
assert_same() {
  cmp -s "$1" "$2" && return
  diff -u "$1" "$2" | cut -c1-200 | head -n 40 >&2 || true
  fail "$1 and $2 differ"
}

# assert_contains FILE TEXT
assert_contains() {
  grep -qF -- "$2" "$1" && return
  head -n 40 "$1" >&2
  fail "$1 lacks '$2'"
}

# assert_lacks FILE TEXT
assert_lacks() {
  [[ -e $1 ]] || fail "$1 does not exist"
  if grep -F -- "$2" "$1" >&2; then fail "$1 contains '$2'"; fi
}

# assert_status STATUS COMMAND...: also leaves the command's output in ./stdout and ./stderr.
assert_status() {
  local expected=$1 status=0
  shift
  "$@" >stdout 2>stderr || status=$?
  if [[ $status != "$expected" ]] || grep -qE 'Sanitizer|runtime error:' stderr; then
    cat stderr >&2
    fail "'$*' exited with $status; expected $expected"
  fi
}

# assert_fails TEXT COMMAND...: the command exits with 1 and says TEXT on standard error.
assert_fails() {
  assert_status 1 "${@:2}"
  assert_contains stderr "$1"
}

# counts FUNCTION PROFILE...: the function's merged counters, on one line.
counts() {
  proftally merge --text -o - "${@:2}" | awk -v name="$1" '
    $0 == name { found = 1 }
    found && /^# Counter Values/ { listing = 1; next }
    listing && !/^[0-9]/ { found = listing = 0 }
    listing { printf "%s%s", separator, $0; separator = " " }
    END { print "" }'
}

# entry_count FUNCTION PROFILE...: the function's first counter.
entry_count() {
  counts "$@" | cut -d' ' -f1
}
