# Every file of the tools compiles for macOS and FreeBSD, and the programs link.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/stand_in.sh"

need zig file
build_for --quick macos
assert_contains <(file "$CROSS/bin/proftally") 'Mach-O 64-bit arm64 executable'
build_for --quick freebsd
assert_contains <(file "$CROSS/bin/proftally") 'FreeBSD'
