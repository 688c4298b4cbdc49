# A copy that undoes a change at its destination is not waste, and finding that out changes nothing.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build restore.c
mapfile -t names < <(grep -oP 'CASE\(\K\w+' restore.c)
copies() { grep -oP 'Copying data from \K(host|device)|Size=\d+' stderr | paste - - | sort | uniq -c; }
for name in "${names[@]}"; do
  export LIBOMPTARGET_INFO=32
  [[ $name != scalar ]] || LIBOMPTARGET_INFO=0
  assert_status 0 ./restore "$name"
  mv stdout expected
  logged=$(copies || true)
  for tool in "${TOOL_STATES[@]}"; do
    OMP_TOOL=$tool profile ./restore "$name"
    assert_same stdout expected
    assert_equal "$(copies || true)" "$logged" "libomptarget's log of $name"
    assert_equal "$(query '.findings[] | select(.kind != "repeated_allocation") | .kind')" "" \
      "findings in $name with OMPT $tool"
  done
done
