# 100,000 inputs need few descriptors and little memory, and a slow merge shows its progress.
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22 script
profile_with p.profraw clang-22 -fprofile-instr-generate "$SHAPES"
awk 'BEGIN { for (i = 0; i < 100000; i++) print "p.profraw" }' >list
limit() { on_windows || ulimit "$@"; } # wine itself needs more
(limit -n 16 -v 200000 && proftally merge -j2 -f list -o out)
assert_equal "$(entry_count main out)" 100000

if on_windows; then exit; fi # it has no FIFOs; see platforms/windows_files.sh
mkfifo slow
(sleep 1 && cat p.profraw >slow) &
script -qec "proftally merge p.profraw slow -o out" /dev/null >screen </dev/null
assert_contains screen "merging: 2 of 2 files"
