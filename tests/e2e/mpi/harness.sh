# `launch` forgives an mpirun that hangs after its ranks have ended, and nothing else.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

# The stand-in reports an abort, and then becomes a program of the given name that never ends.
cat >"$SCRATCH/tools/mpirun" <<'SH'
#!/bin/bash
echo "note: rank 0, on here, stops the job" >&2
exec "./$1" 300
SH
chmod +x "$SCRATCH/tools/mpirun"
hash -r
cp "$(command -v sleep)" launcher
cp launcher proftally-mpi
export LAUNCH_PATIENCE=2
assert_status 1 launch launcher
assert_status 124 launch proftally-mpi
assert_contains stderr "ranks outlived their job"
