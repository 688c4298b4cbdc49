# A missing, wrong or stripped binary is an error, never an empty or scrambled profile.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/build.sh"

need objcopy
build_and_run program debug-info -fprofile-generate
build_and_run rebuilt debug-info -fprofile-generate -O2
merge() { proftally merge -o out.profdata "$@"; }

assert_fails "--debug-info" merge program.profraw
assert_fails "first merge it" proftally show program.profraw
assert_fails "not from this one" merge program.profraw --debug-info=rebuilt
assert_fails "absent: No such file" merge program.profraw --debug-info=absent
assert_fails "no correlation records" merge program.profraw --binary-file=program
objcopy --strip-debug program stripped
assert_fails "no debug info describes" merge program.profraw --debug-info=stripped
assert_fails "not instrumented" proftally show --debug-info="$BASH"

# Without ids, the size of the counters still tells the two builds apart.
objcopy --remove-section=.note.gnu.build-id rebuilt anonymous
assert_status 1 merge program.profraw --debug-info=anonymous

assert_fails "only one of" merge program.profraw --debug-info=program --binary-file=program
assert_fails "need --correlate" merge program.profraw --debuginfod
assert_fails "--correlate needs" merge program.profraw --correlate=binary
[[ ! -e out.profdata ]] || fail "a failed merge wrote its output"

# Moving the counters leaves the first few records pointing outside them.
objcopy --change-section-vma __llvm_prf_cnts+40 program moved 2>/dev/null
assert_status 0 proftally show --debug-info=moved --max-debug-info-correlation-warnings=1
assert_equal "$(grep -c 'outside their section' stderr)" 1
assert_contains stderr "more damaged record"
