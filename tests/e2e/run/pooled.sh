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
run_twins() {
  assert_status 0 proftally run -- sh -c './one; seq 8 | xargs -n1 ./two'
}
assert_kept_apart() {
  run_twins
  assert_same stderr /dev/null
  assert_equal "$(hits)" 'one.c 1:1 2:1 3:1 two.c 1:8 2:8 3:8'
}
assert_kept_apart
read -ra ours <<<"$(proftally flags --link --cc=clang-14)"
for name in one two; do clang-14 "${COVERAGE[@]}" -Wl,--build-id $name.c -o $name "${ours[@]}"; done
assert_kept_apart
for name in one two; do clang-14 "${COVERAGE[@]}" -Wl,--build-id $name.c -o $name; done
run_twins
assert_contains stderr 'one and two are so alike'
