# A source is one file, with one path in every format, however the inputs spell it.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir real && ln -s real link && cd link || exit
start_checkout
mkdir lib build elsewhere
cat >lib/clamp.h <<'C'
static inline int clamp(int v) {
  if (v < 0)
    return 0;
  return v;
}
C
echo '#include "clamp.h"
int low(void) { return clamp(-3); }' >lib/low.c
echo '#include "clamp.h"
int low(void); int main(void) { return low() + clamp(0); }' >lib/main.c
ln -s lib alias

# one_header LOW_OPTIONS MAIN_OPTIONS [REPORT_OPTION...]: each unit takes one path through the header.
one_header() {
  local low main
  read -ra low <<<"$1"
  read -ra main <<<"$2"
  (cd build && clang-22 "${COVERAGE[@]}" "${low[@]}" -c -o low.o &&
    clang-22 "${COVERAGE[@]}" "${main[@]}" -c -o main.o && build app low.o main.o && rm ./*.o)
  rm -rf ../one ../two
  collect p.profraw build/app
  assert_status 0 proftally report p.profraw "${@:3}" --format=lcov --fail-under-lines=100
  assert_equal "$(sed -n "s|^SF:$PWD/||p" stdout | xargs)" 'lib/clamp.h lib/low.c lib/main.c'
  assert_same stderr /dev/null
}
one_header "$PWD/alias/low.c" "$(pwd -P)/lib/main.c"
if on_windows; then rm alias; fi # wine shows it as a second folder, so a search would find two headers
one_header "-ffile-prefix-map=$PWD=. $PWD/lib/low.c" "-ffile-prefix-map=$PWD=/usr/src/app $PWD/lib/main.c"
one_header "-fcoverage-compilation-dir=. ../lib/low.c" "-ffile-prefix-map=$PWD/lib/= -fcoverage-compilation-dir=. $PWD/lib/main.c"
above=${PWD%/*}
cp -r lib ../one && cp -r lib ../two
one_header "$above/one/low.c" "$above/two/main.c" --path-equivalence="$above/one,lib" --path-equivalence="$above/two,lib"
windows="-fcoverage-prefix-map=$PWD/lib/=C:\\CI\\Lib\\ -fcoverage-compilation-dir=C:\\CI"
one_header "$windows $PWD/lib/low.c" "$PWD/lib/main.c"
one_header "${windows//Lib/x} $PWD/lib/low.c" "$PWD/lib/main.c" '--path-equivalence=c:/ci/X,lib'

for format in text markdown json cobertura sonarqube codecov totals html; do
  assert_status 0 proftally report p.profraw '--path-equivalence=c:/ci/X,lib' --format=$format -o -
  assert_contains stdout lib/
  assert_lacks stdout /CI/
done
