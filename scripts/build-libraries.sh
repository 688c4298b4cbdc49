#!/bin/bash
# Builds archives of the tools' libraries for another system, from the source packages of this
# machine's Debian or Ubuntu. scripts/build-for.sh calls it.
# Usage: CC=COMPILER CFLAGS=OPTIONS AR=ARCHIVER build-libraries.sh PREFIX LIBRARY...
set -euo pipefail
prefix=$1
shift
sources=${XDG_CACHE_HOME:-$HOME/.cache}/proftally/library-sources
stamp="$CC $CFLAGS $* $(cksum <"$0")"
[[ -e $prefix/stamp && $(<"$prefix/stamp") == "$stamp" ]] && exit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# With package lists of its own, which needs no root and leaves the machine's as they are.
fetch() {
  local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o "Dir::State::Lists=$work/lists"
    -o "Dir::Cache=$work/cache" -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::Etc::SourceList=$work/parts/sources.list" -o Acquire::Languages=none)
  local file package
  mkdir lists cache parts download
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
    [[ ! -e $file ]] || sed 's/^Types:.*/Types: deb-src/; s/^deb /deb-src /' "$file" >"parts/${file##*/}"
  done
  "${apt[@]}" update
  (cd download && "${apt[@]}" source --download-only "$@")
  mkdir -p "$sources"
  for package; do
    dpkg-source --no-check --no-copy -x download/"$package"_*.dsc "$package" >log 2>&1
    if [[ $package == sqlite3 ]]; then
      make -s -C sqlite3 -f Makefile.linux-gcc TOP=. BCC=cc sqlite3.c >log
      mkdir amalgamation && mv sqlite3/sqlite3.[ch] amalgamation && rm -rf sqlite3
      mv amalgamation sqlite3
    fi
    mv -T "$package" "$sources/$package"
  done
}

# library NAME MODULE OPTIONS FILE...: libNAME.a, and MODULE.pc for pkg-config.
library() {
  local file objects=()
  for file in "${@:4}"; do
    objects+=("$1-${#objects[@]}.o")
    printf '%s: ; %s -w %s -c "%s" -o $@\n' "${objects[-1]}" "$CC $CFLAGS" "$3" "$file"
  done >>Makefile
  printf 'all: lib%s.a\nlib%s.a: %s; %s rcs $@ $^\n' "$1" "$1" "${objects[*]}" "$AR" >>Makefile
  printf 'Name: %s\nDescription:\nVersion: 0\nCflags: -I%s\nLibs: -L%s -l%s\n' \
    "$2" "$prefix/include" "$prefix/lib" "$1" >"$2.pc"
}

absent=()
for package; do [[ -d $sources/$package ]] || absent+=("$package"); done
((${#absent[@]} == 0)) || fetch "${absent[@]}"

mkdir -p include/{cjson,libiberty} config
: >config/config.h
for package; do
  from=$sources/$package
  case $package in
  sqlite3)
    library sqlite3 sqlite3 -DSQLITE_OMIT_LOAD_EXTENSION "$from/sqlite3.c"
    cp "$from/sqlite3.h" include
    ;;
  libzstd)
    library zstd libzstd -DZSTD_DISABLE_ASM "$from"/lib/{common,compress,decompress}/*.c
    cp "$from"/lib/zstd{,_errors}.h include
    ;;
  libdeflate)
    library deflate libdeflate "-I'$from'" \
      "$from"/lib/{adler32,crc32,utils,{deflate,zlib}_{,de}compress,*/cpu_features}.c
    cp "$from/libdeflate.h" include
    ;;
  cjson)
    library cjson libcjson -DCJSON_HIDE_SYMBOLS "$from/cJSON.c"
    cp "$from/cJSON.h" include/cjson
    ;;
  libinih)
    library inih inih "" "$from/ini.c"
    cp "$from/ini.h" include
    ;;
  libmd)
    library md libmd "-Iconfig -I'$from/include'" "$from/src/md5.c"
    cp "$from/include/md5.h" include
    ;;
  xxhash) cp "$from/xxhash.h" include ;;
  libiberty)
    library iberty iberty "-I'$from/include' -DHAVE_STDLIB_H -DHAVE_STRING_H -DHAVE_LIMITS_H" \
      "$from"/libiberty/{cp-demangle,rust-demangle,safe-ctype}.c
    cp "$from"/include/{ansidecl,demangle,libiberty}.h include/libiberty
    ;;
  tre)
    # Only bytes, as in the C locale, and no approximate matching.
    printf '#define %s\n' HAVE_SYS_TYPES_H 'TRE_REGEX_T_FIELD value' 'TRE_VERSION "0"' >include/tre-config.h
    library regex regex -Iinclude \
      "$from"/lib/{reg{comp,error,exec},tre-{ast,compile,match-backtrack,match-parallel,mem,parse,stack}}.c
    cp "$from"/lib/{regex,tre}.h include
    ;;
  *) echo "unknown library '$package'" >&2 && exit 2 ;;
  esac
done
make -s -j "$(nproc)" all

rm -rf "$prefix"
mkdir -p "$prefix/lib/pkgconfig"
mv include "$prefix"
mv ./*.a "$prefix/lib"
mv ./*.pc "$prefix/lib/pkgconfig"
echo "$stamp" >"$prefix/stamp"
