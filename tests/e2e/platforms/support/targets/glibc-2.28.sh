# shellcheck shell=bash disable=SC2034
# Short: threads
toolchain=$TOOLCHAINS/glibc-2.28
sysroot=$toolchain/x86_64-conda-linux-gnu/sysroot
[[ -d $sysroot ]] || missing "glibc 2.28"
TARGET_OPTIONS=(--target=x86_64-conda-linux-gnu "--sysroot=$sysroot" "--gcc-toolchain=$toolchain" -pthread)
PROGRAM_OPTIONS=(-DLACKS_BARE_FORK "-Wl,--push-state,--as-needed,-ldl,-lrt,--pop-state")
DYNAMIC_PROGRAM_OPTIONS=("-Wl,--dynamic-linker=$sysroot/lib64/ld-2.28.so,--disable-new-dtags"
  "-Wl,-rpath=$sysroot/lib64:$sysroot/../lib")
# Debian's builds of LLVM's runtimes need its own glibc, and conda-forge's do not.
CLANG_22_OPTIONS=("-resource-dir=$TOOLCHAINS/21/lib/clang/21" -nobuiltininc
  -isystem /usr/lib/llvm-22/lib/clang/22/include)
SHARE=5
LACKS=(
  [recent-glibc]="it tests what glibc 2.28 lacks"
  [_Fork]="glibc 2.28 lacks it"
  [other-users]="its loader may lie where they cannot read"
)
