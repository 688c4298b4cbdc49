# A file that is being rewritten gives whole counts or is skipped, and never crashes the merge.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22
profile_with good.profraw clang-22 -fprofile-instr-generate "$SHAPES"
cp good.profraw live.profraw
for _ in $(seq 300); do echo live.profraw; done >list

for _ in $(seq 300); do cat good.profraw >live.profraw && truncate -s 300 live.profraw; done &
for _ in 1 2 3 4 5; do
  assert_status 0 proftally merge -j4 --failure-mode=all good.profraw -f list -o out
  runs=$(entry_count main out)
  assert_equal "$(entry_count large5 out)" $((runs * 100))
done
wait
