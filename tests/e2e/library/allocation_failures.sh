# Each allocation in the library's main paths fails in turn: no crash, leak or wrong result.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

provide_compilers
use_prefix "$BUILD"
cc -std=c11 -g "$HERE/support/exhaust.c" -I"$BUILD/include" -L"$BUILD/lib" -lproftally -o exhaust

# build_and_convert NAME FLAGS...: leaves a program and its profile in each of the three forms.
build_and_convert() {
  clang++ "${@:2}" "$HERE/support/subject.cpp" -Wl,--build-id -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
  [[ $1 == lean ]] && return
  proftally merge "$1.profraw" --keep-vtable-symbols -o "$1.profdata"
  proftally merge "$1.profraw" --text -o "$1.proftext"
}
build_and_convert pgo -fprofile-generate -ftemporal-profile -mllvm -enable-vtable-value-profiling
build_and_convert covered -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
build_and_convert lean -fprofile-instr-generate -fcoverage-mapping -mllvm -profile-correlate=binary
head -c 200 pgo.profraw >cut.profraw
: >empty.profraw
# Two hashes of one function that writing folds together, and a conflict of shapes.
printf '%s\n' f 18446744073709551360 1 3 "" f 1152921504606846720 1 4 "" g 1 1 1 "" g 1 2 1 1 >odd.txt

# AddressSanitizer itself gives up if an allocation fails while a thread starts.
if [[ ${PROFTALLY_SANITIZE:-} ]]; then threads=1; else threads=2; fi
mkdir out
./exhaust 1 merge - pgo.profraw
./exhaust 1 merge - pgo.profdata
./exhaust 1 merge - covered.prof{raw,data,text} odd.txt
./exhaust 1 partial - pgo.prof{raw,raw,data,text} cut.profraw empty.profraw
./exhaust "$threads" merge - pgo.prof{raw,raw,raw,data,text} cut.profraw
./exhaust 1 correlate lean lean.profraw
./exhaust 1 coverage covered covered.profraw
./exhaust "$threads" coverage covered covered.profdata
mkdir profiles && cp covered.profraw profiles/
./exhaust 1 report . profiles
assert_equal "$(ls -A out)" merged "what failed writes left behind"
