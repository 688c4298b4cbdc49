# shellcheck shell=bash disable=SC2034
# Short: abnormal_exit fork modules touched_file
# The back end for macOS and FreeBSD, on Linux.
TARGET_OPTIONS=(-DPT_PLAIN_POSIX)
SHARE=8
LACKS=(
  [private]="private counters need Linux's GS register"
  [seccomp]="only Linux has such filters"
  [linux]="it tests calls that only Linux has"
  [late-hooks]="only Linux shows what older threads block, and lets hooks outlast their library"
  [detours]="a static program, and a sanitizer, call libc past the imports"
  [direct-calls]="POSIX reaches the kernel only through libc, and so through mocks of it"
  [tidy-unloading]="without the runtime in the program, a library cannot tell dlclose from exit"
)
