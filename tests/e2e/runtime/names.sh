# File name patterns, and names that are not ordinary files.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need llvm-readelf-22
build_script script -fprofile-instr-generate=compiled.profraw
id=$(llvm-readelf-22 -n script | awk '/Build ID/ { print $3 }')

run "" ./script tick 1
assert_calls tick 1 compiled.profraw
llvm-profdata-22 show --binary-ids compiled.profraw >shown
assert_contains shown "$id"

# Without %m a run replaces the last one, but its own children add to it.
run "" ./script tick 2 shell './script tick 3' shell './script tick 4'
assert_calls tick 9 compiled.profraw

mkdir "temp é"
TMPDIR="temp é" run "%tnew/folder/%h-%b-%c%x.profraw" ./script tick 1 names
name="temp é/new/folder/$(uname -n)-$id-.profraw"
assert_equal "$(cat stdout)" "$name temp é/new/folder/ 1"
assert_calls tick 1 "$name"

LLVM_PROFILE_FILE=%p.profraw ./script tick 2 &
wait $!
assert_calls tick 2 $!.profraw

assert_status 0 env -u TMPDIR LLVM_PROFILE_FILE=%t/p.profraw ./script tick 3
assert_one_message "TMPDIR is not set"
assert_calls tick 3 default.profraw
assert_status 0 env LLVM_PROFILE_FILE="$(printf '%05000d' 0)" ./script tick 4
assert_one_message "too long"
assert_calls tick 4 default.profraw
assert_status 0 env LLVM_PROFILE_VERBOSE=1 ./script
assert_contains stderr "the profile goes to $PWD/compiled.profraw"

LLVM_PROFILE_FILE=/dev/stdout ./script tick 5 | cat >piped.profraw
assert_calls tick 5 piped.profraw
mkfifo unread
assert_status 0 env LLVM_PROFILE_FILE=unread ./script
assert_one_message "not saved"
[[ -p unread ]] || fail "the pipe was replaced"

# A link may lead to a profile, but not to anything else.
ln -s target.profraw link.profraw
run link.profraw ./script tick 1
run link.profraw ./script tick 6 fork
assert_calls tick 6 target.profraw
[[ -L link.profraw ]] || fail "the link was replaced"
echo keep >target.profraw
assert_status 0 env LLVM_PROFILE_FILE=link.profraw ./script tick 7
assert_one_message "cannot write through the link"
assert_equal "$(cat target.profraw)" keep
assert_calls tick 7 link.*-0.profraw
