# The library's lines and totals are those of llvm-cov's lcov export.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need llvm-cov-22
provide_compilers
use_prefix "$BUILD"
cc "$HERE/support/coverage.c" -I"$BUILD/include" -L"$BUILD/lib" -lproftally -o coverage

# build_and_run NAME FLAGS...
build_and_run() {
  clang++ "${@:2}" "$HERE/support/subject.cpp" -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
}
coverage=(-fprofile-instr-generate -fcoverage-mapping)

build_and_run plain "${coverage[@]}"
proftally merge plain.profraw -o plain.profdata
./coverage plain plain.profraw >actual
assert_same <(grep , actual) \
  <(llvm-cov-22 export -format=lcov plain -instr-profile=plain.profdata | sed -n 's/^DA://p')
assert_same actual <(proftally cov export -format=lcov plain -instr-profile=plain.profdata |
  sed -nE 's/^(DA|LF|LH)://p')

# A folder is an input, without the files that are no profiles.
mkdir folder
for name in a.profraw a.profraw.damaged .proftally.tmp1; do cp plain.profraw "folder/$name"; done
assert_same actual <(./coverage plain folder)

build_and_run lean "${coverage[@]}" -mllvm -profile-correlate=binary
./coverage lean lean.profraw lean >correlated
assert_same actual correlated

build_and_run pgo -fprofile-generate
assert_fails "plain: its profile is from -fprofile-generate" ./coverage plain pgo.profraw
assert_fails "pgo: no coverage data found" ./coverage pgo plain.profraw
assert_fails "absent: No such file" ./coverage lean lean.profraw absent

printf 'main\n1\n1\n1\n' >stale.txt
assert_status 0 ./coverage plain stale.txt
assert_contains stderr "warning: "
assert_contains stderr main
