# With -fgpu-rdc every unit has a table of the same sections, which are counted once.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

build=(-O1 -fprofile-instr-generate -fcoverage-mapping)
make_twin kernels "${build[@]}"
make_twin second "${build[@]}"
link_twin kernels second
clang-23 -c "$SUPPORT/driver.c"

for driver in --offload-new-driver --no-offload-new-driver; do
  "${HIPCC[@]}" "${ARCHITECTURES[@]}" -fgpu-rdc "$driver" "${build[@]}" \
    "$SUPPORT"/{kernels,second,only_data}.hip "${HIP_FLAGS[@]}" -Wl,driver.o -L. -lamdhip64 \
    -Wl,--allow-shlib-undefined,-rpath,"$PWD" -o program
  for STANDIN_MEMORY in no-hsa variables; do
    run ./program split repeat
    assert_equal "$(counts split profiles)" "64 10" "a kernel, with $driver"
    assert_equal "$(counts odd_or_even profiles)" "10 5"
    assert_equal "$(entry_count repeat profiles)" 64
  done
  assert_equal "$(calls copy)" 7 "copies: two tables, the version and four sections"
  proftally report profiles --binaries=. --all-sources --format=lcov -o report.info
  assert_contains report.info DA:14,10
done
