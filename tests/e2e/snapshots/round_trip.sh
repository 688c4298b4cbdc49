# A snapshot gives every format again, and shards add up to one run of all their tests.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang++-22 sqlite3
mkdir first && cd first || exit
start_checkout
cat >a.cpp <<'CPP'
#include <cassert>
#define BOTH(a, b) ((a) && (b))
template <class T> T half(T x) { return x > 2 ? x / 2 : x; }
inline int rare(int x) { return x + 1; }
int main(int n, char **) {
  assert(n < 9);
  if (BOTH(n > 1, n < 3))
    return half(0);
#ifdef OTHER_PLATFORM
  n += rare(n);
#endif
  if (n > 50)
    return 1; // LCOV_EXCL_LINE
  return int(half(0.0));
}
CPP
commit base a.cpp
compile() { clang++-22 "${COVERAGE[@]}" -fcoverage-mcdc a.cpp -o app "$@"; }
compile
for shard in 1 2 3; do
  # shellcheck disable=SC2046 # one argument for each number
  collect $shard.profraw ./app $(seq 2 $shard)
  proftally report $shard.profraw --write=snapshot:$shard.tally >/dev/null
done

# same_result 'INPUT...' 'INPUT...'
same_result() {
  local format inputs side
  for side in 1 2; do
    read -ra inputs <<<"${!side}"
    rm -rf "side$side" && mkdir "side$side"
    for format in text lcov json markdown html codecov exclusions totals; do inputs+=("--write=$format:side$side/$format"); done
    assert_status 0 proftally report "${inputs[@]}" --show-expansions --show-instantiations
  done
  [[ ${3:-} ]] && rm -r side?/{html,json} # the vectors come in another order
  diff -r side1 side2
}
same_result 1.profraw 1.tally
same_result '1.profraw 2.profraw 3.profraw' '3.tally 1.tally 2.tally' sum
same_result '1.profraw 2.profraw 3.profraw' '1.tally 2.profraw 3.tally' sum
assert_contains side2/text 'MC/DC      100.0%  2 of 2'
assert_equal "$(sqlite3 1.tally "SELECT value FROM about WHERE key = 'commit'")" "$(git rev-parse HEAD)"
assert_equal "$(sqlite3 1.tally 'SELECT path, lines, lines_covered, uncovered_lines FROM files')" 'a.cpp|9|7|4,8'
assert_equal "$(hits 1.tally --exclude-line=rare --exclude-function=half)" 'a.cpp 5:1 6:1 7:1 8:0 12:1 14:1 15:1'

# A diff limits the report, but not its snapshot.
proftally report 1.profraw --since=main --write=snapshot:limited.tally >/dev/null 2>&1
same_result 1.tally limited.tally

# Another platform, in another checkout with other line ends; then a place with no sources at all.
git clone -q . ../second && cd ../second || exit
sed -i 's/$/\r/' a.cpp
compile -DOTHER_PLATFORM
assert_status 0 proftally run --write=snapshot:../other.tally -- ./app
mkdir -p ../bare/shards && cp ../other.tally ../first/2.tally ../bare/shards/
rm -r ../first
cd ../bare || exit
assert_equal "$(hits shards)" 'a.cpp 3:2 4:1 5:2 6:2 7:2 8:1 10:1 12:1 14:1 15:1'
assert_equal "$(figure instantiations.count shards)" 5

cd ../second || exit
echo '// edited' >>a.cpp && compile
assert_status 0 proftally run --write=snapshot:edited.tally -- ./app
assert_fails '../other.tally and edited.tally are for different versions of' proftally report ../other.tally edited.tally
assert_fails 'the profiles and ../other.tally are for different' proftally report .proftally ../other.tally
assert_status 0 proftally report ../other.tally
assert_contains stderr 'a.cpp: has changed since'
