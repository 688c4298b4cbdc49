# Well-written programs get no findings, with OMPT and without.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build clean.c
build objects.cpp -fno-exceptions -fno-threadsafe-statics
mapfile -t names < <(grep -oP 'CASE\(\K\w+' clean.c)
for tool in "${TOOL_STATES[@]}"; do
  for name in "${names[@]}" objects; do
    # That case has the host use device addresses, as only host devices allow.
    [[ $name != native_library || ${OFFLOAD_PACKED:-} != gpu ]] || continue
    [[ $name == objects ]] && program=./objects || program=./clean
    OMP_TOOL=$tool profile "$program" "$name"
    assert_equal "$(query '.bytes_to_device > 0')" true "activity in $name"
    assert_equal "$(findings)" "" "findings in $name with OMPT $tool"
  done
done
