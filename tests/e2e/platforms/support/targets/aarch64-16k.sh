# shellcheck shell=bash disable=SC2034
# Short: touched_file
# shellcheck source=tests/e2e/platforms/support/targets/aarch64-64k.sh
source "$(dirname "${BASH_SOURCE[0]}")/aarch64-64k.sh"
export QEMU_PAGESIZE=16384
SHARE=1
LACKS+=([rust]="it runs with the other two sizes, and the short test must do without it")
