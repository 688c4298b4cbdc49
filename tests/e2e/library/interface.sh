# The library shows the header's functions and nothing else, and cannot print or exit.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

provide_compilers
use_prefix "$BUILD"
header=$BUILD/include/proftally/proftally.h
cc -std=c99 -fsyntax-only -x c "$header"
clang++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c++ "$header"

grep -oE '\bproftally_[a-z_]+\(' "$header" | tr -d '(' | grep -v _handler | sort -u >declared
nm -D --defined-only "$BUILD/lib/libproftally.so" |
  sed -n 's/.* T \(.*\)@@PROFTALLY_.*/\1/p' | sort >shared
assert_same declared shared
assert_equal "$(nm -D --defined-only "$BUILD/lib/libproftally.so" | grep -vc PROFTALLY_)" 0
nm -g --defined-only "$BUILD/lib/libproftally.a" | awk 'NF == 3 { print $3 }' | sort >static
assert_same declared static

nm -D -u "$BUILD/lib/libproftally.so" >needed
assert_contains needed malloc
if grep -E ' (std(out|err)|_*v?f?printf|f?puts|perror|_?exit|abort|signal|sigaction)\b|demangle' needed; then
  fail "the library may print, exit or need libiberty at run time"
fi

printf '#include <proftally/proftally.h>\n#include <stdio.h>\n%s\n' \
  'int main(void) { return printf("proftally %s\n", proftally_version()) < 0; }' >version.c
read -ra flags <<<"$(pkg-config --static --cflags --libs proftally)"
cc version.c "${flags[@]/#-lproftally/-l:libproftally.a}" -o version
assert_equal "$(LD_LIBRARY_PATH='' ./version)" "$(proftally --version | sed -n 1p)"
