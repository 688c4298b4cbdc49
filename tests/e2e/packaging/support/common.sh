# Shared by the packaging tests, after lib.sh.
source "$TESTS/e2e/library/support/common.sh"

SHARE=$BUILD/packaging/describe/share/proftally
export SHARE

# The sources of the CMake recipe. The test covers four of the library's five lines.
write_sign_sources() {
  printf 'int sign(int x) {\n  if (x < 0)\n    return -1;\n  return 1;\n}\n' >sign.c
  echo 'int sign(int); int main(void) { return sign(3) != 1; }' >sign_test.c
}

# package GENERATOR: leaves the packages in ./packages.
package() {
  need cpack
  # Every install rewrites a manifest in the build tree, so they take turns.
  flock "$BUILD/packaging" cpack -G "$1" --config "$BUILD/CPackConfig.cmake" -B packages >/dev/null
}

# check_installation FOLDER: it stands alone, and merges, links the runtime and reports.
check_installation() {
  if grep -rlF -e "$ROOT" -e "$BUILD" "$1"; then fail "these files refer to the checkout"; fi
  PATH=${PATH/"$BUILD/bin:"/}
  use_prefix "$1"
  assert_equal "$(command -v proftally)" "$1/bin/proftally"

  write_sign_sources
  eval "clang -fprofile-instr-generate -fcoverage-mapping sign.c sign_test.c -o sign \
    $(proftally flags --compile --link --cc=clang)"
  nm sign >symbols
  assert_contains symbols pt_runtime
  LLVM_PROFILE_FILE=sign.profraw ./sign
  "$1/libexec/proftally/llvm-profdata" merge sign.profraw sign.profraw -o sign.profdata
  proftally report sign.profdata --binaries=sign --format=lcov -o report.info
  assert_contains report.info DA:4,2
  assert_contains report.info DA:3,0

  eval "cc $(printf %q "$TESTS/e2e/library/support/coverage.c") -o client \
    $(pkg-config --cflags --libs proftally)"
  assert_same <(./client sign sign.profdata | grep ,) <(sed -n "s/^DA://p" report.info)
  assert_equal "$(man -w proftally-cov-show)" "$1/share/man/man1/proftally-cov-show.1"
}

# github_step NAME: runs that step of the GitHub workflow.
github_step() {
  bash -e <(awk -v name="- name: $1" '
    /^ *- / { inside = index($0, name); running = 0 }
    inside && /^ *run:/ { running = 1; sub(/run: \|?/, "") }
    running' .github/workflows/coverage.yml)
}
