#!/bin/bash
# Cross-builds the unit tests for aarch64 and runs them under qemu-user, on Debian. They include the
# NEON kernels. `scripts/install-deps.sh test` installs the compiler and the emulator.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$PWD/build-aarch64
sysroot=${XDG_CACHE_HOME:-$HOME/.cache}/proftally/sysroot-aarch64
triple=aarch64-linux-gnu
packages=(libbz2-1.0 libcjson-dev libcjson1 libcmocka-dev libcmocka0 libdeflate-dev libdeflate0
  libdw-dev libdw1 libelf-dev libelf1 libiberty-dev libinih-dev libinih1 liblzma-dev liblzma5
  libmd-dev libmd0 libsqlite3-0 libsqlite3-dev libxxhash-dev libzstd-dev libzstd1 zlib1g zlib1g-dev)

# Unpacked rather than installed, with package lists of their own: that needs no root, and cannot
# conflict with the machine's own packages.
fetch_sysroot() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  mkdir lists cache
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Dir::State::Status=/dev/null
    -o Acquire::Languages=none)
  # A broken third-party source must not stop this; a missing package still does.
  "${apt[@]}" update || true
  "${apt[@]}" download "${packages[@]}"
  rm -rf "$sysroot"
  mkdir -p "$sysroot"
  for package in *.deb; do dpkg-deb --extract "$package" "$sysroot"; done
  echo "${packages[*]}" >"$sysroot/packages"
)
[[ -e $sysroot/packages && $(<"$sysroot/packages") == "${packages[*]}" ]] || fetch_sysroot

libraries=$sysroot/usr/lib/$triple:$sysroot/lib/$triple
export PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triple/pkgconfig
export QEMU_LD_PREFIX=/usr/$triple QEMU_SET_ENV=LD_LIBRARY_PATH=$libraries
cmake -S . -B "$build" -G Ninja --log-level=WARNING -DPROFTALLY_TESTS=ON -DPROFTALLY_WERROR=ON \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=$triple-gcc \
  -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 -DCMAKE_FIND_ROOT_PATH="$sysroot" \
  -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link,$libraries"
ninja -C "$build" --quiet
ctest --test-dir "$build" -L unit -j "$(nproc)" --output-on-failure --no-tests=error
