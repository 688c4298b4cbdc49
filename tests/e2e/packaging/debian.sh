# The Debian packages name their dependencies, keep MPI apart, and work when moved.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need dpkg-deb dpkg-shlibdeps man pkg-config
provide_compilers
package DEB
dpkg-deb --field packages/proftally_*.deb Depends >depends
for library in libc6 libdeflate libdw libelf libmd; do assert_contains depends "$library"; done
assert_lacks depends mpi
dpkg-deb --contents packages/proftally_*.deb >contents
assert_lacks contents proftally-mpi
assert_contains contents usr/share/doc/proftally/copyright
dpkg-deb --info packages/proftally_*.deb postinst >actions
assert_contains actions ldconfig

if [[ -e $BUILD/bin/proftally-mpi ]]; then
  dpkg-deb --field packages/proftally-mpi_*.deb Depends >depends
  assert_contains depends mpi
  dpkg-deb --contents packages/proftally-mpi_*.deb >contents
  assert_contains contents usr/bin/proftally-mpi
  assert_contains contents proftally-mpi-merge.1
fi

dpkg-deb --extract packages/proftally_*.deb root
mv root/usr "$SCRATCH/moved"
check_installation "$SCRATCH/moved"
