# Seeded storms of 64 processes on one pool. STORM_SEED and STORM_ROUNDS change them.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

on_host clang-22 -O1 ${EMULATOR:+-DLONGEST_PAUSE=80000} "$SUPPORT/storm.c" -o storm
build worker "${PGO[@]}" "${COMPILE[@]}" -DWORKER "$SUPPORT/storm.c"
mkdir rounds
export LLVM_PROFILE_FILE=pool/%m.profraw
rounds=$(repeats 200)
[[ -z $EMULATOR ]] || rounds=$((rounds / 3)) # for each size of page
assert_status 0 ./storm "${STORM_SEED:-$((1 + SHARE))}" "${STORM_ROUNDS:-$rounds}" ./worker
assert_equal "$(cat stderr)" "" "messages"
read -r least most <stdout

as_text rounds/*
as_text pool/*.profraw
ticks=$(first_counter tick llvm.txt)
((least <= ticks && ticks <= most)) || fail "$ticks ticks, not $least to $most"

./worker
assert_files pool 1
assert_folded pool/*
assert_calls tick $((ticks + 100)) pool/*
