# The records are found whichever compiler built the binary, and wherever it put them.
# Labels: asan
source "${0%/*}/../../lib.sh"

need clang-{13,16,18,21,22,23} lld-link-22 llvm-ar-22 llvm-strip-22
program=$HERE/support/program.c

# expect_current BINARY: all three functions of ./old.profraw match.
expect_current() {
  assert_status 0 proftally check old.profraw "$1" --fail-over=0
  grep -qE '^matching +3 ' stdout || fail "$1: $(cat stdout)"
}

clang-22 -fprofile-instr-generate "$program" -o original
LLVM_PROFILE_FILE=old.profraw ./original
llvm-strip-22 original
expect_current original

for version in 13 16 18 21 23; do
  "clang-$version" -fprofile-instr-generate -c "$program" -o "$version.o"
  expect_current "$version.o"
done
for target in armv7-linux-gnueabihf powerpc64-linux-gnu arm64-apple-macos x86_64-windows-msvc; do
  clang-22 --target="$target" -fprofile-instr-generate -c "$program" -o "$target.o"
  expect_current "$target.o"
done
lld-link-22 /entry:main /nodefaultlib /force:unresolved x86_64-windows-msvc.o /out:program.exe \
  2>/dev/null
expect_current program.exe
# With the marks that our runtime puts around the records.
# shellcheck disable=SC2016 # the dollars are the linker's
printf '%s\n' '.section .lprfd$A,"dw"' '.quad 0' '.section .lprfd$Z,"dw"' '.byte 0' |
  clang-22 --target=x86_64-windows-msvc -c -x assembler - -o marks.o
lld-link-22 /entry:main /nodefaultlib /force:unresolved x86_64-windows-msvc.o marks.o /out:marked.exe \
  2>/dev/null
expect_current marked.exe
llvm-ar-22 rc library.a 18.o
expect_current library.a
for origin in binary debug-info; do
  clang-22 -g -fprofile-instr-generate -mllvm -profile-correlate="$origin" "$program" -o "$origin"
  expect_current "$origin"
done
