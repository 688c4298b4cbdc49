# --diff limits the report and its thresholds to changed lines.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need git
git init -q
mkdir 'sûr lib' build
build_sign
echo 'int other(void) { return 0; }' >'sûr lib/sign.c'
build sign sign.c 'sûr lib/sign.c'
collect p.profraw ./sign

# Lines 1, 3 and 5 are new; of these, 5 never ran.
cp sign.c final.c
sed -i '1s/static //; 3s/-1/-2/; 5d' sign.c
cp sign.c before.c
git add sign.c 'sûr lib'
cp final.c sign.c
git diff --no-color --no-ext-diff >change.diff
expected='sign.c 1:1 3:1 5:0'
assert_equal "$(hits p.profraw --diff=change.diff)" "$expected"
assert_equal "$(git diff -U0 --no-prefix | hits p.profraw --diff=-)" "$expected"
assert_equal "$(git -c diff.mnemonicPrefix=true diff | hits p.profraw --diff=-)" "$expected"
assert_equal "$({ diff -u before.c sign.c || true; } | hits p.profraw --diff=-)" "$expected"
assert_equal "$(sed '1s/^/\xef\xbb\xbf/; s/$/\r/' change.diff | hits p.profraw --diff=-)" "$expected"
assert_equal "$(cd build && hits ../p.profraw --binaries=.. --diff=../change.diff)" "$expected"

assert_status 0 proftally report p.profraw --diff=change.diff --fail-under-lines=66
assert_contains stdout '2 of 3 changed'
assert_status 2 proftally report p.profraw --diff=change.diff --fail-under-lines=67

# git quotes this name.
git add sign.c
sed -i 's/return 0/return 1/' 'sûr lib/sign.c'
assert_equal "$(git diff | hits p.profraw --diff=-)" 'sign.c 1:0'
assert_contains stdout 'sûr lib/sign.c'

for format in text html lcov json cobertura markdown; do
  assert_status 0 proftally report p.profraw --diff=/dev/null --fail-under-lines=100 --format=$format
done
assert_fails 'not a unified diff' proftally report p.profraw --diff=<(git diff --color=always)
assert_fails truncated proftally report p.profraw --diff=<(head -n 7 change.diff)
