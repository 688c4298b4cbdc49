# The report names the tests that ran a line, and shows one test's own view.
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need chromium node
build_sign
collect raw/negative.profraw ./sign
collect 'raw/<b>"zero.profraw' ./sign a
for i in {0..9}; do collect "raw/positive$i.profraw" ./sign a b; done
proftally report --per-test raw --write=html:out --write=html:single.html
timeout 200 node "$HERE/browser/tests.js"

proftally report raw --format=html -o out
assert_equal "$(ls out)" $'control.js\ncoverage\nindex.html\nproftally-functions.js\nstyle.css'
