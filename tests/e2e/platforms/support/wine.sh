# shellcheck shell=bash
# Sourced after lib.sh by the tests that run Windows programs. It puts a quiet `wine` on PATH.
# All tests share one prefix and one server, which ends a minute after its last program.

WINDOWS_TARGET=x86_64-w64-windows-gnu
# Debian keeps the real programs here, behind scripts that are slower and print advice.
WINE_LOADER=$(PATH=/usr/lib/wine:$PATH command -v wine64) || missing wine64
WINE_SERVER=$(PATH=/usr/lib/wine:$PATH command -v wineserver64 wineserver | head -n 1)
export WINDOWS_TARGET WINEPREFIX=${TOOLCHAINS%/*}/wine WINEDEBUG=-all
# No installers for .NET and HTML, no desktop menus, and no debugger waiting after a crash.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d'

# Wine decodes file names and arguments by the locale. It fails to start if its heap happens to lie
# on a page that Windows fixes, so addresses are not random, where the container allows that.
fixed_addresses=$(setarch -R echo setarch -R 2>"$SCRATCH/log") || true
printf '#!/bin/sh\nLC_ALL=C.UTF-8 exec %s %q "$@"\n' "$fixed_addresses" "$WINE_LOADER" >"$SCRATCH/tools/wine"
chmod +x "$SCRATCH/tools/wine"

# The server and the services outlive the test, so they must hold neither its output nor the lock.
start_wine() (
  mkdir -p "$WINEPREFIX"
  cd "$WINEPREFIX" || exit
  exec 9>lock
  flock 9
  {
    LC_ALL=C.UTF-8 "$WINE_SERVER" -p60 || true # it fails if one is running
    wine cmd /c exit
  } 9>&- <lock >start.log 2>&1
)
start_wine || fail "wine did not start; see $WINEPREFIX/start.log"

# windows_path PATH: the absolute path as a Windows program sees it, with backslashes.
windows_path() {
  local path
  path=$(realpath -ms "$1")
  printf 'Z:%s\n' "${path//\//\\}"
}

# windows_clang ARGUMENT...: clang for Windows, with MinGW's headers and libraries.
windows_clang() { clang-22 --target=$WINDOWS_TARGET -fuse-ld=lld -Qunused-arguments "$@"; }

# add_bridges NAME...: lets Windows programs start these Linux programs, by way of bridge.c.
BRIDGES=$SCRATCH/bridges
add_bridges() {
  local name
  mkdir -p "$BRIDGES"
  [[ -e $BRIDGES/bridge.exe ]] ||
    windows_clang -O1 -DDRIVE_C="\"$WINEPREFIX/drive_c\"" -o "$BRIDGES/bridge.exe" \
      "$TESTS/e2e/platforms/support/bridge.c"
  for name; do ln "$BRIDGES/bridge.exe" "$BRIDGES/$name.exe"; done
  export WINEPATH=Z:$BRIDGES${WINEPATH:+;$WINEPATH}
  # With bars for slashes, or proftally would search these folders for lost programs.
  export LINUX_PATH=${PATH//\//|} LINUX_HOME=${HOME//\//|}
}

# windows_clang_with_llvm_runtime ARGUMENT...: the same, and links LLVM's profile runtime.
windows_clang_with_llvm_runtime() {
  local runtime=$TOOLCHAINS/compiler-rt-windows/lib/clang/22/lib/windows/clang_rt.profile-x86_64.lib
  local glue=$SCRATCH/msvc_glue.o
  [[ -e $runtime ]] || missing "LLVM's runtime for Windows"
  [[ -e $glue ]] || windows_clang -c -o "$glue" "$TESTS/e2e/platforms/support/msvc_glue.c"
  windows_clang "$@" -noprofilelib "$runtime" "$glue" -Wl,-Xlink=-nodefaultlib
}
