# The script that tests an installation on a real machine passes on this one.
source "${0%/*}/../../lib.sh"

need clang-22 rustc
CC=clang-22 assert_status 0 "$TESTS/native/check.sh"
assert_contains stdout "ok: Rust's counts after abort"
