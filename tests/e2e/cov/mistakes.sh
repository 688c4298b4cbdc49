# Bad input and bad usage each get a message that says what is wrong.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
echo 'int main(void) { return 0; }' >p.c
compile p p.c
profile p

assert_fails "gcov' is not supported" proftally cov gcov -b p.gcda
assert_fails "no program given" cov report
assert_fails "give either -instr-profile" proftally cov report p
assert_fails "absent: No such file" cov report absent
assert_fails "p.c: not a program, library" cov report p.c
assert_fails "is for 'export'" cov show p -format=lcov
assert_fails "must be specified with -show-functions" cov report p -show-functions
assert_fails "takes HIGH,LOW" cov show p -coverage-watermark=10,20
assert_fails "could not start the demangler" cov show p -Xdemangler=./absent
assert_fails "gave 0 lines for 1 names" cov show p -Xdemangler=true
on_windows || # where the output goes through a pipe; see platforms/windows_files.sh
  assert_fails "No space left" sh -c 'proftally cov export -empty-profile p >/dev/full'
: >empty.profraw
assert_fails "empty.profraw: is empty" proftally cov report p -instr-profile empty.profraw

clang-22 p.c -o plain
assert_fails "plain: no coverage data found" cov report plain
objcopy -R __llvm_covmap -R __llvm_covfun p stripped
assert_fails "stripped: no coverage data found" cov report stripped
for size in 20 3000 "$(($(stat -c %s p) - 1))"; do
  head -c "$size" p >short
  assert_fails "short: truncated" cov report short
done

strip p
assert_equal "$(lines p.c p)" 1:1
