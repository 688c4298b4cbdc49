# An installed proftally.exe under wine builds runtimes on first use, and passes native/check.sh.
# rustc is that of Windows. No clang for Windows is packaged, so a bridge starts that of Linux.
# Labels: full
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"
source "$HERE/support/stand_in.sh"
source "$SOURCES/rust.sh"
use_windows_rust
build_for --quick windows
prefix="$SCRATCH/Prögram Files/proftally" cache="$SCRATCH/my caché"
cmake --install "$CROSS" --prefix "$prefix" >log
PROFTALLY_CACHE=$(windows_path "$cache")

# tool NAME LINE...: a script on PATH. `launcher` lets bash start a program as it would on Windows.
tool() {
  printf '%s\n' '#!/bin/bash' "${@:2}" >"$SCRATCH/tools/$1"
  chmod +x "$SCRATCH/tools/$1"
}
# shellcheck disable=SC2016
{
  tool uname 'echo MINGW64_NT-10.0'
  tool proftally "exec wine ${prefix@Q}/bin/proftally.exe \"\$@\""
  tool launcher 'exec wine "$0.exe" "$@"'
  tool clang 'ln -sf "${0%/*}/launcher" app' \
    "exec clang-22 --target=$WINDOWS_TARGET -fuse-ld=lld -Qunused-arguments \"\${@/Z:\//\/}\""
  tool rustc 'ln -sf "${0%/*}/launcher" main' "exec wine rustc.exe ${RUST_LINK_FLAGS[*]@Q} \"\$@\""
}
add_bridges clang clang-cl-22

# Builds that ask at the same time all get the one runtime.
for i in 1 2 3; do proftally flags --link --cc=clang >flags$i & done
wait
assert_contains flags1 "Z:$cache/runtimes/x86_64-windows-gnu-"
assert_same flags1 flags2
assert_same flags1 flags3
assert_equal "$(cd "$cache"/runtimes/* && echo *)" 'libproftally_rt.a lock'

assert_status 0 "$TESTS/native/check.sh"
assert_contains stdout "ok: Rust's counts after abort"

# The default cache, and clang-cl by a path with backslashes.
unset PROFTALLY_CACHE XDG_CACHE_HOME
eval "flags=($(proftally flags --compile --link --cc="$(windows_path "$BRIDGES/clang-cl-22.exe")"))"
cp "$SOURCES"/{program.c,system.h} "$LIB/startup.obj" .
# shellcheck disable=SC2154 # set by eval
cp "$WINEPREFIX/drive_c/${flags[-1]#C:/}" runtime.lib
[[ ${flags[-1]} == C:/users/*/AppData/Local/proftally/runtimes/* ]] || fail "it is ${flags[-1]}"
clang-cl-22 -fuse-ld=lld -w -GS- "${COVERAGE[@]}" program.c startup.obj -Feapp.exe \
  "${flags[@]::${#flags[@]}-1}" runtime.lib
run 7 app.profraw app.exe work 8 kill
assert_calls tick 8 app.profraw
