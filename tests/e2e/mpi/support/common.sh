# Shared by the MPI tests, after lib.sh. All ranks run on this machine and talk over loopback.

need ps setsid mpirun proftally-mpi
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp
export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_odls_base_sigkill_timeout=0 OMPI_MCA_orte_tmpdir_base=$SCRATCH
export HWLOC_COMPONENTS=-gl,-opencl # these would look for an X server and GPUs
export ASAN_OPTIONS=detect_leaks=0  # Open MPI keeps memory to the end

# live_ranks SESSION: the process ids of the ranks that have not ended.
live_ranks() {
  ps -s "$1" -o pid=,stat=,comm= | awk '$2 !~ /^Z/ && $3 == "proftally-mpi" { print $1 }' || true
}

# launch MPIRUN_ARGUMENTS...: after a job aborts, Open MPI 4's mpirun now and then crashes or hangs in
# its own shutdown. That counts as the job's status of 1 only if a rank has said that it stops the
# job, and every rank has in fact ended. A rank that is still there is a hang of ours: status 124.
launch() {
  local launcher ranks status=0
  setsid mpirun "$@" <&0 2>"$SCRATCH/launch.log" &
  launcher=$!
  timeout "${LAUNCH_PATIENCE:-60}" tail --pid="$launcher" -s 0.02 -f /dev/null || status=124
  mapfile -t ranks < <(live_ranks "$launcher")
  if ((status)); then kill -KILL "$launcher" "${ranks[@]}"; fi
  wait "$launcher" 2>/dev/null || status=$?
  cat "$SCRATCH/launch.log" >&2
  if ((status < 124)); then return "$status"; fi
  if ((${#ranks[@]})); then
    echo "launch: ranks outlived their job: ${ranks[*]}" >&2
    kill -KILL "${ranks[@]}" 2>/dev/null || true
    return 124
  fi
  if grep -q 'stops the job' "$SCRATCH/launch.log"; then return 1; fi
  return "$status"
}

# cluster RANKS ARGUMENTS...
cluster() {
  launch -np "$1" proftally-mpi merge "${@:2}"
}

# same_as_one_machine RANKS ARGUMENTS...: the bytes and the warnings, which stay in ./stderr.
same_as_one_machine() {
  proftally merge "${@:2}" -o expected 2>expected.stderr
  assert_status 0 cluster "$@" -o actual
  assert_same expected actual
  assert_same <(warnings expected.stderr) <(warnings stderr)
}

# warnings FILE: sorted, and without the input of a conflict, which a cluster knows only as a share.
warnings() {
  sed -E 's/^(warning: )[^:]*: ([^:]*: (counter overflow|function .* change detected))/\1\2/' "$1" | sort
}

# text_profile FUNCTION HASH COUNTER...
text_profile() {
  printf '%s\n' "$1" "$2" $(($# - 2)) "${@:3}" ""
}
