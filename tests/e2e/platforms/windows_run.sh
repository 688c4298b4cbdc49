# `run` by proftally.exe under wine, on Windows programs: other drives, awkward folders, Ctrl-C and ctest.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/wine.sh"
source "$HERE/support/stand_in.sh"
source "$TESTS/e2e/report/support/build.sh"

need ctest
build_for --quick windows
# The folders that variables name are searched for programs, and those of Linux are large.
exe() {
  local kept
  mapfile -t kept < <(env | grep -E '^(WINE[A-Z]*|LINUX_[A-Z]*|PLACE)=')
  env -i "${kept[@]}" "$SCRATCH/tools/wine" "$CROSS/bin/proftally.exe" "$@"
}
program=$(windows_path "$CROSS/bin/proftally.exe")
windows_clang "$HERE/support/windows_subject.c" -o "$SCRATCH/subject.exe"
other_drive=$(mktemp -d "$WINEPREFIX/drive_c/test.XXXXXX")
trap 'rm -rf "$other_drive"; clean_up' EXIT
far="C:\\${other_drive##*/}\\far"

mkdir -p project/.git "$other_drive/far" && cd project || exit
build_sign
rm sign
windows_clang_with_llvm_runtime "${COVERAGE[@]}" sign.c -Wl,--build-id -o "$other_drive/far/sign.exe"

# LLVM's runtime does not say where its program is, so the command and the variables must.
finds() {
  assert_status 0 exe run --format=lcov -- "$@"
  assert_same stderr /dev/null
  assert_contains stdout DA:1,1
}
finds "$far\\sign"
finds cmd /c "$far\\sign.exe"
finds cmd /c "cd /d $far && sign"
printf '@%s\r\n' "$far\\sign" >direct.bat
finds direct
# shellcheck disable=SC2016
printf '@%s\r\n' '%PLACE%\far\sign' >by_variable.bat
PLACE=${far%\\*} finds by_variable
WINEPATH=$far finds cmd /c sign
rm ./*.bat

# No pattern can spell this folder, and it has no short name that could. A run inside counts once.
cp "$other_drive/far/sign.exe" .
printf '@%s\r\n' sign "\"$program\" run --format=lcov -o inner.info -- sign" >nested.bat
printf '@"%s" test %s\r\n' "$program" 'negative -- sign' "$program" 'zero -- sign 1' >suite.bat
for folder in 'a%2Fb' '日本'; do
  assert_status 0 exe run --profile-dir="$folder" --format=lcov -- sign
  assert_contains stdout DA:1,1
done
printf '[report]\nprofile-dir = a%%p\n' >proftally.ini
assert_status 0 exe run --format=lcov -- nested
assert_contains stdout DA:1,2
assert_contains inner.info DA:1,1
assert_contains <(exe report --format=lcov) DA:1,2
rm -r 'a%p'
assert_status 0 exe run --per-test -- suite
assert_equal "$(exe tests sign.c:5)" zero
assert_status 127 exe run --per-test -- no-such-command
assert_equal "$(find "$WINEPREFIX/drive_c/users" -name 'proftally-run.*' -newer sign.c)" ''
rm proftally.ini

# A console sends Ctrl-C to both processes. Job control gives them a group, as it would.
set -m
wine "$program" run -- "$SCRATCH/subject.exe" wait >said 2>stderr &
set +m
for _ in {1..600}; do [[ -s said ]] || sleep 0.1; done
kill -INT -- -$!
status=0
wait $! || status=$?
assert_equal $status $((0x3a)) "the low byte of STATUS_CONTROL_C_EXIT"
assert_contains stderr 'interrupted;'

# No ctest for Windows is packaged. That of Linux is given the wrapper through wine.
cat >"$SCRATCH/tools/ctest" <<EOF2
#!/bin/bash
for word; do [[ \$previous != --test-dir ]] || script=\$word/CTestTestfile.cmake; previous=\$word; done
sed -i 's|^set(proftally ".*|set(proftally "$SCRATCH/tools/wrapper")|; s|"Z:/|"/|' "\$script"
exec $(command -v ctest) "\$@"
EOF2
printf '#!/bin/sh\nexec wine %q "$@"\n' "$CROSS/libexec/proftally/proftally-test.exe" >"$SCRATCH/tools/wrapper"
chmod +x "$SCRATCH"/tools/{ctest,wrapper}
add_bridges ctest
mkdir build
cat >build/CTestTestfile.cmake <<CMAKE
add_test(negative "$PWD/sign.exe")
add_test(zero "$PWD/sign.exe" 1)
add_test(failing "$SCRATCH/subject.exe" exit 3)
add_test(expected "$SCRATCH/subject.exe" exit 3)
set_tests_properties(expected PROPERTIES WILL_FAIL ON)
CMAKE
outcomes() { exe tests --format=json | jq -r '.tests[] | "\(.name):\(.outcome)"' | sort | xargs; }
for _ in 1 2; do
  assert_status 8 exe run --per-test -- ctest --test-dir build
  assert_equal "$(outcomes)" 'expected:passed failing:failed negative:passed zero:passed'
done
assert_equal "$(exe tests sign.c:5)" zero
# Its logs are in the build folder, and the next run has them.
assert_contains build/Testing/Temporary/LastTest.log 'Test: zero'
assert_status 8 exe run --per-test -- ctest --test-dir build --rerun-failed
assert_contains stdout '1 tests failed out of 1'
assert_equal "$(find .proftally -mindepth 1 -type d)" ''
