# Profiling adds at most 15% to 100,000 regions that map two arrays, and 2.5% to a solver.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

[[ $OFFLOAD_PACKED == gpu ]] && pairs=9 || pairs=1
status=0

nanoseconds() {
  local start
  start=$(date +%s%N)
  "$@" >stdout
  echo $(($(date +%s%N) - start))
}

# measure MOST_PERCENT COMMAND...: runs alternate, and the median pair counts.
measure() {
  local percent
  for _ in $(seq "$pairs"); do
    nanoseconds "${@:2}"
    nanoseconds proftally offload -o report.txt "${@:2}"
  done >durations
  percent=$(paste - - <durations | awk '{ printf "%.1f\n", 100 * ($2 / $1 - 1) }' | sort -g |
    sed -n "$(((pairs + 1) / 2))p")
  echo "${*:2}: $percent% (at most $1%)"
  awk -v percent="$percent" -v most="$1" 'BEGIN { exit percent > most }' || status=1
}

shopt -s inherit_errexit
build offload_regions.c -O2
build offload_solver.c -O2
measure 15 ./offload_regions arrays
measure 2.5 ./offload_solver
[[ $OFFLOAD_PACKED == host ]] || exit $status
