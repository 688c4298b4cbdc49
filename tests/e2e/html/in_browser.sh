# The report works in a real browser, offline, and on a file of 50,000 lines.
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need chromium node
mkdir -p src/util tests
cp "$HERE/programs/cache.cpp" src/
echo 'int unused() { return 0; }' >src/util/unused.cpp
echo '[[gnu::constructor]] void ready() {}' >tests/ready.cpp
{
  echo 'int early() { return 0; }'
  seq -f '// line %g' 2 49999
  echo '[[gnu::constructor]] void late() {}'
  echo 'int last() { return 0; }'
} >src/huge.cpp
build cache src/*.cpp src/util/*.cpp tests/*.cpp -fcoverage-mcdc
proftally run --format=html -o out -- ./cache
proftally report --format=html -o single.html --ignore-filename-regex=huge
proftally report --format=html -o adjacent.html src/util/unused.cpp src/huge.cpp

# A second project, with macros, templates, long lines, exclusions, a baseline and a diff.
mkdir second
cd second || exit
cp "$HERE/programs/misses.cpp" .
{
  echo '#include <stdlib.h>'
  for i in {1..400}; do echo "int wide$i() { return 0; } //$(printf ' word%.0s' {1..90})"; done
  echo 'int spare() { return 1; } // LCOV_EXCL_LINE'
  echo '[[gnu::constructor]] void either() {'
  printf '%s\n' '  if (getenv("BEFORE"))' '    wide1();' '  else' '    wide2();' '}'
} >wide.cpp
build p misses.cpp wide.cpp -fcoverage-mcdc -fno-rtti
BEFORE=1 proftally run --format=snapshot -o base.tally -- ./p
proftally run --format=html -o out --baseline=base.tally -- ./p
proftally report --format=html -o single.html
printf '%s\n' '--- a/misses.cpp' '+++ b/misses.cpp' '@@ -18 +18 @@' '-x' '+        return 1;' >change.diff
proftally report --format=html -o changed --diff=change.diff
proftally report --format=html -o both --diff=change.diff --baseline=base.tally
mkdir include
echo '#define REQUIRE(x) if (x) if (x > 0) return 0' >include/require.h
printf '%s\n' '#include <require.h>' 'int main(int count, char **) {' '  REQUIRE(count);' '}' >system.cpp
build include/q system.cpp -isystem include
collect q.profraw include/q
proftally report q.profraw --binaries=include --format=html -o system
cd .. || exit
timeout 200 node "$HERE/browser/checks.js"
