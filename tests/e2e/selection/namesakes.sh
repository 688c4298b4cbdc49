# A path from elsewhere is taken for a file of the project only where that is right.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir dependency project
printf '\n\n\nint theirs(int x) {\n  if (x)\n    return 7;\n  return x;\n}\n' >dependency/util.c
cd project || exit
start_checkout
printf 'int ours(int x) {\n  return x;\n}\n' >util.c
echo 'int theirs(int); int main(void) { return theirs(0); }' >main.c
build app ../dependency/util.c util.c main.c
rm -r ../dependency
collect p.profraw ./app
assert_equal "$(hits p.profraw)" 'main.c 1:1 util.c 1:0 2:0 3:0'
assert_contains stderr 'left out 1 source file outside'
assert_lacks stderr 'has changed'

# Nor where its function stands just where ours does.
mkdir ../dependency
printf 'int them(int x) {\n  return x;\n}\n' >../dependency/util.c
echo 'int them(int); int main(void) { return them(0); }' >main.c
build app ../dependency/util.c util.c main.c
rm -r ../dependency
collect p.profraw ./app
assert_equal "$(hits p.profraw)" 'main.c 1:1 util.c 1:0 2:0 3:0'
assert_contains stderr 'left out 1 source file outside'

# But our own file, compiled in a sandbox, is ours.
mkdir ../sandbox
cp util.c ../sandbox
echo 'int ours(int); int main(void) { return ours(0); }' >main.c
build app ../sandbox/util.c main.c
rm -r ../sandbox
collect p.profraw ./app
assert_equal "$(hits p.profraw)" 'main.c 1:1 util.c 1:1 2:1 3:1'

# Windows spells one file in several ways, also after the part that is mapped.
printf 'SF:c:\\ci\\UTIL.c\nDA:1,1\nend_of_record\nSF:C:/CI/Util.c\nDA:1,2\nend_of_record\n' >windows.info
assert_equal "$(hits windows.info "--path-equivalence=c:/ci,$PWD")" 'util.c 1:3'
