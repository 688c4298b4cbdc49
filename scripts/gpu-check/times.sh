# The report's times are within a factor of two of those that the program measures when run alone.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build timed.c
./timed >alone
read -r sends kernel fetches <alone
profile ./timed
echo "device: $(query '.devices[] | "\(.type), with \(.times) times"')"
[[ $OFFLOAD_PACKED == host || $(query '.devices[].type') == sm_* ]] || fail "it did not run on a GPU"

status=0
# compare FIELD SECONDS
compare() {
  local reported
  reported=$(query "[.constructs[] | select(.kind != \"target data\").$1] | add")
  echo "$1: $reported reported, $2 measured"
  awk -v a="$reported" -v b="$2" 'BEGIN { exit !(a < 2 * b && b < 2 * a) }' || status=1
}
compare seconds_to_device "$sends"
compare kernel_seconds "$kernel"
compare seconds_from_device "$fetches"
[[ $OFFLOAD_PACKED == host ]] || exit $status
