# Replayed runs give what following them step by step gives, which a second thread forces.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build brief.c
# facts OUTPUT ARGUMENT...: the report without what depends on times or addresses.
facts() {
  assert_status 139 proftally offload --format=json -o report.json ./brief "${@:2}" 2>crash.txt
  jq 'del(.command, .devices[].pid) | .findings |= map(select(.bytes / .count > 64)) |
    walk(if type == "object" then with_entries(select(.key | test("second|latency|address|presumed") | not))
         elif type == "array" then sort else . end)' report.json >"$1"
}
for seed in $(seq "${SEEDS:-4}"); do
  facts followed "$seed" threaded
  facts replayed "$seed"
  assert_same replayed followed
  assert_equal "$(query '.findings | length > 5')" true "many findings"
  assert_equal "$(query '.devices[0].mappings | sort_by(.name)[] | .name, .dynamic_references')" \
    "in[0:SIZE] 1 out[0:SIZE] 1 resident 2" "the table at the crash"
done
