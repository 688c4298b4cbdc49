# Temporal traces are kept, cut and sampled the same way in any order.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22 llvm-profdata-22
for extra in -pgo-block-coverage -pgo-instrument-entry; do
  profile_with p.profraw clang-22 -fprofile-generate -ftemporal-profile -mllvm "$extra" "$SHAPES"
  same_as_llvm --weighted-input=4,p.profraw p.profraw --temporal-profile-max-trace-length=0
  same_as_llvm --weighted-input=4,p.profraw --temporal-profile-max-trace-length=2
  assert_contains actual.txt "main,thrice,"
  proftally merge p.profraw p.profraw -o p.profdata
  same_as_llvm p.profdata
done

for run in $(seq 40); do
  printf ':ir\n:temporal_prof_traces\n1\n1\n%d\nf,g,\n\n' $((run % 30 + 1)) >"$run.txt"
  { small_text f 1 1 && small_text g 1 1; } >>"$run.txt"
done
mapfile -t reversed < <(printf '%s\n' ./[0-9]*.txt | sort -r)
sample=(proftally merge --text --temporal-profile-trace-reservoir-size=7)
"${sample[@]}" -j1 ./[0-9]*.txt -o forward
"${sample[@]}" -j4 "${reversed[@]}" -o backward
assert_same forward backward
assert_equal "$(grep -c '^f,g,$' forward)" 7
assert_equal "$(grep -A1 'Stream Size' forward | tail -n 1)" 40
"${sample[@]}" --random-seed=1 ./[0-9]*.txt -o seeded
assert_equal "$(grep -c '^f,g,$' seeded)" 7
if cmp -s forward seeded; then fail "the seed chose the same sample"; fi
