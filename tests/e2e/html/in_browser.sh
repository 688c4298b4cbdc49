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
timeout 200 node "$HERE/browser/checks.js"
