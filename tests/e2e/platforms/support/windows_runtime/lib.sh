# shellcheck shell=bash
# Sourced after tests/lib.sh by the tests of the runtime for Windows.
need clang-22 lld-link llvm-ar-22 llvm-profdata-22 x86_64-w64-mingw32-gcc
# shellcheck source=tests/e2e/platforms/support/wine.sh
source "$TESTS/e2e/platforms/support/wine.sh"
SOURCES=$TESTS/e2e/platforms/support/windows_runtime
# shellcheck disable=SC2034 # for the tests
COVERAGE=(-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc)
declare -A COMPILERS=([mingw]="clang-22 --target=$WINDOWS_TARGET"
  [msvc]="clang-22 --target=x86_64-pc-windows-msvc")

# Makes MinGW's import libraries and startup.c pass for Microsoft's libraries, where LIB leads.
make_sdk() {
  export LIB=$SCRATCH/sdk
  [[ ! -d $LIB ]] || return 0
  mkdir "$LIB"
  local name
  for name in kernel32 ntdll userenv ws2_32 dbghelp ucrtbase gcc; do
    ln -s "$(x86_64-w64-mingw32-gcc -print-file-name="lib$name.a")" "$LIB/$name.lib"
  done
  ${COMPILERS[msvc]} -c "$SOURCES/startup.c" -o "$LIB/startup.obj" \
    -Xclang=--dependent-lib={kernel32,ucrtbase,gcc}
  llvm-ar-22 rc "$LIB/libcmt.lib" "$LIB/startup.obj"
  llvm-ar-22 rc "$LIB/oldnames.lib"
  ln -s libcmt.lib "$LIB/msvcrt.lib"
}

# build mingw|msvc OUTPUT SOURCE OPTION...: compiles and links with proftally's flags.
build() {
  local flags extra=()
  [[ $2 != *.dll ]] || extra=(-shared)
  [[ $1 != msvc ]] || { make_sdk && extra+=("$LIB/startup.obj"); }
  eval "flags=($(proftally flags --compile --link --cc="${COMPILERS[$1]}"))"
  ${COMPILERS[$1]} -fuse-ld=lld -O1 -w "$SOURCES/$3" "${extra[@]}" "${@:4}" "${flags[@]}" -o "$2"
}

# run STATUS PATTERN PROGRAM ARGUMENT...: the runtime must have nothing to say.
run() {
  LLVM_PROFILE_FILE=$2 assert_status "$1" timeout 60 wine "${@:3}"
  assert_lacks stderr proftally:
}

# llvm_count FUNCTION PROFILE...: the function's first counter, as LLVM reads it.
llvm_count() {
  llvm-profdata-22 merge --text -o - "${@:2}" | grep -x -A6 "$1" | tail -n 1
}

# assert_calls FUNCTION COUNT PROFILE...: by both readers.
assert_calls() {
  assert_equal "$(entry_count "$1" "${@:3}")" "$2" "calls of $1 in ${*:3}"
  assert_equal "$(llvm_count "$1" "${@:3}")" "$2" "calls of $1 in ${*:3}, as LLVM reads them"
}

# assert_targets RARE COMMON PROFILE...: what the indirect call in program.c has led to.
assert_targets() {
  proftally merge --text -o merged.txt "${@:3}"
  assert_equal "$(grep _target: merged.txt | xargs)" "common_target:$2 rare_target:$1" targets
}

# hold PATTERN PROGRAM ARGUMENT...: starts it, and returns once it has reached its `wait go`.
hold() {
  rm -f waiting go
  LLVM_PROFILE_FILE=$1 timeout 200 wine "${@:2}" 2>held.log &
  HELD=$!
  for _ in {1..600}; do
    [[ ! -e waiting ]] || return 0
    sleep 0.1
  done
  fail "$2 did not start"
}

# release: lets that program go on, and waits for its clean end.
release() {
  touch go
  wait "$HELD"
}
