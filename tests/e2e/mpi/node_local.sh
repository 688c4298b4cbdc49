# With --node-local each node's files count once, however many ranks it has.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

# Three loopback addresses stand for nodes. In place of ssh, an agent starts each one's daemon
# here, and tells its ranks which folder is their disk. Daemons that share a temporary folder race
# to make it, and mpirun would hand its own setting of that to all of them.
unset OMPI_MCA_orte_tmpdir_base
export TMPDIR=$SCRATCH
cat >agent <<'EOF_AGENT'
#!/bin/sh
export NODE=$1 TMPDIR=$TMPDIR/$1
mkdir -p "$TMPDIR"
shift
exec sh -c "$*"
EOF_AGENT
chmod +x agent
on_nodes() {
  # shellcheck disable=SC2016 # each rank expands its own variables
  launch --mca plm_rsh_agent "$PWD/agent" --mca plm_rsh_no_tree_spawn 1 \
    --mca rtc ^hwloc --host 127.0.0.2:3,127.0.0.3:1,127.0.0.4:4 -np 8 \
    sh -c 'cd "$NODE" && exec "$@"' sh proftally-mpi merge --node-local "$@"
}

mkdir -p 127.0.0.{2,3,4}/profiles
for file in 1 2 3 4 5; do
  text_profile f 1 "$file" >"127.0.0.2/profiles/$file"
  text_profile f 1 "${file}00" >"127.0.0.4/profiles/$file"
done
on_nodes profiles -o "$PWD/actual"
proftally merge 127.*/profiles -o expected
assert_same expected actual
assert_equal "$(counts f actual)" 1515

echo nonsense >127.0.0.3/profiles/bad
assert_status 0 on_nodes profiles --failure-mode=all -o "$PWD/actual"
assert_contains stderr "warning: $(uname -n): profiles/bad: "
assert_contains stderr "1 of 11 inputs was skipped"

assert_fails "expected: all 3 nodes see this one file" on_nodes profiles "$PWD/expected" -o "$PWD/actual"
assert_same expected actual

echo --failure-mode=all >127.0.0.2/options
assert_fails "options: No such file" on_nodes profiles @options -o "$PWD/actual"
