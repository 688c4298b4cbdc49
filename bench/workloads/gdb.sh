#!/bin/bash
# One large C++ program with source-based coverage: gdb, 100 runs.
# Usage: gdb.sh DIR   Writes DIR/bin and DIR/raw. About 10 minutes.
set -eu
mkdir -p "$1"/{bin,raw,build,src} && cd "$1"
tar xf "$(dpkg -L gdb-source | grep -m1 '\.tar\.')" -C src --strip-components=1 \
  --exclude='*/testsuite/gdb.*' --exclude='*/sim/*'
flags='-O0 -w -fprofile-instr-generate -fcoverage-mapping'
(
  cd build
  export LLVM_PROFILE_FILE=/dev/null
  ../src/configure CC=clang-22 CXX=clang++-22 CFLAGS="$flags" CXXFLAGS="$flags" \
    LDFLAGS=-fuse-ld=lld --with-system-zlib \
    --disable-{sim,gdbserver,nls,werror,shared,tui,source-highlight,libctf,unit-tests} \
    --without-{python,guile,debuginfod,zstd,expat,lzma,mpfr,xxhash}
  # Current clang refuses this release's trick for finding an enum's underlying type.
  sed -i 's/integer_for_size<sizeof (T), static_cast<bool>(T (-1) < T (0))>::type/integer_for_size<sizeof (T), std::is_signed<typename std::underlying_type<T>::type>::value>::type/' \
    ../src/gdbsupport/enum-flags.h
  make -j"$(nproc)" MAKEINFO=true all-gdb
) >build.log 2>&1
cp build/gdb/gdb bin/

mapfile -t programs < <(find /usr/bin -type f -size +20k -size -200k | sort | head -n 100)
commands=('info functions' 'info files' 'print sizeof(int) * 6.5' 'help all' 'maint info sections')
for run in $(seq 0 99); do
  LLVM_PROFILE_FILE=$(printf 'raw/%04d.profraw' "$run") bin/gdb -nx -batch \
    -ex "${commands[run % 5]}" "${programs[run % ${#programs[@]}]}" >/dev/null 2>&1 || true
done
