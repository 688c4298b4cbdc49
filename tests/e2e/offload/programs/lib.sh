# shellcheck shell=bash
# Shared by the offload tests. OFFLOAD_RELEASE names another release of LLVM to run them with.
# In the folder of `make gpu-check`, OFFLOAD_PACKED says which programs to use: gpu or host.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
RELEASE=${OFFLOAD_RELEASE:-22}
if [[ ! ${OFFLOAD_PACKED:-} ]]; then
  need clang-22 "clang-$RELEASE" jq
  OPENMP=/usr/lib/llvm-$RELEASE/lib
  COMPILER=("clang-$RELEASE")
  if ((RELEASE != 22)); then
    OPENMP=$TOOLCHAINS/openmp-$RELEASE$OPENMP
    COMPILER+=(-isystem "$OPENMP/clang/$RELEASE/include" -L"$OPENMP")
    export LD_LIBRARY_PATH=$OPENMP
  fi
  [[ -e $OPENMP/libomptarget.so ]] || missing "libomptarget $RELEASE"
fi
# shellcheck source=tests/e2e/offload/programs/packed_name.sh
. "$HERE/programs/packed_name.sh"
# For OMP_TOOL. Release 16 has no OMPT for devices.
TOOL_STATES=(disabled)
((RELEASE == 16)) || TOOL_STATES+=(enabled)
export OMP_NUM_THREADS=2 KMP_BLOCKTIME=0 OMP_TARGET_OFFLOAD=mandatory
cp "$HERE"/programs/*.[ch]* .
ulimit -c 0

# build SOURCE [FLAG...]: a program for the host devices, named after its source.
build() {
  if [[ ${OFFLOAD_PACKED:-} ]]; then
    ln -sf "$BUILD/bin/ld.so" . # where the packed programs expect their loader
    ln -sf "$(realpath -e "$ROOT/$OFFLOAD_PACKED/$(packed_name "$@")")" "${1%.*}"
    return
  fi
  "${COMPILER[@]}" -g -O1 -fopenmp -fopenmp-extensions \
    "-fopenmp-targets=$(uname -m)-pc-linux-gnu" -o "${1%.*}" "$@"
}

# profile COMMAND...: the command must succeed. Leaves report.json.
profile() {
  assert_status 0 proftally offload --format=json -o report.json -- "$@"
}

# query FILTER: from report.json, on one line.
query() {
  jq -r "$1" report.json | paste -sd' '
}

# variable NAME FIELD...
variable() {
  local fields
  fields=$(printf '.%s,' "${@:2}")
  query ".variables[] | select(.name == \"$1\") | ${fields%,}"
}

# findings: KIND:VARIABLE:LINE:COUNT for each, sorted.
findings() {
  query '[.findings[] | "\(.kind):\(.variable):\(.line):\(.count)"] | sort[]'
}

# line FILE MARK: the number of the line with the comment MARK, or of the next if it is all comment.
line() {
  awk -v mark="/* $2 */" 'index($0, mark) { print NR + ($1 == "/*") }' "$1"
}
