# A run sees only its own profiles, and removes only those of earlier runs.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

build_sign
mkdir .proftally kept
collect .proftally/users.profraw ./sign
collect kept/users.profraw ./sign
for _ in 1 2; do
  LLVM_PROFILE_FILE=ignored.profraw assert_status 0 proftally run --format=lcov -- ./sign
  assert_contains stdout DA:1,1
  assert_status 0 proftally run --format=lcov --profile-dir=kept -- ./sign
  assert_contains stdout DA:1,1
done
assert_equal "$(find . -name '*.profraw' | cut -d/ -f2 | sort | xargs)" '.proftally .proftally kept kept kept'
test -s .proftally/users.profraw

# A run that is still going keeps its profiles, and gets those of a run inside it.
assert_status 0 proftally run --format=lcov -- sh -c './sign; ./sign; proftally run -- ./sign >/dev/null'
assert_contains stdout DA:1,3

# The command may change folder, and the folder's name may look like a pattern.
mkdir 'a%2Fb %p' && cd 'a%2Fb %p' || exit
assert_status 0 proftally run --binaries=.. -o out.info --format=lcov -- sh -c "cd / && $SCRATCH/work/sign"
assert_contains out.info DA:1,1
assert_contains stdout '4 of 8'

# The command itself is found outside the current folder.
PATH=$SCRATCH/work:$PATH assert_status 0 proftally run sign --format=is-an-argument
assert_contains stdout sign.c
