# A poor file system gets one message and the best fallback, and the program never notices.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need strace
use_checked_runtime
build_script script "${PGO[@]}"

# faulty SETTING WORD...: ends with status 9, in a pool.
faulty() {
  assert_status 9 env "$1" LLVM_PROFILE_FILE=out/%m.profraw \
    ./script "${@:2}" exit 9
}

# check SETTING MESSAGE: three runs keep every count.
check() {
  rm -rf out
  for _ in 1 2 3; do faulty "$1" tick 2 call 10 write; done
  if [[ $2 ]]; then assert_one_message "$2"; else assert_equal "$(cat stderr)" ""; fi
  assert_calls tick 6 out/*.profraw
  assert_value usual:27
}

check FAULTS=forgetful-locks ""
assert_files out 1
check FAULTS=no-mmap "No such device"
assert_files out 1
check FAULTS=no-locks "No locks available"
check SPACE=6000 "No space left on device"
assert_files out 1

# Threads that find no room for counters of their own stay exact in those that the process has.
build_script script "${PGO[@]}" "${COMPILE[@]}"
rm -rf out
run_killed out/%m.profraw ./script kill
PROFTALLY_COUNTERS=private faulty SPACE="$(stat -c%s out/*)" threads 2 100000 write threads 2 10
assert_equal "$(cat stderr)" ""
assert_calls tick 200020 out/*

# assert_loss CAUSE: the last line says that counts were lost, and why.
assert_loss() {
  tail -n 1 stderr >last
  assert_contains last "$1; these counts are not saved"
}

# Where nothing can be written, what was there stays.
cp out/* before
faulty SPACE=0 tick 1 write status
assert_loss "No space left on device"
assert_equal "$(cat stdout)" -1 "the result of writing"
assert_same out/* before
rm -rf out
faulty FAULTS=read-only tick 1
assert_loss "Read-only file system"
assert_status 9 env LLVM_PROFILE_FILE=script/p.profraw ./script exit 9
assert_loss "Not a directory"

# A limit on file size raises no signal, even when it also stops the message.
limited() (ulimit -f "$1" && LLVM_PROFILE_FILE=p.profraw exec ./script tick 2 exit 9)
assert_status 9 limited 6
assert_one_message "File too large"
assert_calls tick 2 p.profraw
assert_status 9 limited 0
[[ ! -e p.profraw ]] || fail "the earlier run's profile passes for this one's"

only_with tracers

# Temporary names that lead elsewhere are passed over.
mkdir planted
echo keep >precious
LLVM_PROFILE_FILE=planted/p.profraw strace -f -e renameat -o trace ./script tick 1 fork
ln -s ../precious "$(grep -o '[^"]*/\.proftally\.[0-9]*' trace)"
run planted/p.profraw ./script tick 1 fork
assert_folded planted/p.profraw
assert_equal "$(cat precious)" keep
assert_files planted 1

# A pool that cannot be read once is not taken for a damaged one.
rm -rf out
run out/%m.profraw ./script tick 1
pool=$(echo "$PWD"/out/*)
for turn in 1 2 3 4 5; do
  LLVM_PROFILE_FILE=out/%m.profraw strace -o trace -P "$pool" \
    -e inject=pread64:error=EIO:when=$turn ./script tick 1 2>stderr
  assert_one_message "Input/output error; the counts go to a file of their own"
done
assert_calls tick 6 out/*

# The program keeps no descriptor of the runtime's, and its signal mask and handlers are its own.
# Only the first 28 signals are compared, as each libc treats 32 and 33 in its own way.
# shellcheck disable=SC2016
state='ls /proc/$PPID/fd; grep -E "^Sig(Ign|Pnd)" /proc/$PPID/status | cut -c1-7,18-; grep ^SigBlk /proc/self/status'
on_host clang-22 -I"$ROOT/include" "${PGO[@]}" "$SUPPORT/script.c" -o bare
run p.profraw ./bare shell "$state"
mv stdout expected
run p.profraw ./script write shell "$state"
assert_same stdout expected
