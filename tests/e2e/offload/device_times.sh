# On a device that queues its work, times come from its trace, or else from a measured transfer rate.
# Labels: asan
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build wasteful.c
profile ./wasteful ranked
assert_equal "$(query '.devices[] | .times, .bytes_per_second_to_device')" "host 0"

clang-22 -c queued_device.c
build wasteful.c queued_device.o -Wl,--export-dynamic-symbol=ompt_start_tool
duplicates='.findings[] | select(.kind == "duplicate_transfer")'
profile ./wasteful ranked
assert_equal "$(query '.devices[] | .type, .times')" "sm_90 estimated"
assert_contains report.json "estimates from a measured transfer rate"
assert_equal "$(query "$duplicates | .variable")" "large[0:LARGE] small[0:N]" "the ranking"
assert_equal "$(query ".devices[0] as \$device | $duplicates |
  .seconds / (.count * \$device.latency_to_device + .bytes / \$device.bytes_per_second_to_device) |
  . * 10 | round")" "10 10" "times against the rate"
assert_equal "$(query '.bytes_to_device, .transfers_to_device, .allocations')" "80080080 30 30" \
  "totals, without the profiler's own copies"
assert_equal "$(query '.kernel_seconds > 0 and .kernel_seconds < .constructs[0].seconds')" true

export TRACED=1
micro='(. * 1e6 | round)'
profile ./wasteful ranked
assert_equal "$(query '.devices[].times, (.notes | length)')" "traced 0"
assert_equal "$(query ".seconds_to_device, .seconds_from_device, .kernel_seconds | $micro")" \
  "80080080 240 50000000"
assert_equal "$(query "$duplicates | .seconds | $micro")" "72000000 72000"
assert_equal "$(query ".variables[].kernel_seconds | $micro")" "50000000 50000000 50000000"

echo "Records that a crash loses count at the pace of the others"
build life.c -D_GNU_SOURCE queued_device.o -Wl,--export-dynamic-symbol=ompt_start_tool
assert_status 137 proftally offload --format=json -o report.json ./life killed 10
assert_equal "$(query ".launches, (.kernel_seconds | $micro)")" "10 50000000"
