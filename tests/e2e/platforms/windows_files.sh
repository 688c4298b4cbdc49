# proftally.exe under wine, with files that are locked, vanish or cannot be written.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/wine.sh"
source "$HERE/support/stand_in.sh"
source "$TESTS/e2e/report/support/build.sh"

need script
build_for --quick windows
exe() { wine "$CROSS/bin/proftally.exe" "$@"; }
windows_clang "$HERE/support/windows_subject.c" -o subject.exe
build_sign
collect one.profraw ./sign

# A reader waits while the runtime changes a profile, but not for ever.
while_changing() { wine subject.exe lock one.profraw live.profraw | { read -r && "$@"; }; }
while_changing assert_status 0 exe show --all-functions live.profraw
assert_contains stdout 'Functions shown: 2'
while_changing assert_status 0 exe cov export -format=lcov sign -instr-profile=live.profraw
assert_contains stdout FNDA:1,main
coproc wine subject.exe hold live.profraw
read -r <&"${COPROC[0]}"
assert_status 0 exe merge live.profraw live.profraw -o merged
assert_equal "$(entry_count main merged)" 2
echo >&"${COPROC[1]}"
wait

# midway COMMAND...: prints a profile, padded beyond what a pipe holds. So the command runs when the
# reader has listed its inputs and read those before this one.
midway() { cat one.profraw && head -c 2M /dev/zero && "$@"; }

# It lets go of the lock at once.
cp one.profraw live.profraw
midway wine subject.exe take live.profraw | assert_status 0 exe merge -j1 live.profraw - -o merged
assert_equal "$(entry_count main merged)" 2

# A file that was found in a folder may be gone when its turn comes. One that was named may not.
mkdir profiles
cp one.profraw profiles/stays.profraw
losing_one() { cp one.profraw profiles/goes.profraw && midway rm profiles/goes.profraw | "$@"; }
losing_one assert_status 0 exe merge -j1 - profiles -o merged
assert_same stderr /dev/null
assert_equal "$(entry_count main merged)" 2
losing_one assert_fails 'goes.profraw: No such file' exe merge -j1 - 'profiles\goes.profraw' -o merged
head -c 100 one.profraw >profiles/cut.profraw
losing_one assert_status 0 exe merge -j1 --failure-mode=all - profiles -o merged
assert_contains stderr '1 of 3 inputs was skipped'

# A failed write or a kill leaves the old output, and nothing else.
mkdir out
awk 'BEGIN { for (i = 0; i < 200000; i++) printf "f%d\n1\n1\n1\n", i }' >big.txt
echo old >out/p.profdata
with_small_disk() { (ulimit -f 64 && trap '' XFSZ && "$@"); }
assert_fails 'out\p.profdata: ' with_small_disk exe merge big.txt -o 'out\p.profdata'
assert_equal "$(ls -A out) $(cat out/p.profdata)" 'p.profdata old'
(ulimit -f 64 -c 0 && exe merge big.txt -o out/p.profdata) 2>stderr && fail 'was not killed'
assert_lacks stderr error:
wine cmd /c exit # by when the server has seen to the files of the killed process
assert_equal "$(ls -A out) $(cat out/p.profdata)" 'p.profdata old'
assert_fails 'nowhere\p: No such file' exe merge big.txt -o 'nowhere\p'
to_full_disk() { "$@" >/dev/full; }
assert_fails 'No space left' to_full_disk exe cov export -empty-profile sign
assert_status 0 exe merge big.txt -o NUL
assert_equal "$(find . -iname 'nul*')" ''

# A slow merge shows its progress on a console.
script -qec "(sleep 2 && cat one.profraw) | wine $CROSS/bin/proftally.exe merge one.profraw - -o merged" \
  typed >screen </dev/null
assert_contains screen merging:
