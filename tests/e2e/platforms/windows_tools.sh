# proftally.exe under wine: Windows programs, drives, either slash, any case, and Unicode.
source "${0%/*}/../../lib.sh"
source "$HERE/support/wine.sh"
source "$HERE/support/stand_in.sh"

need clang-22
build_for --quick windows
exe() { wine "$CROSS/bin/proftally.exe" "$@"; }
COVERAGE=(-fprofile-instr-generate -fcoverage-mapping)
# lines ARGUMENT...: each file's name and line counts, by `report`.
lines() { exe report --format=lcov "$@" | sed -n 's|^SF:.*/||p; s/^DA:\(.*\),/\1:/p' | xargs; }

# As clang on Windows records them: with backslashes, and one header in two spellings.
mkdir -p 'prôjet 日本'/{.git,Src} && cd 'prôjet 日本' || exit
folder=$(windows_path .)
echo 'static int twice(int n) { return 2 * n; }' >Src/Twice.h
printf '%s\n' '#include "Twice.h"' 'int big(void) { return twice(9); }' >Src/größe.c
printf '%s\n' '#include "Twice.h"' 'int big(void);' 'int main(int argc, char **argv) {' \
  '  if (argc > 1)' '    big();' '  return twice(0);' '}' >Src/main.c
windows_clang "${COVERAGE[@]}" -c Src/größe.c -fcoverage-compilation-dir="${folder,,[A-Z]}"
windows_clang_with_llvm_runtime "${COVERAGE[@]}" Src/main.c größe.o -o app.exe -Wl,--build-id \
  -fcoverage-compilation-dir="$folder"
rm größe.o
windows_clang "$HERE/support/windows_subject.c" -o "$SCRATCH/subject.exe"
subject=$(windows_path "$SCRATCH/subject.exe")

# run
assert_status 0 exe run -- app.exe
assert_contains stdout Src/größe.c
assert_equal "$(lines)" 'Twice.h 1:1 größe.c 2:0 main.c 3:1 4:1 5:0 6:1 7:1'
printf '@app\r\n@.\\app.exe %%1\r\n' >both.bat
assert_status 0 exe run --fail-under-lines=100 -- both 'a & b'
all='Twice.h 1:3 größe.c 2:1 main.c 3:2 4:2 5:1 6:2 7:2'
assert_equal "$(lines)" "$all"
assert_equal "$(find .proftally -name '*.profraw' | cut -d- -f2 | sort -u | wc -l)" 1 "runs kept"
cp -r .proftally ../Kept
assert_status 2 exe run --fail-under-lines=100 -- "$folder\\APP"
assert_status 126 exe run -- both.bat '%PATH%'
assert_status 126 exe run -- Src/main.c
assert_status 127 exe run -- no-such-command
assert_status 7 exe run -- "$subject" exit 7
assert_status 5 exe run -- "$subject" crash # the low byte of 0xC0000005
words=('' 'a b' 'c"d' "e\\" "f g\\\\" 'h\"i' '*.c' 'é 日本')
assert_fails 'wrote no profile' exe run -- "$subject" arguments "${words[@]}"
assert_same arguments <(printf '%s\n' "${words[@]}")

# Tests kept apart.
program=$(windows_path "$CROSS/bin/proftally.exe")
printf '@"%s" test %s\r\n' "$program" 'small -- app' "$program" 'large -- app 1' >suite.cmd
assert_status 0 exe run --per-test -- suite
assert_equal "$(exe tests 'Src\main.c:5')" large
assert_equal "$(exe tests "$folder\\Src\\main.c:6" | sort | xargs)" 'large small'

# merge writes the bytes that it writes on Linux.
raw=$(cd .. && echo Kept/*.profraw | cut -d' ' -f1)
proftally merge "../$raw" -o expected
other_drive=$(mktemp -d "$WINEPREFIX/drive_c/test.XXXXXX")
trap 'rm -rf "$other_drive"; clean_up' EXIT
long=$(printf 'folder-%s/' {10..45})
mkdir -p "$long"
for input in "..\\${raw/\//\\}" "$(windows_path "../$raw")" "z:${PWD%/*}/${raw^^}"; do
  assert_status 0 exe merge "$input" -o "C:\\${other_drive##*/}/é.profdata"
  assert_same expected "$other_drive/é.profdata"
done
printf '"%s"\r\n-o\r\n%s\r\n' "$folder\\..\\${raw/\//\\}" "${long//\//\\}out" >words.rsp
assert_status 0 wine "$CROSS/libexec/proftally/llvm-profdata.exe" merge @words.rsp
assert_same expected "${long}out"
assert_same <(exe merge --text - -o - <"../$raw") <(proftally merge --text "../$raw" -o -)
assert_fails 'absent.profraw: No such file' exe merge 'Src\absent.profraw' -o expected
assert_same expected "${long}out"
assert_equal "$(find . "$other_drive" -name '*.tmp')" ''

# A profile that is being changed is waited for.
wine "$subject" lock "../$raw" live.profraw | {
  read -r
  assert_status 0 exe merge live.profraw -o waited
}
assert_same expected waited

# cov and report
exe merge ../kept -o all.profdata
assert_same <(exe cov export app.exe -instr-profile=all.profdata) \
  <(proftally cov export app.exe -instr-profile=all.profdata)
assert_status 0 exe cov show app.exe -instr-profile=all.profdata 'src\MAIN.c'
assert_contains stdout '5|      1|    big();'
assert_lacks stdout 'twice(9)'
assert_equal "$(lines ../KEPT --exclude='SRC\*.C')" 'Twice.h 1:3'
assert_equal "$(lines ../Kept --include="$folder\\src\\g*")" 'größe.c 2:1'
assert_status 0 exe report '..\Kept' --write=html:'pages\new' --write="snapshot:$folder\\é.tally"
assert_contains "pages/new/coverage$PWD/Src/größe.c.html" twice
assert_equal "$(lines é.tally)" "$all"
assert_equal "$(lines é.tally --exclude-line='tw[i]ce\((0|9)\)')" 'Twice.h 1:3 main.c 3:2 4:2 5:1 7:2'

# With our runtime, the program's records can be found, also where they are not loaded.
read -ra ours < <(proftally flags --compile --link --cc="clang-22 --target=$WINDOWS_TARGET")
echo 'int f(int a, int b) { return a && b; } int main(void) { return f(1, 1) - f(1, 0) - 1; }' >f.c
for kind in '' binary; do
  windows_clang "${COVERAGE[@]}" -fcoverage-mcdc -mllvm -profile-correlate="$kind" f.c "${ours[@]}" \
    -o "f$kind.exe"
  LLVM_PROFILE_FILE=f$kind.raw wine "f$kind.exe"
  assert_status 0 exe check f.raw "f$kind.exe" --fail-over=0
done
assert_same <(exe merge --text fbinary.raw --binary-file=fbinary.exe -o -) <(exe merge --text f.raw -o -)
assert_fails 'name its object files' exe check all.profdata app.exe

# What Windows lacks is refused.
assert_fails 'runs only on Linux' exe offload -- app.exe
clang-22 -g -fprofile-generate -mllvm -profile-correlate=debug-info Src/*.c -o lean
LLVM_PROFILE_FILE=lean.raw ./lean
assert_fails 'built without libdw' exe merge lean.raw --debug-info=lean -o lean.profdata
