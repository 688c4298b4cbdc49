# Clang ends a line at a lone CR, and git does not. Counts, markers and changes go by clang's lines.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
printf 'int main(int n, char **v) {\r  if (n > 5)\r    return 1; // LCOV_EXCL_LINE\r  return 0;\r}\r' >old.c
printf '/* a\rb */\nint idle(int x) {\n  x++;\n  return x;\n}\n' >mixed.c
echo app >.gitignore
commit base .
sed -i 's/x++/x--/' mixed.c
build app -g old.c mixed.c
assert_status 0 proftally run -- ./app
assert_equal "$(hits)" 'mixed.c 3:0 4:0 5:0 6:0 old.c 1:1 2:1 4:1 5:1'
assert_lacks stderr 'has changed'
assert_equal "$(hits --since=main)" 'mixed.c 4:0'

sed -i 's/> 5/> 6/' old.c
build app -g old.c mixed.c
assert_status 0 proftally run -- ./app
assert_equal "$(hits --since=main)" 'mixed.c 4:0 old.c 1:1 2:1 4:1 5:1'
assert_lacks stderr warning
