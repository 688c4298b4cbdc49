# Ranks take the same files from a folder as `merge`, and pass over one that vanishes.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

mkdir in
for name in a in/b in/.proftally.tmp1 in/b.damaged in/b.damaged2; do text_profile f 1 1 >"$name"; done
same_as_one_machine 2 in
assert_equal "$(counts f actual)" 1

# Rank 1 gets the pipe and both files of the folder, and reads them in order.
mkfifo pipe
cp a in/goes
{ rm in/goes && cat a; } >pipe &
assert_status 0 cluster 2 -j1 a a a pipe in -o actual
assert_same stderr /dev/null
assert_equal "$(counts f actual)" 5
