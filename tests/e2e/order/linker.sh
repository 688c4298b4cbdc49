# A real program's trace becomes a file that the linker takes as it is.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

need clang-22 ld.lld-22 llvm-nm-22

clang-22 -O1 -fprofile-generate -ftemporal-profile "$HERE/support/phases.c" -o traced
LLVM_PROFILE_FILE=traced.profraw ./traced
same_as_llvm order traced.profraw
proftally order traced.profraw -o order.txt

clang-22 -O1 -ffunction-sections --ld-path=ld.lld-22 -Wl,--fatal-warnings \
  -Wl,--symbol-ordering-file=order.txt "$HERE/support/phases.c" -o ordered
assert_equal "$(llvm-nm-22 -jn ordered | grep -xE 'main|start|serve|finish|unused' | xargs)" \
  "main start serve finish unused"

record main 1 1 >untraced.proftext
same_as_llvm order untraced.proftext
assert_contains stderr "no temporal traces"
