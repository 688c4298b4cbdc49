# A profile overlaps itself by 100%, also where llvm-profdata says otherwise.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

{
  echo :csir
  record main 7 100 300
  record main $((1 << 60 | 7)) 10 30
} >both-passes.proftext
record huge 1 10000000000000000000 10000000000000000000 >huge.proftext

for flag in --instr --cs; do
  for profile in both-passes.proftext huge.proftext; do
    assert_status 0 proftally overlap "$flag" "$profile" "$profile"
    assert_contains stdout "Edge profile overlap: 100.000%"
    assert_contains stdout "functions overlap: 1"
  done
done
