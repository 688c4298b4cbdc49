# shellcheck shell=bash
# Shared by the runtime's tests. Every count is checked with LLVM's reader and with proftally's.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../lib.sh"
set -o errtrace # so that a command that fails inside a function is named
need clang-22 llvm-profdata-22

SUPPORT=$HERE/support
read -ra COMPILE <<<"$(proftally flags --compile)"
read -ra LINK <<<"$(proftally flags --link)"
COVERAGE=(-fprofile-instr-generate -fcoverage-mapping)
PGO=(-O1 -fprofile-generate)
export SUPPORT COMPILE LINK COVERAGE PGO

need_root() { [[ $EUID == 0 ]] || missing "root"; }

# shellcheck source=tests/e2e/runtime/support/target.sh
source "$SUPPORT/target.sh"

# build OUTPUT ARGUMENT...: links with the runtime, using $CC or clang 22.
build() {
  "${CC:-clang-22}" -I"$ROOT/include" -o "$@" "${LINK[@]}"
}

# build_script OUTPUT OPTION...: the program that support/script.c describes.
build_script() {
  build "$@" "$SUPPORT/script.c"
}

# run PATTERN COMMAND...: the command must succeed and print nothing on standard error.
run() {
  assert_status 0 env LLVM_PROFILE_FILE="$1" "${@:2}"
  assert_equal "$(cat stderr)" "" "messages"
}

# run_killed PATTERN COMMAND...
run_killed() {
  assert_status 137 env LLVM_PROFILE_FILE="$1" "${@:2}" 2>/dev/null
  assert_lacks stderr proftally
}

# as_text PROFILE...: leaves ./llvm.txt, from $PROFDATA or llvm-profdata 22, and ./ours.txt.
as_text() {
  "${PROFDATA:-llvm-profdata-22}" merge --text -o llvm.txt "$@" 2>merge.err ||
    fail "$(cat merge.err)"
  proftally merge --text -o ours.txt "$@" 2>>merge.err || fail "$(cat merge.err)"
  assert_equal "$(cat merge.err)" "" "messages from merging"
}

# first_counter FUNCTION TEXT_PROFILE
first_counter() {
  awk -v name="$1" '$0 == name { found = 1 } found && listing { print; exit }
    found && /^# Counter Values/ { listing = 1 }' "$2"
}

# assert_calls FUNCTION COUNT PROFILE...
assert_calls() {
  as_text "${@:3}"
  assert_equal "$(first_counter "$1" llvm.txt)" "$2" "calls of $1, as LLVM reads them"
  assert_equal "$(first_counter "$1" ours.txt)" "$2" "calls of $1"
}

# assert_value VALUE:COUNT: after as_text, some site has this target or size.
assert_value() {
  grep -qxF -- "$1" llvm.txt || fail "LLVM does not find the value $1"
  grep -qxF -- "$1" ours.txt || fail "proftally does not find the value $1"
}

# assert_folded FILE [BINARIES]: one profile per binary, and no empty value slots.
assert_folded() {
  assert_equal "$(segments "$1")" "${2:-1}" "profiles in $1"
  as_text "$1"
  if grep -E ':0$' llvm.txt; then fail "$1 has empty slots"; fi
}

# assert_files FOLDER COUNT: hidden files count too.
assert_files() {
  assert_equal "$(find "$1" -mindepth 1 | wc -l)" "$2" "files in $1 ($(ls -A "$1"))"
}

# assert_one_message TEXT: the last command said this, on its only line of standard error.
assert_one_message() {
  assert_contains stderr "$1"
  assert_equal "$(wc -l <stderr)" 1 "lines on standard error"
}

# hold PATTERN COMMAND...: starts a script and returns once it reaches `pause`. `release` ends that.
hold() {
  rm -f to_held from_held
  mkfifo to_held from_held
  LLVM_PROFILE_FILE=$1 "${@:2}" <to_held >from_held 2>held.err &
  HELD=$!
  exec 8>to_held
  read -r <from_held
}

release() {
  echo >&8
  exec 8>&-
  wait "$HELD"
  assert_equal "$(cat held.err)" "" "messages"
}

# use_checked_runtime: later builds link the archive that support/faults.c describes.
use_checked_runtime() {
  if [[ ${RUNTIME_TARGET:-} ]]; then
    use_target_runtime -DPT_CHECK_INVARIANTS -I"$TESTS" '-DPT_SYSTEM_CALLS=<e2e/runtime/support/faults.c>' \
      "-DFAULTS_VERSION=$(cksum <"$SUPPORT/faults.c" | cut -d' ' -f1)" # for the cache
  else
    LINK=("${LINK[@]/lib\/proftally\/libproftally_rt.a/runtime/libproftally_rt_checked.a}")
  fi
}

# segments FILE: how many profiles it holds.
segments() { grep -aoF -e $'\x81rforpl\xff' -e $'\x81Rforpl\xff' "$1" | wc -l; }

# assert_sets FILE COUNT: of counters, where those can be private. Elsewhere there is one.
assert_sets() {
  assert_equal "$(segments "$1")" "$(has private && echo "$2" || echo 1)" "sets of counters in $1"
}

# assert_mode TEXT COMMAND...: the command succeeds, and its last word on the counters has TEXT.
assert_mode() {
  rm -f p.profraw # on overlayfs, one that a child has shared may be taken to be in use
  assert_status 0 env LLVM_PROFILE_VERBOSE=1 LLVM_PROFILE_FILE=p.profraw "${@:2}"
  grep '^proftally: counters' stderr | tail -n 1 >mode
  if has private; then assert_contains mode "$1"; else assert_contains mode "counters are atomic"; fi
}
