# Totals go to the right variable and construct, in every format.
# Labels: asan
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build totals.c
profile ./totals
counts=(bytes_to_device bytes_from_device allocations launches)
assert_equal "$(variable 'a[0:N]' file line "${counts[@]}")" \
  "totals.c $(line totals.c a) 8000 432 1 10"
assert_equal "$(variable grid.cells "${counts[@]}")" "0 2000 0 10"
assert_equal "$(variable grid allocations)" 10
assert_equal "$(variable 'grid.pointee[0:10]' "${counts[@]}")" "800 0 10 10"
# Without OMPT, which 16 lacks, private copies and omp_target_memcpy_rect are not seen in full.
assert_equal "$(variable small "${counts[@]}")" "160 0 $((RELEASE > 16 ? 10 : 0)) 10"
assert_equal "$(variable 'v.values[0:v.size]' "${counts[@]}")" "24000 24000 1000 1"
assert_equal "$(variable block line "${counts[@]}")" "$(line totals.c block) 800 $((RELEASE > 16 ? 80 : 0)) 1 1"
assert_equal "$(variable 'pinned[0:1]' "${counts[@]}")" "0 8 1 1" "launches under another name"
assert_equal "$(query '.bytes_allocated < 1000000')" true "pinned memory is the host's"
assert_equal "$(query '[.variables[] | select(.name == "unknown")] | length')" 0
[[ $RELEASE == 16 || ${OFFLOAD_PACKED:-} == gpu ]] && estimated=1 || estimated=0
assert_equal "$(query '.notes | length')" "$estimated" "notes, which only estimated times need"

construct() {
  query ".constructs[] | select(.line == $(line totals.c "$1")) | .kind, .function, .runs, $2"
}
assert_equal "$(construct region .bytes_to_device)" "target data main 1 8000"
assert_equal "$(construct update .bytes_from_device)" "target update main 10 400"
assert_equal "$(construct block .bytes_allocated)" "omp_target_alloc main 1 800"
assert_equal "$(query '.launches, .kernel_seconds > 0, .kernel_seconds < .seconds')" "13 true true"
sent=$(query .bytes_to_device)

assert_status 0 proftally offload --format=trace -o report.json ./totals
assert_equal "$(query '[.traceEvents[] | select(.cat == "to_device").args.bytes] | add')" "$sent"
assert_equal "$(query '[.traceEvents[] | select(.cat == "kernel")] | length')" 13
assert_equal "$(query '[.traceEvents[] | select(.name == "grid.cells").cat] | unique[]')" from_device

assert_status 0 proftally offload --format=html -o report.html ./totals
assert_contains report.html '<svg class="kernels"'
assert_contains report.html "<title>a[0:N], target data at totals.c:$(line totals.c region)</title>"
assert_status 0 proftally offload -o - ./totals
grep -qE '^  a\[0:N\] +totals.c:[0-9]+ +8.00 kB ' stdout || fail "the text lacks a's totals"
