# Usage: emulate.sh QEMU COMMAND...   Runs the command where the kernel hands aarch64 programs to
# QEMU, so that they can be executed like any other. That holds only in a user namespace of the
# command's own, which takes root and Linux 6.7.
set -euo pipefail

if [[ $1 != --inside ]]; then
  outside=$(readlink /proc/$$/ns/user)
  { # Only a process outside can give the namespace more than one user.
    while [[ $(readlink /proc/$$/ns/user) == "$outside" ]]; do sleep 0.01; done
    for map in uid_map gid_map; do echo "0 0 65536" >/proc/$$/$map; done
  } &
  exec unshare --user --mount --keep-caps bash "$0" --inside "$@"
fi

while [[ -z $(</proc/$$/gid_map) ]]; do sleep 0.01; done
if ! mount -t binfmt_misc none /proc/sys/fs/binfmt_misc; then
  echo "SKIP: binfmt_misc for a user namespace is missing"
  [[ ${CI:-} == true ]] && exit 1 || exit 77
fi
header='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
echo ":aarch64:M::$header:$mask:$2:" >/proc/sys/fs/binfmt_misc/register
exec "${@:3}"
