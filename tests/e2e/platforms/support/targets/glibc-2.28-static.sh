# shellcheck shell=bash disable=SC2034
# Short: touched_file
# shellcheck source=tests/e2e/platforms/support/targets/glibc-2.28.sh
source "$(dirname "${BASH_SOURCE[0]}")/glibc-2.28.sh"
IS_STATIC=1
SHARE=6
RUSTC_OPTIONS=(-Ctarget-feature=+crt-static)
LACKS+=([sanitizers]="they cannot be linked statically")
LACKS+=([libraries]="a static program has none")
LACKS+=([linkers]="gold cannot drop unused sections from its libpthread.a")
