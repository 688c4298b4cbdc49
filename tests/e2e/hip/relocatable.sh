# With -fgpu-rdc every unit has a table of the same sections, which are counted once.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

build=(-O1 -fprofile-instr-generate -fcoverage-mapping)
make_twin kernels "${build[@]}"
make_twin second "${build[@]}"
link_twin kernels second
# The packaged lld is older than the compiler, and cannot read its bitcode: compile that first.
rm "$SCRATCH/tools/lld"
cat >"$SCRATCH/tools/lld" <<'SCRIPT'
#!/bin/bash
for argument; do
  if [[ -f $argument && $(head -c 2 "$argument") == BC ]]; then
    clang-23 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O1 -c -x ir "$argument" -o "$argument.o"
    argument+=.o
  fi
  arguments+=("$argument")
done
exec lld-22 "${arguments[@]}"
SCRIPT
chmod +x "$SCRATCH/tools/lld"
clang-23 -c "$SUPPORT/driver.c"
"${HIPCC[@]}" "${ARCHITECTURES[@]}" -fgpu-rdc "${build[@]}" "$SUPPORT"/{kernels,second}.hip \
  "${HIP_FLAGS[@]}" -Wl,driver.o -L. -lamdhip64 -Wl,--allow-shlib-undefined,-rpath,"$PWD" -o program

for STANDIN_MEMORY in no-hsa variables; do
  run ./program split repeat
  assert_equal "$(counts split profiles)" "64 10"
  assert_equal "$(counts odd_or_even profiles)" "10 5"
  assert_equal "$(entry_count repeat profiles)" 64
done
assert_equal "$(calls copy)" 7 "copies: two tables, the version and four sections"
proftally report profiles --binaries=. --all-sources --format=lcov -o report.info
assert_contains report.info DA:14,10
