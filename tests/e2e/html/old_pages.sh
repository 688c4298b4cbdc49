# A new report removes the pages of files that are gone, and nothing else.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir -p old/deep kept
echo 'int main(void) { return 0; }' >main.c
for name in old/deep/a kept/b kept/c kept/d; do echo "int ${name##*/}(void) { return 0; }" >$name.c; done
build p main.c old/deep/a.c kept/*.c
collect p.profraw ./p
proftally report p.profraw --format=html -o out/
pages=out/coverage$PWD

cp "$pages/kept/b.c.html" "$pages/kept/copy.html"
echo 'my notes' >"$pages/kept/c.c.html"
mv "$pages/kept/d.c.html" moved.html
ln -s "$PWD/moved.html" "$pages/kept/d.c.html"
proftally report p.profraw main.c --format=html -o out/coverage/inner
find out -not -type d | grep -v '/a.c.html$\|/b.c.html$' | sort >expected

proftally report p.profraw main.c --format=html -o out/
find out -not -type d | sort >left
assert_same left expected
assert_equal "$(ls "$pages")" $'kept\nmain.c.html'
