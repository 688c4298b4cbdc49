# A PGO build ends with the merged profile and a flag that works.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

build_sign
for kind in -fprofile-generate -fprofile-instr-generate; do
  for id in sha1 none; do
    clang-22 "$kind" -Wl,--build-id=$id sign.c -o sign
    assert_status 0 proftally run -- sh -c './sign; ./sign; ./sign'
    assert_equal "$(entry_count main proftally.profdata)" 3
    flag=$(awk '$1 == "clang" { print $2 }' stdout)
    assert_equal "$flag" "${kind%generate}use=$PWD/proftally.profdata"
    clang-22 -Werror "$flag" -S -emit-llvm sign.c
    assert_contains sign.ll '"function_entry_count", i64 3'
  done
done
assert_status 0 proftally run -o mine.profdata -- ./sign
assert_equal "$(entry_count main mine.profdata)" 1
assert_fails '-fcoverage-mapping' proftally run --fail-under-lines=50 -- ./sign
