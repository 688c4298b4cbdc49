# shellcheck shell=bash disable=SC2034
# Short: threads
# shellcheck source=tests/e2e/platforms/support/targets/musl.sh
source "$(dirname "${BASH_SOURCE[0]}")/musl.sh"
IS_STATIC=1
SHARE=4
RUSTC_OPTIONS+=(-Ctarget-feature=+crt-static)
LACKS+=([libraries]="a static program has none")
