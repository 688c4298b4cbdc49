# One archive serves clang 13 to 23, and each one's own llvm-profdata reads the result.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

for version in $CLANG_VERSIONS; do
  need "clang-$version"
  export CC=clang-$version PROFDATA=llvm-profdata-$version
  if [[ $version == 23 ]]; then PROFDATA=$BUILD/libexec/proftally/llvm-profdata; else need "$PROFDATA"; fi

  # The front end does not say which version it emits.
  build_script front "${COVERAGE[@]}" "${COMPILE[@]}" -Werror
  PROFTALLY_COUNTERS=private run_killed front.profraw ./front threads 2 300000 kill
  assert_calls tick 600000 front.profraw
  assert_sets front.profraw 4

  build_script ir "${PGO[@]}"
  run "ir$version/%m.profraw" ./ir call 100 copy 300
  run_killed "ir$version/%m.profraw" ./ir call 100 kill
  assert_calls usual 180 "ir$version"/*
  assert_value seldom:20
  assert_value 257:1
done
