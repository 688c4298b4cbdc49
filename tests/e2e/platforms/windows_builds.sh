# The runtime for Windows, under wine: each way to build, and LLVM's runtime beside it.
# Labels: full
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"
need clang-cl-22 ld.lld-22
make_sdk

# Each kind of instrumentation gives the profile that LLVM's runtime gives.
steps=(work 1000 decide TF decide TT atexit)
for options in "${COVERAGE[*]}" -fprofile-generate "-fprofile-generate -mllvm -pgo-block-coverage" \
  "-fprofile-generate -mllvm -pgo-temporal-instrumentation"; do
  read -ra words <<<"$options"
  build mingw ours.exe program.c "${words[@]}"
  windows_clang_with_llvm_runtime -O1 -w "${words[@]}" "$SOURCES/program.c" -o llvm.exe
  for side in ours llvm; do
    run 0 $side.profraw $side.exe "${steps[@]}"
    llvm-profdata-22 merge --text $side.profraw -o $side.txt
  done
  assert_same ours.txt llvm.txt
done

# Objects that lack the flags for compiling have their counts written when the process ends.
eval "link=($(proftally flags --link --cc="${COMPILERS[mingw]}"))"
# shellcheck disable=SC2154 # set by eval
windows_clang -w "${COVERAGE[@]}" "$SOURCES/program.c" "${link[@]}" -o plain.exe
LLVM_PROFILE_FILE=plain/%m.profraw assert_status 5 wine plain.exe work 3 write work 4 decide TT quit
assert_contains stderr "only a clean exit writes its counts"
LLVM_PROFILE_FILE=plain/%m.profraw assert_status 0 wine plain.exe work 10 reset work 1
assert_calls tick 8 plain/*
# The same holds where only some lack them.
windows_clang -w "${COVERAGE[@]}" -c "$SOURCES/program.c" -o plain.o
build mingw mixed.exe library.c "${COVERAGE[@]}" plain.o
run 5 mixed/%m.profraw mixed.exe work 3 write work 4 decide TT quit
run 0 mixed/%m.profraw mixed.exe work 10 reset work 1
assert_calls tick 8 mixed/*

# Other releases of clang, GNU ld, LTO, and a pattern that the compiler is given.
for release in 13 16 18 19 23; do
  need clang-$release
  COMPILERS[mingw]="clang-$release --target=$WINDOWS_TARGET --sysroot=/usr"
  build mingw old.exe program.c -fprofile-generate="$release" -L"$(dirname "$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)")" \
    -fuse-ld="$(command -v ld.lld-22)"
  assert_status 7 wine old.exe work 8 kill
  assert_equal "$(entry_count tick "$release")" 8 "calls with clang $release"
  assert_targets 2 6 "$release"
done

COMPILERS[mingw]="clang-22 --target=$WINDOWS_TARGET"
build mingw other.exe program.c -fprofile-generate -fuse-ld=bfd
run 7 other.profraw other.exe work 8 kill
assert_targets 2 6 other.profraw
for kind in mingw msvc; do
  collect=-Wl,--gc-sections
  [[ $kind == mingw ]] || collect=-Wl,-opt:ref
  build $kind other.exe program.c "${COVERAGE[@]}" -flto=thin $collect
  run 7 other.profraw other.exe work 8 kill
  proftally report other.profraw --binaries=other.exe -o other.info >table
  assert_contains other.info FNDA:8,tick
done

# gcc builds the runtime for Rust's GNU target.
eval "rust=($(proftally flags --rust --target=x86_64-pc-windows-gnu --cc=x86_64-w64-mingw32-gcc))"
eval "compile=($(proftally flags --compile --cc="${COMPILERS[mingw]}"))"
for linker in bfd lld; do
  # shellcheck disable=SC2154 # set by eval
  windows_clang -w -fuse-ld=$linker -fprofile-generate "${compile[@]}" "$SOURCES/program.c" \
    -noprofilelib "-L${rust[0]#-Lnative=}" -lproftally_rt "${rust[2]#-Clink-arg=}" -o gnu.exe
  run 7 gnu.profraw gnu.exe work 4 name moved.profraw work 4 kill
  assert_targets 2 6 moved.profraw
done

# clang-cl, in one command and with a link of its own.
eval "both=($(proftally flags --compile --link --cc=clang-cl-22))"
eval "compile=($(proftally flags --compile --cc=clang-cl-22))"
eval "link=($(proftally flags --link --cc=clang-cl-22))"
cp "$SOURCES"/{program.c,system.h} "$LIB/startup.obj" .
# shellcheck disable=SC2154 # set by eval
{
  clang-cl-22 -fuse-ld=lld -w -GS- "${COVERAGE[@]}" program.c startup.obj -Feone.exe "${both[@]}"
  clang-cl-22 -w -GS- "${COVERAGE[@]}" "${compile[@]}" -c program.c -Fotwo.obj
  lld-link two.obj startup.obj -opt:ref,icf "${link[@]}"
}
for name in one two; do
  run 7 $name.profraw $name.exe work 8 kill
  assert_calls tick 8 $name.profraw
done

# A program that defines __llvm_profile_runtime gets a profile only when it asks for one.
echo 'int __llvm_profile_runtime;' >quiet.c
for kind in mingw msvc; do
  build $kind quiet.exe program.c "${COVERAGE[@]}" quiet.c
  run 0 $kind.profraw quiet.exe work 1
  [[ ! -e $kind.profraw ]] || fail "a profile was written unasked"
  run 0 $kind.profraw quiet.exe work 2 write work 1
  assert_calls tick 2 $kind.profraw
done

# With a toolchain file that names no linker, CMake's coverage build gets lld.
cat >mingw.cmake <<END
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_C_COMPILER_TARGET $WINDOWS_TARGET)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
END
printf 'cmake_minimum_required(VERSION 3.19)\nproject(app C)\nadd_executable(app "%s")\n' \
  "$SOURCES/program.c" >CMakeLists.txt
cmake -B cmake -G Ninja --toolchain mingw.cmake -DCMAKE_PROJECT_INCLUDE="$(proftally flags --cmake)" >log
ninja -C cmake >log
run 7 cmake.profraw cmake/app.exe work 8 kill
assert_calls tick 8 cmake.profraw
