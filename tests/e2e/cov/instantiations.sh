# A line that ran in any instantiation shows its count, and totals count it once.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need llvm-cov-22
cat >p.cpp <<'CODE'
int sum;
template <class T> void add(T) {
  if constexpr (sizeof(T) == 1) {
    return;
  }
  sum++;
  auto step = [] {
    return 2;
  }; step(); step();
}
template <class T> int sign(T n) {
  if (n < 0)
    return -1;
  return 1;
}
struct Text { Text(int) {} Text(const Text &) {} };
template <class T> struct Holder {
  Holder(T &value)
      : first(value),
        second(1) {}
  T first;
  int second;
};
int main() {
  add('c'); add(7); add(8); add(9L);
  int number = 1;
  Text text(1);
  Holder<int> a(number), b(number);
  Holder<Text> c(text);
  return sign(-1) + sign(1.0);
}
CODE
compile p -std=c++17 p.cpp
profile p
assert_equal "$(lines p.cpp p | grep -oE '\b(2|4|6|8|13|14|19|20):[0-9]+' | xargs)" \
  "2:4 4:1 6:3 8:6 13:1 14:1 19:3 20:3"
assert_equal "$(total branches p)" 2/2
assert_equal "$(total branches p --totals=llvm)" 1/2

cov export p -format=lcov >p.lcov
assert_contains p.lcov "LF:$(grep -c ^DA: p.lcov)"
assert_contains p.lcov "LH:$(grep -c '^DA:.*,[1-9]' p.lcov)"
same_as_llvm report p -show-instantiation-summary
"$ROOT/scripts/trace_coverage.py" proftally llvm-cov-22 p -instr-profile p.profdata >trace
assert_contains trace "ran in an instantiation"
