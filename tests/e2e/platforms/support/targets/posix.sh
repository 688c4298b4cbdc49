# shellcheck shell=bash disable=SC2034
# The back end for macOS and FreeBSD, on Linux.
TARGET_OPTIONS=(-DPT_PLAIN_POSIX)
LACKS=([private]="private counters need Linux's GS register")
