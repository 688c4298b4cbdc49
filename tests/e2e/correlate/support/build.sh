# shellcheck shell=bash
source "$TESTS/e2e/show/support/compare.sh"
need clang++-22
mkdir source
cp "$TESTS"/e2e/correlate/support/*.{cpp,h} source/

# build_and_run NAME ORIGIN FLAG...: makes ./NAME and NAME.profraw. ORIGIN is debug-info, binary, or
# "" for an ordinary profile. CXX chooses the compiler.
build_and_run() {
  "${CXX:-clang++-22}" -g -Wl,--build-id -mllvm -disable-vp ${2:+-mllvm -profile-correlate="$2"} \
    "${@:3}" source/{main,other}.cpp -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
}

# build_id BINARY
build_id() {
  readelf -n "$1" | sed -n 's/.*Build ID: //p'
}
