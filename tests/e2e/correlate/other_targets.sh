# Debug info is read from .dSYM bundles, and from ELF of either width and byte order.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/build.sh"
need ld64.lld-22 ld.lld-22 dsymutil-22

# compile TARGET FLAG...: makes main.o and other.o.
compile() {
  clang++-22 --target="$1" -g -fprofile-generate -mllvm -disable-vp \
    -mllvm -profile-correlate=debug-info "${@:2}" -c source/{main,other}.cpp
}

for version in 4 5; do
  compile arm64-apple-macos13 "-gdwarf-$version"
  ld64.lld-22 -arch arm64 -platform_version macos 13 13 -undefined dynamic_lookup {main,other}.o \
    -o program
  dsymutil-22 program
  same_as_llvm show --debug-info=program.dSYM --show-format=yaml
  assert_contains stdout other_unit
done

for target in armv7-linux-gnueabihf mips64-linux-gnuabi64; do
  compile "$target" -fno-exceptions
  ld.lld-22 -e main --unresolved-symbols=ignore-all {main,other}.o -o "$target"
  same_as_llvm show --debug-info="$target" --show-format=yaml
done
