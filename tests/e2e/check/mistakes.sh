# A first-time mistake gets a message that says what to do.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

need clang-22
clang-22 -fprofile-instr-generate "$HERE/support/program.c" -o front-end
clang-22 -O1 -fprofile-generate "$HERE/support/program.c" -o ir
clang-22 "$HERE/support/program.c" -o plain
LLVM_PROFILE_FILE=ir.profraw ./ir

assert_fails "plain: not instrumented; build today's source" proftally check ir.profraw plain
assert_fails "one or more instrumented binaries" proftally check ir.profraw
assert_fails "from 0 to 100" proftally check ir.profraw ir --fail-over=101
assert_fails "error: ir:" proftally check ir ir.profraw

assert_status 0 proftally check ir.profraw front-end
assert_contains stdout "100.0% of the counts"
assert_contains stderr "same instrumentation flags"

record main 1 0 >idle.proftext
assert_fails "nothing to check" proftally check idle.proftext ir

# Counts taken after inlining are not what a first-stage build can judge.
{
  proftally merge --text ir.profraw | sed 's/^:ir$/:csir/'
  record main $((1 << 60 | 5)) 900000
} >both-passes.proftext
assert_status 0 proftally check both-passes.proftext ir --fail-over=0
