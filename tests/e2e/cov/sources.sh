# Finding, filtering and reading source files.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
mkdir "old é"
printf 'int main(void) {\n  /* caf\xe9 */\n  return 0;\n}\n' >"old é/a b.c"
(cd "old é" && compile ../p "a b.c" && compile ../relative -fcoverage-compilation-dir=. "a b.c")
profile p
cov show p >expected
assert_contains expected "    3|      1|  return 0;"

sed -i 's/$/\r/' "old é/a b.c"
assert_status 0 cov show p
assert_same expected stdout
assert_same stderr /dev/null

mv "old é" new
assert_status 0 cov show p
assert_contains stderr "a b.c: No such file or directory; if the sources have moved"
for options in "" "new/a b.c" new; do
  cov show p -path-equivalence=/else,/where "-path-equivalence=$PWD/old é/,$PWD/new" ${options:+"$options"} >actual
  assert_same expected actual
done
profile relative
cov show relative "-compilation-dir=$PWD/new" >actual
assert_same expected actual
assert_fails "takes FROM,TO" cov show p -path-equivalence=new

sed -i 2,3d "new/a b.c"
assert_status 0 cov show relative "-compilation-dir=$PWD/new"
assert_contains stderr "has changed since it was compiled"

# No path in a binary leads out of the output folder.
mkdir -p deep/er
(cd deep/er && compile ../../climber -fcoverage-compilation-dir=. "../../new/a b.c")
(cd deep/er && proftally cov show -empty-profile ../../climber -o out)
assert_equal "$(find . -name '*.c.txt')" "./deep/er/out/coverage/new/a b.c.txt"

name=$(printf 'quote"back\\slash\xff.c')
echo 'int main(void) { return 0; }' >"$name"
compile odd "$name"
proftally cov export -empty-profile odd | python3 -m json.tool >/dev/null

assert_status 0 cov report relative odd
assert_contains stderr "odd: is a program or library"
assert_contains stderr "put -object before it"
