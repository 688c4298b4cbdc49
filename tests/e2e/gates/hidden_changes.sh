# A gate sees changes that git would not show, or refuses the diff.
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

untested() { printf 'int %s(int x) {\n  return x;\n}\n' "$1"; }
mkdir origin project
(cd origin && start_checkout && untested s >s.c && commit base s.c)
cd project || exit
start_checkout
git -c protocol.file.allow=always submodule -q add ../origin sub
echo 'int main(void) { return 0; }' >test.c
echo 'test.c -diff' >.gitattributes
printf 'test\nstdout\nstderr\n*.diff\n' >.gitignore
commit base .
git config diff.ignoreSubmodules all

gate() {
  build test test.c sub/*.c
  assert_status "$1" proftally run --fail-under-lines=1 "${@:2}" -- ./test
}
gate 0 --since=main
assert_contains stderr 'no file has changed'

untested a >>test.c
gate 2 --since=main
assert_contains stdout '0 of 3 changed'
for option in --patch --binary; do
  git diff "$option" >change.diff
  gate 1 --diff=change.diff
  assert_contains stderr 'it shows no lines of test.c'
done
git checkout -q test.c

untested t >sub/t.c
gate 2 --since=main
assert_contains stdout '0 of 3 changed'
(cd sub && commit more t.c)
gate 2 --since=main
git diff --ignore-submodules=none >change.diff
gate 1 --diff=change.diff
assert_contains stderr 'it shows no lines of the changed submodule sub/'
gate 0 --diff=change.diff --exclude=/sub

# An edit after the build is one still when it has been committed.
git checkout -q -b work
touch -d '1 minute ago' test sub/*.c
rm .proftally/.proftally.sources
sed -i 's/return 0/return 1/' test.c
commit edit test.c
assert_status 1 proftally report --since=main
assert_contains stderr 'test.c: has changed since it was compiled'
