# Old builds in the folder do not lower the result.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

printf 'int gone(void) {\n  return 1;\n}\n' >gone.c
printf '\n\nint main(int n, char **v) {\n  if (n > 5)\n    return 1;\n  return 0;\n}\n' >main.c
write_twin removed
build old main.c gone.c
build old-alone main.c
build of-removed removed.c
collect old.profraw ./old-alone
age ./*
rm removed.c
write_twin main
write_twin idle
build new main.c
mkdir scratch
(cd scratch && build ../idle ../idle.c)
rmdir scratch
collect new.profraw ./new

expected='idle.c 1:0 2:0 3:0 main.c 1:1 2:1 3:1'
assert_equal "$(hits new.profraw)" "$expected"
assert_contains stderr "left out the stale old: $PWD/main.c has changed"
assert_equal "$(hits old.profraw new.profraw)" "$expected"
assert_contains stderr 'left out the stale old-alone and its profiles'

# A copy's time says nothing, but it is still another build of the same sources.
rm old of-removed
touch old-alone
assert_equal "$(hits new.profraw)" "$expected"
assert_contains stderr 'left out the stale old-alone: it never ran'

# After a fresh checkout all sources are newer, and a program that never ran must still count.
age new idle old-alone
assert_equal "$(hits new.profraw)" "$expected"
