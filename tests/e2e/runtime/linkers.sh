# Counts are crash-proof with every linker, and wherever the flags stand on its command line.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need readelf ld.gold ld.lld-22 ld.mold
export PROFTALLY_COUNTERS=private

check() {
  run_killed p.profraw "$1" tick 5 threads 2 10 kill
  assert_calls tick 25 p.profraw
  assert_value usual:18
  assert_sets p.profraw 4
}

clang-22 -I"$ROOT/include" "${PGO[@]}" "${COMPILE[@]}" -ffunction-sections -fdata-sections \
  -c "$SUPPORT/script.c"
echo 'int extra(int n) { return n ? 2 : 3; }' >extra.c
clang-22 "${PGO[@]}" -c extra.c
echo '{ global: library_work; local: *; };' >exports
echo 'int raise(int); void library_work(long); int main(void) { library_work(1000000); raise(9); }' >host.c
for linker in bfd gold lld-22 mold; do
  link=(clang-22 -fprofile-generate "-fuse-ld=$linker" -o script)
  "${link[@]}" script.o "${LINK[@]}"
  check ./script
  "${link[@]}" -no-pie -Wl,--gc-sections "${LINK[@]}" script.o
  check ./script
  "${link[@]}" script.o "${LINK[@]}" -Wl,-u,extra extra.o
  check ./script
  "${link[@]}" -static script.o "${LINK[@]}" -o static 2>/dev/null
  if has detours; then
    check ./static
  else # its counts stay in memory
    run p.profraw ./static tick 5 threads 2 10
    assert_calls tick 25 p.profraw
  fi
  has libraries || continue
  loader=$(readelf -l script | sed -n 's/.*interpreter: \(.*\)]/\1/p')
  run_killed p.profraw "$loader" ./script tick 5 kill
  assert_calls tick 5 p.profraw
  : >list
  PROFTALLY_BINARY_LIST=$PWD/list run "$linker/%m.profraw" "$loader" ./script tick 5
  assert_equal "$(xargs -0 realpath <list)" "$(realpath script)" "the binary that ran"

  # A library in a host without the runtime, which hides all that it can.
  build libwork.so "${PGO[@]}" "${COMPILE[@]}" -shared -fPIC "-fuse-ld=$linker" \
    -Wl,--version-script=exports,--gc-sections "$SUPPORT/library.c"
  clang-22 "-fuse-ld=$linker" host.c ./libwork.so -o host
  run_killed p.profraw ./host
  assert_calls library_tick 2000000 p.profraw
done
for lto in full thin; do
  build_script script "${PGO[@]}" "${COMPILE[@]}" -flto=$lto -fuse-ld=lld-22 extra.c
  check ./script
done
