# In a real browser, waste stands out, a finding shows its own operations, and the keyboard reaches them.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

need chromium node
build wasteful.c -o cases
cp "$ROOT"/examples/offload/*.c .
build wasteful.c
build fixed.c
assert_status 0 proftally offload --format=html -o report.html ./wasteful
assert_status 0 proftally offload --format=html -o fixed.html ./fixed
assert_status 0 proftally offload --format=html -o late.html ./cases settles
timeout 200 node "$HERE/programs/timeline_checks.js"
