# Target regions on libomptarget's host devices write profiles, for coverage and for PGO.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
need clang-22
source=$HERE/support/regions.c
declare -a flags
eval "flags=($(proftally flags --openmp-device))"
cc=(clang-22 -Werror -fopenmp "-fopenmp-targets=$(clang-22 -dumpmachine)")
export OMP_TARGET_OFFLOAD=mandatory

mkdir bin
"${cc[@]}" -fprofile-instr-generate -fcoverage-mapping "$source" "${flags[@]}" -o bin/program
# The function runs once on the host, and eight times on each of three devices.
for pattern in run %p %m; do
  LLVM_PROFILE_FILE=$pattern.out/$pattern.profraw assert_status 0 bin/program
  assert_equal "$(<stderr)" "" messages
  assert_equal "$(<stdout)" 2437 "the sum, which shows that the regions ran on devices"
  assert_equal "$(counts weigh ./*.out)" "25 6" "$pattern"
  rm -r ./*.out
done
(LLVM_PROFILE_FILE=crashed/run.profraw bin/program crash || true) >/dev/null 2>&1
assert_equal "$(counts weigh crashed)" "25 6" "after a crash"

LLVM_PROFILE_FILE=profiles/%m.profraw bin/program >output
proftally merge profiles -o merged.profdata
assert_status 0 proftally cov export -format=lcov -instr-profile=merged.profdata bin/program
assert_equal "$(<stderr)" "" "cov's messages"
mv stdout cov.info
assert_status 0 proftally report profiles --binaries=bin --all-sources --format=lcov -o report.info
assert_equal "$(<stderr)" "" "report's messages"
for info in cov.info report.info; do
  for line in DA:7,25 DA:8,6 DA:14,1 DA:19,24 DA:22,1; do
    grep -qx "$line" "$info" || fail "$info lacks $line"
  done
done

"${cc[@]}" -O1 -fprofile-generate "$source" "${flags[@]}" -o bin/program
LLVM_PROFILE_FILE=pgo/%m.profraw bin/program >output
proftally merge pgo -o pgo.profdata
"${cc[@]}" -O1 -fprofile-use=pgo.profdata --offload-device-only -S -emit-llvm "$source" -o used.ll
grep -qE '^define.*@__omp_offloading.*!prof' used.ll || fail "the target region has no profile"
assert_contains used.ll '"function_entry_count", i64 3}'
assert_contains used.ll '"branch_weights", i32 6, i32 19}'

echo "A shared library's parallel region, compiled apart, loses no count"
"${cc[@]}" -O1 -fPIC -fprofile-instr-generate -c "$HERE/support/parallel.c" "${flags[@]}"
"${cc[@]}" -shared parallel.o "${flags[@]}" -o libparallel.so
echo 'long count_odd(void); int main(void) { return count_odd() != 500000; }' >main.c
clang-22 main.c -L. -lparallel -Wl,-rpath,"$PWD" -o main
LLVM_PROFILE_FILE=parallel/%m.profraw ./main
assert_equal "$(counts is_odd parallel)" 1000000

echo "The device's triple may have any spelling, and the flags may come twice"
clang-22 -fopenmp "-fopenmp-targets=$(uname -m)-linux-gnu" -fprofile-instr-generate "$source" \
  "${flags[@]}" "${flags[@]}" -o spelled
LLVM_PROFILE_FILE=spelled.out/run.profraw ./spelled >output
assert_equal "$(counts weigh spelled.out)" "25 6"
