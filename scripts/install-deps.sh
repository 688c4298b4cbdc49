#!/bin/bash
# Installs what a job needs on Debian or Ubuntu.
# Usage: install-deps.sh build|demo|test|lint|bench|gpu-check|tarballs...
# A compiler that the machine's sources lack is left out, and its tests are skipped; with CI=true
# that is an error.
set -euo pipefail
lists=$(dirname "$0")/packages
toolchains=${PROFTALLY_TOOLCHAINS:-$HOME/.cache/proftally/toolchains}

unavailable() {
  echo "not available here: $*" >&2
  [[ ${CI:-} != true ]]
}

apt_get() {
  local prefix=()
  [[ $EUID == 0 ]] || prefix=(sudo)
  "${prefix[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 "$@" >/dev/null
}

# install_packages PACKAGE...
install_packages() {
  if ! command -v apt-get >/dev/null; then
    unavailable "apt-get; install the equivalents of: $*"
    return
  fi
  local installed wanted offered absent
  installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  mapfile -t wanted < <(printf '%s\n' "$@" | sort -u | grep -vxFf <(echo "$installed"))
  ((${#wanted[@]})) || return 0

  apt_get update
  mapfile -t offered < <(LC_ALL=C apt-cache policy "${wanted[@]}" |
    awk '/^[^ ]/ { name = substr($1, 1, length($1) - 1) } /Candidate: [0-9]/ { print name }' |
    grep -xFf <(printf '%s\n' "${wanted[@]}"))
  absent=$(printf '%s\n' "${wanted[@]}" | grep -vxFf <(printf '%s\n' "${offered[@]}") | xargs) || true
  [[ -z $absent ]] || unavailable "$absent"
  ((${#offered[@]})) || return 0
  echo "installing ${offered[*]}"
  apt_get install -y --no-install-recommends "${offered[@]}"
}

# install_conda FOLDER PROGRAM SPEC...: skipped if FOLDER already has PROGRAM, a path from its bin.
install_conda() {
  [[ -x $(realpath -m "$toolchains/$1/bin/$2") ]] && return
  if ! command -v micromamba >/dev/null; then
    unavailable "${*:3} (from conda-forge, which needs micromamba)"
    return
  fi
  echo "installing ${*:3}"
  micromamba create -qy -p "$toolchains/$1" -c conda-forge "${@:3}" >/dev/null || unavailable "${*:3}"
}

# unpack_packages FOLDER PACKAGE...: for packages that cannot be installed beside those of another
# release. Skipped if FOLDER exists.
unpack_packages() {
  [[ -d $toolchains/$1 ]] && return
  local work package
  mkdir -p "$toolchains"
  work=$(mktemp -d "$toolchains/unpacking.XXXXXX")
  chmod 755 "$work"
  echo "unpacking ${*:2}"
  if command -v apt-get >/dev/null && apt_get update &&
    (cd "$work" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${@:2}"); then
    for package in "$work"/*.deb; do dpkg -x "$package" "$work/tree"; done
    mv "$work/tree" "$toolchains/$1"
  fi
  rm -rf "$work"
  [[ -d $toolchains/$1 ]] || unavailable "${*:2}"
}

install_openmp() { unpack_packages "openmp-$1" "libomp-$1-dev" "libomp5-$1"; }

install_zig() { install_conda zig zig zig=0.15; }

install_gpu_tools() {
  install_openmp 19
  install_conda cuda ptxas --no-deps cuda-nvcc-tools=12.9 cuda-nvvm-tools=12.9
}

install_toolchains() {
  local version
  for version in 9 17 18 20 21; do
    install_conda "$version" clang {clang,clangxx,compiler-rt,llvm-tools}="$version"
  done
  install_conda 23 clang {clang,clangxx,compiler-rt}=23
  install_conda compiler-rt-windows ../lib/clang --no-deps compiler-rt22_win-64
  install_conda glibc-2.28 ../x86_64-conda-linux-gnu/lib sysroot_linux-64=2.28 lib{gcc,stdcxx}-devel_linux-64=12
  install_zig
  install_conda ld64 arm64-apple-darwin20.0.0-ld ld64_osx-arm64=956.6
  install_openmp 16
  install_gpu_tools
  install_conda cargo-llvm-cov cargo-llvm-cov cargo-llvm-cov
  install_conda cargo-nextest cargo-nextest cargo-nextest
  command -v rustc >/dev/null || install_conda rust rustc rust
  version=$(PATH=$PATH:$toolchains/rust/bin rustc --version | cut -d' ' -f2) || return 0
  install_conda "rust-std-windows-$version" ../lib/rustlib --no-deps \
    "rust-std-x86_64-pc-windows-msvc=$version"
}

files=("$lists/build.txt")
packages=()
toolchains_wanted=false gpu_tools_wanted=false zig_wanted=false
for job; do
  case $job in
  build) ;;
  demo) command -v clang >/dev/null || packages+=(clang) ;;
  gpu-check)
    packages+=(binutils clang-19 clang-tools-19 jq zstd)
    gpu_tools_wanted=true
    ;;
  lint) files+=("$lists/lint.txt") ;;
  test | bench | tarballs)
    for file in "$lists"/*.txt; do
      [[ $file == */lint.txt || ($file == */bench.txt && $job != bench) ]] || files+=("$file")
    done
    if [[ $job == tarballs ]]; then zig_wanted=true; else toolchains_wanted=true; fi
    ;;
  *) echo "unknown job '$job'" >&2 && exit 2 ;;
  esac
done
mapfile -t -O "${#packages[@]}" packages < <(grep -hv '^\s*\(#\|$\)' "${files[@]}")
install_packages "${packages[@]}"
if $toolchains_wanted; then install_toolchains; fi
if $zig_wanted; then install_zig; fi
if $gpu_tools_wanted; then install_gpu_tools; fi
