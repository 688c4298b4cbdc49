# A pool that the first release's runtime left after a kill is read whole, and left as it is.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

# From that release's support/script.c, as `script tick 5 threads 2 10 kill`.
mkdir pool
gzip -dc "$SUPPORT/first_release.profraw.gz" >pool/old.profraw
assert_equal "$(segments pool/old.profraw)" 3
assert_calls tick 25 pool/*
assert_value usual:18

build_script script "${PGO[@]}"
run pool/%m.profraw ./script tick 1
assert_calls tick 26 pool/*

only_with 64-bit

# A run that is given that very file as a part of its own adds to it.
__LLVM_PROFILE_RT_INIT_ONCE=$PWD/pool/old.profraw run pool/old.profraw ./script tick 100
assert_calls tick 125 pool/old.profraw
