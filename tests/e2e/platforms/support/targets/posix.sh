# shellcheck shell=bash disable=SC2034
# Short: abnormal_exit fork modules touched_file
# The back end for macOS and FreeBSD, on Linux.
TARGET_OPTIONS=(-DPT_PLAIN_POSIX)
LACKS=(
  [private]="private counters need Linux's GS register"
  [seccomp]="only Linux has such filters"
  [hooks]="POSIX cannot keep the host from replacing or blocking the SIGBUS handler"
  [direct-calls]="POSIX reaches the kernel only through libc, and so through mocks of it"
  [tidy-unloading]="without the runtime in the program, a library cannot tell dlclose from exit"
)
