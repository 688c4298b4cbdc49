# Series of patches are composed, and --since asks git.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir project && cd project || exit
start_checkout
cat >a.c <<'C'
int main(int n, char **v) {
  n++;
  n *= 2;
  if (n > 9) {
    n--;
  }
  return 0;
}
C
commit base a.c
git checkout -qb topic
sed -i 's/    n--;/&\n    n -= 2;/' a.c && commit one a.c
git mv a.c 'b é.c' && git commit -qm two
sed -i '1i // one\n// two' 'b é.c' && commit three 'b é.c'
git checkout -q main
echo 'int later(void) { return 0; }' >later.c && commit later later.c
git checkout -q topic
build app 'b é.c'
assert_status 0 proftally run -- ./app

expected='b é.c 8:0'
git config diff.noprefix true && git config color.ui always && git config diff.external false
assert_equal "$(hits --since=main)" "$expected"
git config --remove-section diff && git config --remove-section color
assert_equal "$(mkdir sub && cd sub && hits --since=main)" "$expected"
assert_equal "$(git format-patch main --stdout | hits --diff=-)" "$expected"
assert_equal "$(git log -p --reverse main.. | hits --diff=-)" "$expected"
assert_fails 'its new side is not' proftally report --diff=<(git diff main... | sed 's/^@@ -3,\([0-9]*\) +5/@@ -3,\1 +4/; s/^@@ -1,\([0-9]*\) +1,/@@ -1,\1 +2,/')
assert_fails 'does not follow' proftally report --diff=<(git show HEAD && git show HEAD)

assert_fails "parted from '--output=x'" proftally report --since=--output=x
assert_fails 'not both' proftally report --since=main --diff=/dev/null
git clone -q --depth=1 --no-single-branch "file://$PWD" ../shallow
cd ../shallow || exit
assert_fails 'this clone is shallow' proftally run --since=origin/main -- touch ran
[[ ! -e ran ]] || fail 'the command ran before the mistake was found'
