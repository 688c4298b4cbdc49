# Lines, branches and decisions of random programs have the counts that the programs record.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need clang-14 clang-19 clang++-22 clang-23 python3
for version in 14 19 22 23; do
  python3 -B "$HERE/generator/check.py" "clang-$version" $((100 * version)) 4
done
