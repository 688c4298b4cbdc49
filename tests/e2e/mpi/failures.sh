# A bad file or a dead rank fails the job, says why, and leaves the old output alone.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

mkdir in out
for file in 1 2 3 4 5 6 7 8; do text_profile f 1 "$file" >"in/$file"; done
echo earlier >out/merged
output_is_untouched() {
  assert_equal "$(ls -A out) $(cat out/merged)" "merged earlier"
}

proftally merge in/1 -o whole.profdata
head -c 100 whole.profdata >in/6
assert_fails "in/6: truncated" cluster 8 in -o out/merged
assert_contains stderr "--failure-mode=all"
assert_contains stderr "rank 5, on "
output_is_untouched

same_as_one_machine 4 in --failure-mode=all
assert_contains stderr "1 of 8 inputs was skipped"
assert_equal "$(counts f actual)" 30
assert_fails "no profile can be merged" cluster 2 in/6 in/6 --failure-mode=all -o out/merged

{ echo :ir && text_profile f 1 1; } >ir.txt
assert_fails "(from ir.txt on): has IR instrumentation" \
  cluster 2 whole.profdata ir.txt --failure-mode=all -o out/merged
assert_contains stderr "(from whole.profdata on) has front-end"

assert_fails "unknown option '--spars'" cluster 3 --spars in -o out/merged
assert_equal "$(grep -c 'unknown option' stderr)" 1 "copies of the error"
assert_fails "standard input" cluster 2 in/1 - -o out/merged </dev/null
output_is_untouched

# Rank 2 is killed while it reads its share, a pipe. Opening the other end waits for that moment.
mkfifo pipe
kill_reader() {
  exec 3>pipe
  kill -KILL "$(cat rank-2.pid)"
}
kill_reader &
status=0
# shellcheck disable=SC2016 # each rank expands its own variables
launch -np 4 sh -c 'echo $$ >"rank-$OMPI_COMM_WORLD_RANK.pid" && exec "$@"' sh \
  proftally-mpi merge in/1 in/2 pipe in/4 -o out/merged 2>stderr >&2 || status=$?
((status != 0)) || fail "the job succeeded without rank 2"
assert_contains stderr "rank 2"
output_is_untouched
