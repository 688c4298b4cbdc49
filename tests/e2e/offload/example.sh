# The example has the findings that its report shows, and its fix has none.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

cp "$ROOT"/examples/offload/*.c .
build wasteful.c
build fixed.c
assert_status 0 proftally offload -o report.txt ./wasteful
mv stdout expected
listed() { grep -oP '^ +\d+\. \K.*' "$1" | sort; }
assert_equal "$(listed report.txt)" "$(listed "$ROOT/examples/offload/report.txt")"
assert_contains report.txt round_trip

profile ./fixed
assert_same stdout expected
assert_equal "$(findings)" ""
