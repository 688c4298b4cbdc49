# Every C++ name is demangled in full, whichever clang mangled it.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"
need clang-16 c++filt nm python3

# names SYMBOLS: what a report calls each of them.
names() {
  awk 'BEGIN { print "SF:names.cpp" }
       { printf "FN:%d,%s\nFNDA:1,%s\nDA:%d,1\n", NR, $0, $0, NR }
       END { print "end_of_record" }' "$1" >names.info
  sed 's/.*/;/' "$1" >names.cpp
  assert_status 0 proftally report names.info --format=html -o out
  grep '^\[".*,"1"\],$' out/proftally-functions.js | python3 -c 'import json, sys
for row in sys.stdin:
    print(json.loads(row.rstrip(",\n"))[0])'
}

cat >expected <<'NAMES'
Any::member(int (Any::*)(char) const &, int Pair::*)
Any::operator List<void (int, char)><void, int, char>() &&
Any::operator int*<int>() const
Any::operator<(Any) const
Base::Base(int)
Derived::Derived(int)
Derived::~Derived()
auto outer<double>(double&&)::{lambda(auto:1&&)#1}::operator()<int>(int&&) const
char (*callback<char>(char))(int) noexcept
decltype ({parm#1}+{parm#2}) sum<long>(long, long)
int (&first<int, 2>(int (&) [2])) [2]
void by_value<Pair{1, 2}>()
void call<outer<double>(double&&)::{lambda(auto:1&&)#1}>(outer<double>(double&&)::{lambda(auto:1&&)#1}&&)
void constrained<int, 3, List, char>(int, char)
void enabled<int, 0>(int&&)
void outer<double>(double&&)
void spread<>(List<>)
void spread<int, char>(List<int*, char*>, int const&, char const&)
NAMES
for version in 16 22; do # clang 18 began to mangle constraints and the types of parameters
  "clang-$version" -std=c++20 -w -fno-exceptions -c "$HERE/programs/names.cpp"
  nm names.o | grep -o '_Z.*' >symbols
  names symbols | sort -u >actual
  assert_same actual expected
done

# The functions of the C++ library, as c++filt spells them.
nm -D --defined-only "$(clang-22 -print-file-name=libstdc++.so)" |
  sed -n 's/^[0-9a-f]* [TW] \(_Z[^G@][^@]*\).*/\1/p' | sort -u >symbols
names symbols >actual
c++filt --no-verbose <symbols >expected
assert_same actual expected

# A name of any length is whole, but a type that doubles at each level is cut short.
python3 - >symbols <<'PYTHON'
print("_Z1f" + "5Thing" * 5000)
print("_Z1f1PIiiE" + "".join(f"S_IS{n}_S{n}_E" for n in "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"))
print("_Z1f" + "P" * 100000 + "i")
PYTHON
names symbols >actual
assert_equal "$(head -n1 actual | grep -o Thing | wc -l)" 5000
assert_contains actual 'f(P<int, int>, P<P<int, int>, P<int, int> >, '
assert_contains actual 'P<..., ...>'
assert_equal "$(tail -n1 actual)" "$(tail -n1 symbols)" "a name that nests too deeply"
