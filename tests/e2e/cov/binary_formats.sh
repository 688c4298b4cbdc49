# Every format of binary gives the report of the program that ran here.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need lld-22 llvm-lipo-22 llvm-ar-22
cp "$HERE"/support/logic.[ch] .
compile logic -fcoverage-mcdc logic.c
profile logic
cov export logic >expected

check() {
  assert_status 0 cov export "$@"
  assert_same expected stdout
}

targets=(i386-linux-gnu powerpc-linux-gnu powerpc64-linux-gnu x86_64-apple-macos arm64-apple-macos
  x86_64-pc-windows-msvc i686-w64-windows-gnu wasm32)
for target in "${targets[@]}"; do
  compile "$target.o" -fcoverage-mcdc "--target=$target" -c logic.c
  check "$target.o"
done

lld-22 -flavor gnu -e main powerpc-linux-gnu.o -o big-endian
check big-endian -arch powerpc
lld-22 -flavor link /entry:main /force:unresolved /nodefaultlib /build-id \
  x86_64-pc-windows-msvc.o /out:logic.exe 2>/dev/null
check logic.exe
lld-22 -flavor wasm --no-entry --export-all --allow-undefined wasm32.o -o logic.wasm
check logic.wasm
for arch in x86_64 arm64; do
  echo 'int __llvm_profile_runtime;' | clang-22 --target=$arch-apple-macos -xc -c - -o runtime.o
  lld-22 -flavor darwin -arch $arch -platform_version macos 12 12 $arch-apple-macos.o runtime.o \
    -o $arch.app
  check $arch.app
done

llvm-lipo-22 -create x86_64.app arm64.app -output universal
check universal -arch aarch64
check universal -object logic -arch arm64 -arch x86_64
assert_fails "choose one of x86_64, arm64 with -arch" cov export universal
assert_fails "has no code for ppc, only for x86_64, arm64" cov export universal -arch ppc

mv wasm32.o a_member_with_a_very_long_name.o
for format in gnu bsd darwin coff; do
  llvm-ar-22 rc "--format=$format" $format.a logic.c a_member* x86_64-apple-macos.o
  check $format.a
done
mkdir thin
llvm-ar-22 rc --thin thin/lib.a i386-linux-gnu.o
check thin/lib.a
rm i386-linux-gnu.o
assert_fails "i386-linux-gnu.o is missing" cov export thin/lib.a
check - <logic
