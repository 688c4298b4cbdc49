# Each kind of exclusion leaves out what it names, and every report says so.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang++-22 python3
start_checkout
mkdir -p src/gen tests
cat >src/a.cpp <<'CPP'
#include <cassert>
void say(int);
#define LOG(x) do { if ((x) > 3) say(x); } while (0)
#define TWICE(x) do { LOG(x); LOG(x); } while (0)
namespace debug {
void dump(int x) {
  say([x] { return x; }());
}
}
int marked(int x) // GCOVR_EXCL_FUNCTION
{
  return x;
}
int work(int x) {
  TWICE(x);
  if (x > 5) {
    LOG(x ?
        1 : 2);
    say(0); // never
  }
  if (x > 6) {
    assert(x);
    assert(0);
  }
  return x;
}
CPP
echo 'void say(int) {}' >src/gen/say.cpp
echo 'int work(int); int main() { return work(0); }' >tests/main.cpp
clang++-22 "${COVERAGE[@]}" src/a.cpp src/gen/say.cpp tests/main.cpp -o app
assert_status 0 proftally run -- ./app
assert_contains stdout 'Excluded   1 function, 4 lines and '

assert_equal "$(files --exclude=tests --exclude='*/gen/*')" a.cpp
assert_equal "$(files --include='src/*.cpp')" a.cpp
assert_equal "$(files --include=src --exclude=a.cpp)" say.cpp
assert_equal "$(cd src && files --include='gen/*')" say.cpp
assert_equal "$(files --include=src --include=lib)" 'a.cpp say.cpp'
assert_contains stderr '--include=lib matches no source'

only=(--include=a.cpp)
assert_equal "$(misses "${only[@]}")" 'a.cpp 6 7 8 17 18 19 20 22'
assert_equal "$(misses "${only[@]}" --include-assertions)" 'a.cpp 6 7 8 17 18 19 20 22 23 24'
assert_equal "$(misses "${only[@]}" --exclude-function='^debug::dump\(')" 'a.cpp 17 18 19 20 22'
assert_equal "$(figure functions.count "${only[@]}" --exclude-function=_ZN5debug)" 1
assert_equal "$(misses "${only[@]}" --exclude-line='// never$')" 'a.cpp 6 7 8 17 18 22'
assert_equal "$(misses "${only[@]}" --exclude-macro='LO?')" 'a.cpp 6 7 8 19 20 22'
assert_equal "$(figure branches.covered "${only[@]}" --exclude-macro=LOG --exclude-macro=TWICE)" 2
assert_equal "$(hits "${only[@]}" --exclude-macro=LOG >/dev/null && grep -c '^BRDA:15,' stdout)" 1

all=(--exclude=tests --exclude-macro=LOG --exclude-line=never --exclude-function=dump)
assert_status 0 proftally report "${all[@]}" --format=exclusions
for text in 'tests/main.cpp:1: excluded the file: --exclude=tests' \
  'src/a.cpp:17: excluded the code in lines 17-18: --exclude-macro=LOG' \
  'src/a.cpp:19: excluded line 19: --exclude-line=never' 'lines 6-8: --exclude-function=dump' \
  'lines 11-13: GCOVR_EXCL_FUNCTION' 'the failing side in line 22: assert'; do
  assert_contains stdout "$text"
done
for format in text html markdown lcov json cobertura sonarqube codecov github editor badge; do
  assert_status 0 proftally report "${all[@]}" --format=$format -o -
  assert_contains <(cat stdout stderr) '1 file, 3 functions, 10 lines and'
done
assert_fails 'cannot go with' proftally report --totals=llvm --exclude-line=never
