# The library's lines and totals are those of llvm-cov's lcov export.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need llvm-cov-22
provide_compilers
use_prefix "$BUILD"
cc "$HERE/support/lcov.c" -I"$BUILD/include" -L"$BUILD/lib" -lproftally -pthread -o lcov

# build_and_run NAME FLAGS...
build_and_run() {
  clang++ "${@:2}" "$HERE/support/subject.cpp" -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
}
coverage=(-fprofile-instr-generate -fcoverage-mapping)

build_and_run plain "${coverage[@]}"
proftally merge plain.profraw -o plain.profdata
./lcov plain plain.profraw >actual
assert_same <(llvm-cov-22 export -format=lcov plain -instr-profile=plain.profdata | grep ^DA) \
  <(grep ^DA actual)
assert_same <(proftally cov export -format=lcov plain -instr-profile=plain.profdata |
  grep -E '^(SF|DA|LF|LH):') actual

build_and_run lean "${coverage[@]}" -mllvm -profile-correlate=binary
./lcov lean lean.profraw lean >correlated
assert_same actual correlated

build_and_run pgo -fprofile-generate
assert_fails "plain: its profile is from -fprofile-generate" ./lcov plain pgo.profraw
assert_fails "pgo: no coverage data found" ./lcov pgo plain.profraw
assert_fails "absent: No such file" ./lcov lean lean.profraw absent

printf 'main\n1\n1\n1\n' >stale.txt
assert_status 0 ./lcov plain stale.txt
assert_contains stderr "warning: "
assert_contains stderr main
