# shellcheck shell=bash
# Shared by the tests of `proftally cov`.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../lib.sh"
need clang-22

# compile OUTPUT ARGUMENTS...: builds with coverage, by $CC or clang-22.
compile() {
  "${CC:-clang-22}" -w -fprofile-instr-generate -fcoverage-mapping "${@:2}" -o "$1"
}

# profile PROGRAM...: runs each, and merges their counts into p.profdata.
profile() {
  local program raw=()
  for program; do
    LLVM_PROFILE_FILE=$program.profraw "./$program" >/dev/null
    raw+=("$program.profraw")
  done
  proftally merge "${raw[@]}" -o p.profdata
}

# cov COMMAND ARGUMENTS...: with p.profdata.
cov() {
  proftally cov "$1" -instr-profile p.profdata "${@:2}"
}

# lines FILE ARGUMENTS...: "line:count" for each line of code in FILE.
lines() {
  cov export -format=lcov "${@:2}" | awk -F'[:,]' -v file="/$1" '
    /^SF:/ { wanted = substr($0, length($0) - length(file) + 1) == file }
    wanted && /^DA:/ { printf "%s%s:%s", separator, $2, $3; separator = " " }
    END { print "" }'
}

# line FILE NUMBER ARGUMENTS...: the count of one line.
line() {
  lines "$1" "${@:3}" | tr ' ' '\n' | sed -n "s/^$2://p"
}

# total KIND ARGUMENTS...: "covered/count" of lines, regions, branches, functions or mcdc.
total() {
  cov export -summary-only "${@:2}" |
    sed -E "s/.*\"totals\".*\"$1\":\{\"count\":([0-9]+),\"covered\":([0-9]+).*/\2\/\1/"
}

# same_as_llvm COMMAND ARGUMENTS...: the output is llvm-cov's, byte for byte.
same_as_llvm() {
  llvm-cov-22 "$1" -instr-profile p.profdata "${@:2}" >expected 2>/dev/null
  cov "$@" --totals=llvm >actual 2>/dev/null
  [[ -s expected ]] || fail "llvm-cov $* printed nothing"
  cmp -s expected actual || echo "with: $*" >&2
  assert_same expected actual
}
