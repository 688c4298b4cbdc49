# A buffer holds this process's counts and values, and merges into another run.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

build_script script "${PGO[@]}" "${COMPILE[@]}"
run pool/%m.profraw ./script tick 100 call 100
run pool/%m.profraw ./script tick 2 write threads 2 10 buffer buffer.profraw
assert_calls tick 22 buffer.profraw
assert_value usual:27

run p.profraw ./script tick 1 merge buffer.profraw merge buffer.profraw
assert_equal "$(cat stdout)" $'0 0\n0 0'
assert_calls tick 45 p.profraw
assert_value usual:54

head -c 1000 buffer.profraw >short.profraw
build_script other "${COVERAGE[@]}"
run other.profraw ./other tick 1
run p.profraw ./script tick 1 merge short.profraw merge other.profraw
assert_equal "$(cat stdout)" $'1 1\n1 1'
assert_calls tick 1 p.profraw
