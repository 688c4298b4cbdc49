# Each kind of waste is found, with its variable, line and count, and nothing else is.
# Labels: asan
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build wasteful.c

# expect CASE KIND:VARIABLE:COUNT...: all on the line that is marked with the case's name.
expect() {
  local finding expected=()
  for finding in "${@:2}"; do
    expected+=("${finding%:*}:$(line wasteful.c "$1"):${finding##*:}")
  done
  for tool in "${TOOL_STATES[@]}"; do
    OMP_TOOL=$tool profile ./wasteful "$1"
    assert_equal "$(findings)" "${expected[*]}" "$1 with OMPT $tool"
  done
}

a='a[0:N]'
expect resend "duplicate_transfer:$a:9"
assert_lacks report.json "enclosing"
expect always "duplicate_transfer:$a:9"
assert_lacks report.json "enclosing"
expect refetch duplicate_transfer:a:9
expect bounce "repeated_allocation:$a:9" "round_trip:$a:9"
expect read_only round_trip:zeros:1
assert_contains report.json "do not fetch it"
expect refill "repeated_allocation:$a:9"
expect overwrite "unused_transfer:$a:1"
expect too_late "unused_transfer:$a:1"
expect bystander 'unused_allocation:b[0:N]:1'
expect unmentioned "unused_allocation:$a:1" "unused_transfer:$a:1"
assert_equal "$(query '[.findings[].remedy] | unique | length')" 1 "remedies for what is never used"
expect twice "duplicate_transfer:$a:1" "repeated_allocation:$a:1"
expect regions "duplicate_transfer:$a:9" "repeated_allocation:$a:9"
assert_contains report.json "Map it once in an enclosing"
expect chunks "duplicate_transfer:a[i:CHUNK]:450"
expect settles "duplicate_transfer:a[0:100 * N]:9"
expect often duplicate_transfer:settings:200000
assert_equal "$(query '.findings[0].presumed | . > 0 and . < 200')" true "copies not checked"
assert_status 0 proftally offload ./wasteful often
assert_contains stderr "checked, the rest presumed alike)"
assert_contains stderr "% of the run"
expect seldom
expect leak "leaked_mapping:$a:1"

# What some runs need must not be removed.
profile ./wasteful sometimes
assert_equal "$(query '[.findings[] | select(.problem | test("fetched back|kernel could")) |
  "\(.kind):\(.count):\(.remedy[:14])"] | sort[]')" \
  "round_trip:8:Only some runs unused_allocation:8:Only some runs unused_transfer:8:Only some runs"

profile ./wasteful blocks
copy=$(line wasteful.c copy) allocate=$(line wasteful.c allocate)
assert_equal "$(findings)" "duplicate_transfer:block:$copy:9 leaked_mapping:block:$allocate:1 \
repeated_allocation:block:$allocate:8"

profile ./wasteful ranked
assert_equal "$(query '[.findings[].seconds] | . == (sort | reverse)')" true ranking
assert_equal "$(query '[.findings[] | select(.seconds > 0)] | length')" $((RELEASE > 16 ? 4 : 2)) \
  "findings with a time, which allocations lack without OMPT"
assert_equal "$(query '.findings[] | select(.kind == "duplicate_transfer") | .bytes' |
  tr ' ' '\n' | sort -n | paste -sd' ')" "72000 72000000"
assert_equal "$(query '[.findings[] | .file == "wasteful.c" and .remedy != ""] | all')" true

# Without -g the same waste is found, and one hint says how to get names.
build wasteful.c -g0
profile ./wasteful bounce
assert_equal "$(findings)" "repeated_allocation:unknown:0:9 round_trip:unknown:0:9"
assert_status 0 proftally offload ./wasteful ranked
assert_equal "$(grep -c -- ' -g' stderr)" 1 hints
