# Under wine, a kill before each write in turn leaves a profile with each count once.
# Labels: full
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"

windows_clang -w -c "$SOURCES/killer.c"
build mingw app.exe program.c -fprofile-generate killer.o

# run_until_killed POINT POOL: counts 4 if it gets as far as main, and sets `added` and `status`.
run_until_killed() {
  rm -f ran
  status=0
  KILL_AT=$1 LLVM_PROFILE_FILE=$2/%m.profraw wine app.exe work 4 mark ran 2>stderr || status=$?
  [[ $status == [09] && ! -s stderr ]] || fail "status $status at write $1: $(<stderr)"
  added=0
  [[ ! -e ran ]] || added=4
}

# A file with a live process in it cannot be shortened, so what a kill leaves there is cleared.
hold live/%m.profraw app.exe work 400 wait go
total=400
for ((point = 1; ; point++)); do
  run_until_killed $point live
  assert_calls tick $((total += added)) live/*
  ((!added)) || break
done
((point > 5)) || fail "only $point writes"
cp -r live two_segments
release
assert_targets $((total / 4)) $((total * 3 / 4)) live/*

# The last process folds two segments into one, within the file.
for ((point = 1, status = 9, late = 0; status; point++)); do
  rm -rf pool
  cp -r two_segments pool
  run_until_killed $point pool
  late=$((late + (status && added)))
  assert_calls tick $((total + added)) pool/*
  run 0 pool/%m.profraw app.exe work 40
  assert_calls tick $((total + added + 40)) pool/*
  assert_targets $(((total + added + 40) / 4)) $(((total + added + 40) * 3 / 4)) pool/*
  assert_equal "$(find pool -type f | wc -l)" 1 "files after a kill at write $point"
done
((late > 10)) || fail "only $late kills came during the fold"
