#!/bin/bash
# Checks `proftally offload` on this machine's NVIDIA GPU. It needs the driver, and no network.
# Usage: run.sh [--host] [CHECK...]
#
# The checks are totals (of bytes), findings, restore, clean, example, times and overhead. --host uses
# libomptarget's host devices instead. Times and overhead are then shown, but not judged.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export OFFLOAD_PACKED=gpu OFFLOAD_RELEASE=19
if [[ ${1:-} == --host ]]; then
  OFFLOAD_PACKED=host
  shift
fi
(($#)) || set -- totals findings restore clean example times overhead

export PROFTALLY_BUILD
PROFTALLY_BUILD=$(mktemp -d)
trap 'rm -rf "$PROFTALLY_BUILD"' EXIT
"$here/unpack/ld.so" --library-path "$here/unpack" "$here/unpack/zstd" -dc --long=27 \
  "$here/contents.tar.zst" | tar -x -C "$PROFTALLY_BUILD"

if [[ $OFFLOAD_PACKED == gpu ]]; then
  # libomptarget asks for libcuda.so, and a driver without the toolkit may have only libcuda.so.1.
  driver=${CUDA_DRIVER:-$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p | awk '/libcuda\.so\.1 .*x86-64/ && !seen++ { print $NF }')}
  if [[ ! -e $driver ]]; then
    echo "NVIDIA's driver was not found. Name its libcuda.so.1 in CUDA_DRIVER, or use --host." >&2
    exit 2
  fi
  ln -s "$(realpath "$driver")" "$PROFTALLY_BUILD/lib/libcuda.so"
fi

failures=0
for check; do
  echo "== $check"
  if timeout 900 bash "$PROFTALLY_BUILD/tests/e2e/offload/$check.sh"; then
    echo "passed"
  else
    echo "FAILED"
    failures=$((failures + 1))
  fi
done
echo "$(($# - failures)) of $# checks passed on the $OFFLOAD_PACKED."
((failures == 0))
