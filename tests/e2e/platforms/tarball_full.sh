# The Linux tarball, installed as the GitHub recipe does it, needs no build for any of its targets.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/packaging/support/common.sh"
source "$HERE/support/stand_in.sh"

need clang-22 rustc curl readelf musl-gcc aarch64-linux-gnu-gcc
build_for static
PROFTALLY_CROSS_BUILD=$CROSS flock "$CROSS/lock" "$ROOT/scripts/make-tarball.sh" linux . >log
follow_doc recipes.md 'GitHub Actions'
mkdir runner
URL=file://$(tail -n 1 log | xargs realpath) RUNNER_TEMP=$PWD/runner GITHUB_PATH=path \
  github_step 'Install proftally'
PATH=$(<path):${PATH/"$BUILD/bin:"/}
assert_equal "$(command -v proftally)" "$PWD/runner/proftally/bin/proftally"
assert_lacks <(readelf -l "$(command -v proftally)") INTERP

export PROFTALLY_CACHE=$PWD/cache
CC=clang-22 assert_status 0 "$TESTS/native/check.sh"
for compiler in musl-gcc 'clang-22 -m32' 'clang-22 --target=aarch64-linux-gnu'; do
  assert_status 0 proftally flags --link --cc="$compiler"
  assert_contains stdout "$PWD/runner/proftally/lib/proftally/"
done
[[ ! -e cache ]] || fail "a runtime was built"
