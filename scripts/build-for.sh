#!/bin/bash
# Builds proftally on Debian for another system, in build-SYSTEM. `install-deps.sh test` installs
# the compilers. --quick leaves optimisation out, which suits a test and saves most of the time.
# Usage: scripts/build-for.sh [--quick] windows|macos|freebsd|static [CMAKE OPTION...]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/proftally
zig=${PROFTALLY_TOOLCHAINS:-$HOME/.cache/proftally/toolchains}/zig/bin/zig
level=2
[[ ${1:-} != --quick ]] || { level=0 && shift; }
system=${1:-}
build=${PROFTALLY_CROSS_BUILD:-$root/build-$system}
prefix=$cache/libraries-$system-O$level
libraries=(sqlite3 libzstd libdeflate cjson libinih libmd xxhash libiberty)
AR=llvm-ar-22

case $system in
windows)
  compiler=(clang-22 --target=x86_64-w64-windows-gnu)
  libraries+=(tre)
  options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DPROFTALLY_STATIC=ON
    -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres -DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-fuse-ld=lld)
  ;;
macos)
  compiler=("$zig" cc --target=aarch64-macos)
  options=(-DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64
    -DCMAKE_INSTALL_NAME_TOOL="$(command -v llvm-install-name-tool-22)")
  ;;
freebsd)
  compiler=("$zig" cc --target=x86_64-freebsd)
  # zig lacks what __builtin_cpu_supports calls, which is the same code on any ELF system.
  options=(-DCMAKE_SYSTEM_NAME=FreeBSD -DCMAKE_SYSTEM_PROCESSOR=amd64
    -DCMAKE_C_STANDARD_LIBRARIES="$(x86_64-linux-gnu-gcc -print-libgcc-file-name)")
  ;;
static)
  compiler=(cc) AR=ar
  libraries=(cjson) # Debian has archives of the others
  options=(-DPROFTALLY_STATIC=ON -DCMAKE_PREFIX_PATH="$prefix")
  ;;
*) sed -n 's/^# Usage/usage/p' "$0" >&2 && exit 2 ;;
esac
if [[ ${compiler[0]} == "$zig" ]]; then
  compiler+=(-fno-sanitize=undefined -g0) # zig adds both of its own accord
fi
if [[ $system != static ]]; then
  export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
  options+=(-DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}"=ONLY" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER
    -DCMAKE_AR="$(command -v $AR)" -DCMAKE_RANLIB="$(command -v llvm-ranlib-22)")
fi

mkdir -p "$cache"
CC=${compiler[*]} CFLAGS="-O$level -fPIC" AR=$AR \
  flock "$cache/libraries.lock" "$root/scripts/build-libraries.sh" "$prefix" "${libraries[@]}"
CC=${compiler[*]} cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "${options[@]}" \
  -DPROFTALLY_OPTIMIZATION="$level" "${@:2}"
ninja -C "$build" --quiet
