#!/bin/bash
# Packs an installation that needs no library, as FOLDER/proftally-NAME.tar.gz. It is built on
# Debian, after `install-deps.sh tarballs`. Usage: scripts/make-tarball.sh linux|windows|macos|freebsd FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
case ${1:-}:${2:+folder} in
linux:folder) system=static name=linux-$(uname -m) ;;
windows:folder | freebsd:folder) system=$1 name=$1-x86_64 ;;
macos:folder) system=$1 name=$1-arm64 ;;
*) sed -n 's/^#.*Usage/usage/p' "$0" >&2 && exit 2 ;;
esac
build=${PROFTALLY_CROSS_BUILD:-$root/build-$system}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/proftally

"$root/scripts/build-for.sh" "$system"
cmake --install "$build" --prefix "$prefix" >"$work/log"

# add_runtime NAME COMPILER: what `proftally flags` would otherwise build on first use.
add_runtime() {
  PROFTALLY_CACHE=$work/cache "$prefix/bin/proftally" flags --link --cc="$2" >"$work/log"
  install -Dm644 -t "$prefix/lib/proftally/$1" "$work/cache/runtimes/$1"-*/libproftally_rt.a
}

if [[ $1 == linux ]]; then
  add_runtime x86_64-linux-musl musl-gcc
  add_runtime i386-linux-gnu 'gcc -m32 -idirafter /usr/include/x86_64-linux-gnu'
  add_runtime aarch64-linux-gnu aarch64-linux-gnu-gcc
fi

# The program has these libraries in it, and so their notices must go with it.
licences=$prefix/share/doc/proftally/licences
packages=(lib{cjson,deflate,iberty,inih,md,sqlite3,xxhash,zstd}-dev)
case $1 in
linux) packages+=(libc6-dev libdw-dev) ;;
windows)
  packages+=(mingw-w64-x86-64-dev)
  install -Dm644 "${XDG_CACHE_HOME:-$HOME/.cache}/proftally/library-sources/tre/debian/copyright" \
    "$licences/libtre-dev"
  ;;
esac
for package in "${packages[@]}"; do
  install -Dm644 "/usr/share/doc/$package/copyright" "$licences/$package"
done

mkdir -p "$2"
tar -C "$work" --owner=0 --group=0 --sort=name -czf "$2/.proftally.tar.gz" proftally
mv "$2/.proftally.tar.gz" "$2/proftally-$name.tar.gz"
echo "$2/proftally-$name.tar.gz"
