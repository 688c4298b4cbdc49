#!/bin/bash
# Fuzzes parsers under ASan and UBSan. Usage: scripts/fuzz.sh SECONDS [TARGET...]
# A find is saved in tests/fuzz/inputs/TARGET/, where every later test run replays it.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=$1
shift
(($#)) || mapfile -t targets < <(basename -s .c tests/fuzz/*.c)
targets+=("$@")

cmake -S . -B build-fuzz -G Ninja -DCMAKE_C_COMPILER=clang-22 -DPROFTALLY_TESTS=ON \
  -DPROFTALLY_FUZZ=ON -DPROFTALLY_SANITIZE=address,undefined >/dev/null
ninja -C build-fuzz "${targets[@]/#/fuzz_}"

status=0
for target in "${targets[@]}"; do
  mkdir -p "build-fuzz/corpus/$target"
  "build-fuzz/tests/fuzz_$target" -max_total_time="$seconds" -timeout=20 -rss_limit_mb=3072 \
    -artifact_prefix="tests/fuzz/inputs/$target/" "build-fuzz/corpus/$target" \
    "tests/fuzz/inputs/$target" 2>"build-fuzz/$target.log" || status=1
  echo "$target: $(grep -E '^(Done|SUMMARY)' "build-fuzz/$target.log")"
done
exit "$status"
