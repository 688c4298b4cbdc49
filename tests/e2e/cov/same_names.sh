# Different functions with one name: build ids tell them apart, or a warning names them.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
printf 'int main(void) {\n  return 0;\n}\n' >a.c
printf 'int main(void) {\n  int n = 0;\n  return n;\n}\n' >b.c
printf 'int main(int n, char **v) {\n  return n > 3 ? 1 : 0;\n}\n' >c.c
for name in a b c; do
  printf 'int shared(void) { return 1; }\n' >shared.c
  compile $name -Wl,--build-id $name.c shared.c
done
profile a
assert_status 0 cov report b -object a -object c
assert_same stderr /dev/null
assert_equal "$(lines a.c b -object a)" "1:1 2:1 3:1"
assert_equal "$(lines b.c b -object a)" "1:0 2:0 3:0 4:0"
assert_equal "$(lines c.c a -object c)" "1:0 2:0 3:0"
compile alone -Wl,--build-id b.c
assert_equal "$(lines b.c alone 2>stderr)" "1:0 2:0 3:0 4:0"
assert_contains stderr "none of its counts belong to alone"

# Both ran: that settles a main without branches, but not one with them.
cp c.c d.c
compile d -Wl,--build-id d.c
profile c d
assert_status 0 cov report c -object d
assert_contains stderr "function main at $PWD/c.c:1 (c) and at $PWD/d.c:1 (d)"
profile a b
assert_status 0 cov report a -object b
assert_same stderr /dev/null

# The profile's binaries are found by their ids.
id=$(readelf -n b | sed -n 's/.*Build ID: //p')
assert_fails "Missing binary ID: $id" cov report a -check-binary-ids
mkdir -p "debug/.build-id/${id:0:2}"
mv b "debug/.build-id/${id:0:2}/${id:2}.debug"
assert_status 0 cov report a -check-binary-ids -debug-file-directory debug
assert_contains stdout b.c

compile a -Wl,--build-id=none a.c
compile b -Wl,--build-id=none b.c
profile a
assert_status 0 cov report a -object b
assert_contains stderr "the profile cannot tell the two apart"
