# A registration with the wrong count or order is refused; threads and failed allocations are safe.
# Labels: asan tsan
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"
need python3 ld.lld-22

for count in 12 10000; do
  python3 "$SUPPORT/many_kernels.py" "$count" | clang-22 -c -x assembler - -o kernels.o
  ld.lld-22 -shared kernels.o -o "$count.co"
done
# The shipped archive has no sanitizers, so those builds compile the host half afresh.
sanitized=()
[[ -z ${PROFTALLY_SANITIZE:-} ]] ||
  sanitized=("-fsanitize=$PROFTALLY_SANITIZE" -fno-sanitize-recover=all -g -D_GNU_SOURCE
    -I"$ROOT/runtime" -I"$ROOT/src" "$ROOT"/runtime/device/hip/*.c "$ROOT/runtime/core/module.c")
link protocol "${sanitized[@]}" "$SUPPORT/protocol.c" -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup

# refused MESSAGE ARGUMENT...
refused() {
  rm -rf profiles
  LLVM_PROFILE_FILE=profiles/run.profraw assert_fails "$1" ./protocol 12.co "${@:2}"
  [[ ! -e profiles/gfx90a.run.profraw ]] || fail "${*:2}: a profile was written"
}
order="not registered as record, counters, uniform counters and names"
refused "did not register four variables for each kernel" 1 dcn
refused "$order" 12 dcn # a multiple of four all the same
for letters in cdun ducn dcnu ncud Dcun dcuu; do refused "$order" 12 "$letters"; done
refused "ahead of their section table" 12 dcun late
refused "as its section table is not one" 12 dcun no-table

echo "Eight threads register units of one code object at once"
run ./protocol 10000.co 1000 dcun threads
assert_equal "$(counts k999 profiles)" 1000

echo "10,000 kernels take as many copies as 12"
for count in 12 10000; do
  run ./protocol "$count.co" "$count" dcun
  assert_equal "$(calls copy)" 6 "copies for $count kernels"
  assert_equal "$(counts "k$((count - 1))" profiles)" "$count"
done

echo "Each allocation fails in turn: the profile is right, or is missing with a message"
export STANDIN_MEMORY=no-hsa LLVM_PROFILE_FILE=profiles/run.profraw
for ((failing = 0; ; failing++)); do
  rm -rf profiles
  ./protocol 12.co 12 dcun "failing=$failing" >stdout 2>stderr || (($? == 1))
  assert_lacks stderr Sanitizer
  if [[ -e profiles/gfx90a.run.profraw ]]; then
    assert_equal "$(counts k11 profiles)" 12 "after allocation $failing failed"
  else
    assert_contains stderr "proftally: "
  fi
  grep -q "an allocation failed" stdout || break
done
((failing > 20)) || fail "only $failing allocations were made to fail"
