# shellcheck shell=bash disable=SC2034
sysroot=$TOOLCHAINS/glibc-2.28/x86_64-conda-linux-gnu/sysroot
[[ -d $sysroot ]] || missing "glibc 2.28"
TARGET_OPTIONS=("--sysroot=$sysroot" --gcc-toolchain=/usr)
