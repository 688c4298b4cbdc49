# Random programs whose true counts are known, and then with a fault at each system call in turn.
# MODEL_SEEDS and FAULT_SEEDS, each as "FIRST LAST", change the seeds.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with libraries
need python3
use_checked_runtime
ulimit -c 0
build libwork.so "${PGO[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c"
build model "${PGO[@]}" "${COMPILE[@]}" "$SUPPORT/model.c"

read -ra seeds <<<"${MODEL_SEEDS:-$((1 + 100 * SHARE / SHARES)) $((100 * (SHARE + 1) / SHARES))}"
python3 "$SUPPORT/model.py" plain "${seeds[@]}" 24 >runs
read -ra seeds <<<"${FAULT_SEEDS:-1 2}"
for fault in KILL_AT FAIL_AT; do
  python3 "$SUPPORT/model.py" $fault "${seeds[@]}" 8 $((SHARE + 1)) "$SHARES" >runs
  (($(cat runs) > 200 / SHARES)) || fail "only $(cat runs) calls were tried"
done
