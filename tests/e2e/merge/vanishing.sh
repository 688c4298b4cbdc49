# A file that was found in a folder may be gone when its turn comes. One that was named may not.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

build_sign
collect one.profraw ./sign
mkdir profiles
cp one.profraw profiles/stays.profraw
mkfifo first

# Inputs are listed before any is opened, and one thread reads them in order. So a file that is
# removed while the pipe is open has been listed and not yet read.
remove_after_listing() {
  cp one.profraw profiles/goes.profraw
  { rm profiles/goes.profraw && cat one.profraw; } >first &
}

remove_after_listing
assert_status 0 proftally merge -j1 first profiles -o merged
assert_same stderr /dev/null
assert_equal "$(entry_count main merged)" 2

remove_after_listing
assert_status 0 proftally report -j1 first profiles --format=lcov
assert_same stderr /dev/null
assert_contains stdout FNDA:2,main

remove_after_listing
assert_fails "goes.profraw: No such file" proftally merge -j1 first profiles/goes.profraw -o merged

# It is not among the inputs that are counted either.
head -c 100 one.profraw >profiles/cut.profraw
remove_after_listing
assert_status 0 proftally merge -j1 --failure-mode=all first profiles -o merged
assert_contains stderr "1 of 3 inputs was skipped"
