# shellcheck shell=bash
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../lib.sh"

# run_runtime_tests TARGET [TEST...]: these tests of e2e/runtime, or all, for one of targets/.
run_runtime_tests() {
  local names=("${@:2}") name status failed=()
  (($# > 1)) || mapfile -t names < <(basename -s .sh "$TESTS"/e2e/runtime/*.sh)
  for name in "${names[@]}"; do
    status=0 SECONDS=0
    RUNTIME_TARGET=$1 bash "$TESTS/e2e/runtime/$name.sh" >log 2>&1 || status=$?
    echo "$1 $name: status $status after $SECONDS s"
    tail -n 40 log | sed 's/^/    /'
    ((status != 77)) || exit 77
    ((status == 0)) || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || fail "on $1: ${failed[*]}"
}
