# The command line: errors, exit statuses, where the report goes, and a moved installation.
# Labels: asan
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

assert_fails "no command to profile" proftally offload
assert_fails "--format" proftally offload --format=xml true
assert_status 127 proftally offload -o report ./absent
[[ ! -e report ]] || fail "a command that never ran has a report"
assert_fails "absent/report" proftally offload -o absent/report touch ran
TMPDIR=absent assert_fails absent proftally offload touch ran
[[ ! -e ran ]] || fail "the command ran although its report could not be kept"

assert_status 3 proftally offload -- sh -c 'echo output; echo message >&2; exit 3'
assert_equal "$(<stdout) $(head -n 1 stderr)" "output message"
assert_contains stderr "No offloading"
assert_status 0 proftally offload --format=trace true
jq -e '.traceEvents == []' stderr >/dev/null

profile sh -c "echo damage >\"\$PROFTALLY_OFFLOAD_FOLDER/record\""
assert_contains report.json "could not be read"

mkdir -p "moved é/bin" "moved é/lib/proftally"
cp "$BUILD/bin/proftally" "moved é/bin"
cp "$BUILD/lib/proftally/libproftally_maps.so" "moved é/lib/proftally"
assert_status 0 "moved é/bin/proftally" offload grep -q libproftally_maps /proc/self/maps

needed=$(readelf -d "$BUILD/lib/proftally/libproftally_maps.so" | grep -oP 'NEEDED.*\[\K[^]]*')
assert_equal "$(grep -v '^ld-' <<<"$needed")" libc.so.6
