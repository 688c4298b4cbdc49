# A file that is being rewritten gives whole counts or is skipped, and never crashes the merge.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22
profile_with good.profraw clang-22 -fprofile-instr-generate "$SHAPES"
cp good.profraw live.profraw
for _ in $(seq 300); do echo live.profraw; done >list

while [[ ! -e stop ]]; do cat good.profraw >live.profraw && truncate -s 300 live.profraw; done &

# reported REGEX: the number in the line of ./stderr that matches, or 0.
reported() { sed -nE "s/^warning: $1.*/\1/p" stderr | grep . || echo 0; }

# The race must go both ways, or nothing has been shown.
whole=0 passed_over=0
for ((round = 0; round < 5 || !whole || !passed_over; round++)); do
  ((round < 2000)) || fail "$whole reads were whole, and $passed_over were passed over"
  assert_status 0 proftally merge -j4 --failure-mode=all good.profraw -f list -o out
  runs=$(entry_count main out)
  missing=$(($(reported '([0-9]+) of 301 inputs') + $(reported 'skipped ([0-9]+) empty')))
  assert_equal "$((runs + missing))" 301 "inputs that were counted or reported"
  assert_equal "$(entry_count large5 out)" $((runs * 100))
  whole=$((whole + runs - 1)) passed_over=$((passed_over + missing))
done
touch stop
wait
