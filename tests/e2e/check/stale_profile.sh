# An edited, renamed or moved function is named, with the share of the counts that it loses.
# Labels: asan
source "${0%/*}/../../lib.sh"

need clang-22
cp "$HERE/support/program.c" .
build() { clang-22 -O1 -fprofile-generate "$@"; }
build program.c -o original
LLVM_PROFILE_FILE=old.profraw ./original
proftally merge old.profraw -o old.profdata

assert_status 0 proftally check old.profdata original --fail-over=0
assert_contains stdout "All counts in old.profdata match the build."

build -DEDITED program.c -o edited
assert_status 0 proftally check old.profdata edited
assert_contains stdout "99.7% of the counts in old.profdata no longer match"
assert_contains stdout "99.7%  changed  busy"
assert_lacks stdout helper
assert_status 0 proftally check old.profraw edited --fail-over=99.9
assert_status 2 proftally check old.profraw edited --fail-over=99.5
assert_contains stderr "collect a new profile"

# The compiler agrees about which function it is.
clang-22 -O1 -DEDITED -fprofile-use=old.profdata -c program.c 2>warnings
assert_equal "$(grep -c 'hash mismatch' warnings)" 1
assert_contains warnings "busy"

build -Dbusy=renamed program.c -o renamed
assert_status 0 proftally check old.profdata renamed
assert_contains stdout "99.7%  missing  busy (perhaps now renamed)"

cp program.c moved.c
build moved.c -o moved
assert_status 0 proftally check old.profdata moved
assert_contains stdout "missing  program.c;helper (perhaps now moved.c;helper)"

# A function counts as matching if any of the binaries has it.
assert_status 0 proftally check old.profdata edited moved --fail-over=0
