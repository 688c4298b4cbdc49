# Many processes leave a few files with exact counts, with LLVM's runtime and with ours.
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

# check COMPILER FLAG...
check() {
  need "$1"
  "$1" "${COVERAGE[@]}" sign.c -o sign "${@:2}"
  seq 200 | assert_status 0 proftally run --format=lcov -- xargs -P4 -n1 ./sign
  assert_contains stdout DA:5,200
  assert_same stderr /dev/null
  local files=(.proftally/*)
  ((${#files[@]} <= 4)) || fail "$1 left ${#files[@]} files"
}

build_sign
check clang-14
check clang-21 -Wl,--build-id=none
check clang-22
read -ra ours <<<"$(proftally flags --compile --link --cc=clang-22)"
check clang-22 "${ours[@]}"

# LLVM's runtime would pool these two in one file.
rm sign
for name in one two; do
  write_twin $name
  build $name $name.c
done
proftally run -- sh -c './one; for i in 1 2 3 4 5 6 7 8; do ./two; done' >/dev/null
assert_equal "$(hits)" 'one.c 1:1 2:1 3:1 two.c 1:8 2:8 3:8'
