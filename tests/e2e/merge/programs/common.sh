# Shared by the merge tests, after lib.sh.

SHAPES=$HERE/programs/shapes.c

# profile_with OUTPUT COMPILER ARGUMENTS...: builds a program on LLVM's runtime and runs it once.
profile_with() {
  "${@:2}" -w -o "$1.exe"
  LLVM_PROFILE_FILE=$1 "./$1.exe"
}

# label_of PROFILE: an indexed profile's format version.
label_of() {
  od -An -tu4 -j8 -N4 "$1" | tr -d ' '
}

# profiled_functions COMPILER ARGUMENTS...: how many functions get counts, with no warning allowed.
profiled_functions() {
  "$@" -Werror -Wprofile-instr-unprofiled -Wprofile-instr-missing -S -emit-llvm -o - |
    grep -c '^define.* !prof '
}

# same_as_llvm ARGUMENTS...: merge's text equals llvm-profdata 22's.
same_as_llvm() {
  llvm-profdata-22 merge --text -o expected.txt "$@"
  proftally merge --text -o actual.txt "$@"
  assert_same expected.txt actual.txt
}

# small_text FUNCTION HASH COUNTER...: one function of a text profile.
small_text() {
  printf '%s\n' "$1" "$2" $(($# - 2)) "${@:3}" ""
}

export SHAPES
