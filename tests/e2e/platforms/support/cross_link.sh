# shellcheck shell=bash
# Links for macOS and FreeBSD, with the headers and the lists of symbols that come with zig.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../lib.sh"
set -o errtrace
need zig clang-22 ld64.lld-22 llvm-{objdump,readelf,nm}-22

COVERAGE=(-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc)
zig_libc=$(zig env | sed -n 's/.*lib_dir"\? *[=:] *"\(.*\)",/\1/p')/libc
SDK=$BUILD/macos-sdk # at a lasting path, which is part of the cached runtime's name
mkdir -p "$SDK/usr"
[[ -e $SDK/usr/include ]] || ln -sfT "$zig_libc/include/any-macos-any" "$SDK/usr/include"
[[ -e $SDK/usr/lib ]] || ln -sfT "$zig_libc/darwin" "$SDK/usr/lib"
export COVERAGE

# aim_at TARGET [zig|apple]: sets CC and FLAGS. TARGET is PROCESSOR-macos or PROCESSOR-freebsd. For
# macOS the linker is lld unless another is named. An undefined symbol fails any link.
aim_at() {
  TARGET=$1 LINKER=()
  if [[ $1 == *-freebsd || ${2:-} == zig ]]; then
    CC=("$SDK/cc-$1" -fno-sanitize=undefined -g0) # behind a script, as build systems need it
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec zig "${ZIG_DRIVER:-cc}" --target=%s "$@"\n' "$1" >"${CC[0]}.$$"
    chmod +x "${CC[0]}.$$" && mv "${CC[0]}.$$" "${CC[0]}"
    [[ $1 == *-macos ]] || LINKER=("-Wl,-z,defs")
  else
    CC=(clang-22 "--target=${1%-*}-apple-macos11" -isysroot "$SDK")
    LINKER=(-fuse-ld=lld)
    [[ ${2:-} != apple ]] ||
      LINKER=("--ld-path=$(echo "$TOOLCHAINS"/ld64/bin/arm64-*-ld)" -mlinker-version=956)
  fi
  local words
  words=$(proftally flags --compile --link --cc="${CC[*]@Q}")
  eval "FLAGS=($words)"
}

# link_before and link_after OUTPUT ARGUMENT...: with the flags there, relative to the objects.
link_before() { "${CC[@]}" "${LINKER[@]}" "${FLAGS[@]}" -o "$@" && inspect "$1"; }
link_after() { "${CC[@]}" "${LINKER[@]}" -o "$@" "${FLAGS[@]}" && inspect "$1"; }

# inspect BINARY: a file can be mapped over its counters, it has an id, and the runtime is hidden.
inspect() {
  local page=4096 name size start first=0 end=0 id
  [[ $TARGET != aarch64-* ]] || page=16384
  llvm-objdump-22 -h "$1" | awk '$1 ~ /^[0-9]+$/ && $3 !~ /^0+$/ { print $4, $3, $2 }' | sort >sections
  assert_contains sections __llvm_prf_cnts
  while read -r start size name; do
    if ((0x$start < end)) && [[ $name != __llvm_prf_@(data|names|vn?|vnds|vals|vtab|end) ]]; then
      fail "in $1 for $TARGET, $name is on the last page of $first"
    elif [[ $name == __llvm_prf_@(cnts|bits) ]]; then
      ((0x$start % page == 0)) || fail "in $1 for $TARGET, $name starts within a page"
      first=$name end=$(((0x$start + 0x$size + page - 1) / page * page))
    fi
  done <sections

  llvm-nm-22 "$1" >symbols
  assert_contains symbols pt_runtime
  assert_lacks symbols lprof # LLVM's runtime
  if [[ $TARGET == *-macos ]]; then
    id=$(llvm-objdump-22 --macho --private-headers "$1" | sed -n 's/^ *uuid //p' | tr -d - | tr A-F a-f)
    llvm-objdump-22 --macho --exports-trie "$1" >exports
    assert_contains sections __pt_entries_
    grep -qE '__(mod_init_func|init_offsets)' sections || fail "$1 has no constructor"
    assert_lacks <(llvm-nm-22 -m "$1") "dynamically looked up"
  else
    llvm-readelf-22 -nd "$1" >notes
    id=$(sed -n 's/.*Build ID: //p' notes)
    llvm-nm-22 -D --defined-only "$1" | sed '/__st\(art\|op\)_/d' >exports
    assert_contains notes .note.proftally
    assert_contains notes INIT_ARRAY
    assert_contains notes libthr # without which pthread_atfork does nothing
  fi
  ((${#id} >= 16)) || fail "$1 for $TARGET has no id"
  if grep -E ' _?(pt_|__llvm_profile_)' exports; then fail "$1 for $TARGET exports the runtime"; fi
  export BINARY_ID=$id
}

# assert_lines BINARY SOURCE: the tools find that file's lines in it.
assert_lines() {
  proftally cov export --format=lcov --empty-profile "$1" >lines
  assert_contains lines "$2"
}
