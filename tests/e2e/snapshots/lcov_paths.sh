# An lcov file's paths are taken from where it lies, and from other worktrees to this one.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir -p project/{web/{src,coverage},api/src} && cd project || exit
start_checkout
printf 'a\nb\n' | tee web/src/index.js >api/src/index.js
commit base web api
record() { printf 'SF:%s\nDA:1,%s\nDA:2,%s\nend_of_record\n' "$1" "$2" "$2"; }
record 'src\index.js' 1 >web/coverage/lcov.info
record src/index.js 0 >api/lcov.info
assert_equal "$(hits web/coverage/lcov.info api/lcov.info)" 'index.js 1:0 2:0 index.js 1:1 2:1'
assert_contains stdout "SF:$PWD/api/src/index.js"
assert_equal "$(cd web && hits ../api/lcov.info --exclude=web)" 'index.js 1:0 2:0'
record api/src/index.js 1 >ran.info
assert_equal "$(figure baseline.lines_gained ran.info --baseline=api/lcov.info)" 2

cp api/lcov.info copy.info
assert_fails 'copy.info: SF:src/index.js could be' proftally report copy.info
assert_equal "$(hits copy.info ran.info --path-equivalence=src,api/src)" 'index.js 1:1 2:1'

git worktree add -q ../sibling
record "${PWD%/*}/sibling/api/src/index.js" 2 >sibling.info
assert_equal "$(hits ran.info sibling.info)" 'index.js 1:3 2:3'
mkdir ../stranger && cp -r api ../stranger
record "${PWD%/*}/stranger/api/src/index.js" 2 >stranger.info
assert_equal "$(hits ran.info stranger.info)" 'index.js 1:1 2:1'

sed -i 1s/a/z/ api/src/index.js
assert_status 2 proftally report api/lcov.info --since=main --fail-under-lines=100
