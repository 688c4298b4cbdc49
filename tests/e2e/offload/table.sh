# Tables and bytes agree with LIBOMPTARGET_INFO's, over seeded series of constructs.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

need python3
build random_maps.c
for seed in $(seq "${SEEDS:-4}"); do
  for tool in "${TOOL_STATES[@]}"; do
    OMP_TOOL=$tool LIBOMPTARGET_INFO=36 profile ./random_maps "$seed"
    python3 "$HERE/programs/compare_log.py" stderr || fail "seed $seed with OMPT $tool"
  done
done
