# shellcheck shell=bash disable=SC2034 # the tests use the variables
# Sourced after lib.sh in this folder by the tests of Rust for Windows.
TRIPLE=x86_64-pc-windows-msvc
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS RUSTC_WRAPPER CARGO_TARGET_DIR
make_sdk

# Sets SYSROOT and RUST_LINK_FLAGS, with which this machine's rustc builds for Windows.
use_cross_rust() {
  need rustc lld-link-22
  SYSROOT=$TOOLCHAINS/rust-std-windows-$(rustc --version | cut -d' ' -f2)
  [[ -d $SYSROOT/lib/rustlib/$TRIPLE ]] || missing "Rust's standard library for Windows"
  RUST_LINK_FLAGS=(--sysroot="$SYSROOT" -Clinker=lld-link-22 -Clink-arg={/lldmingw,"/libpath:$LIB","$LIB/cookie.obj"})
  complete_sdk
}

# Puts the Cargo and rustc of Windows on wine's PATH, and sets RUST_LINK_FLAGS for them.
use_windows_rust() {
  local rust=$TOOLCHAINS/rust-windows # only the long tests need it, and it is large
  [[ -d $rust ]] || micromamba create -qy -p "$rust" --platform win-64 -c conda-forge --no-deps \
    rust=1.93 rust-std-$TRIPLE=1.93 >"$SCRATCH/log" || missing "Rust for Windows"
  WINEPATH="$(windows_path "$rust/Library/bin")${WINEPATH:+;$WINEPATH}"
  RUST_LINK_FLAGS=(-Clinker=rust-lld -Clink-arg={/lldmingw,"/libpath:Z:$LIB","Z:$LIB/cookie.obj"})
  complete_sdk
}

complete_sdk() {
  # Wine 8 lacks the library that Rust takes random numbers from.
  windows_clang -shared -x c - -o "$LIB/bcryptprimitives.dll" <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) int ProcessPrng(void *bytes, size_t size) { return RtlGenRandom(bytes, size); }
C
  WINEPATH="$(windows_path "$LIB")${WINEPATH:+;$WINEPATH}"
  export WINEPATH
  # What Rust's library and the runtime in it need beyond MinGW's imports from ucrtbase.dll.
  llvm-ar-22 rc "$LIB/uuid.lib"
  ${COMPILERS[msvc]} -c -x c - -o "$LIB/cookie.obj" <<'C'
long long __security_cookie;
void __GSHandlerCheck(void) {}
void __report_rangecheckfailure(void) {}
__asm__(".globl __security_check_cookie, floor, fmod\n"
        "__security_check_cookie: ret\n"
        "floor: jmp *__imp_floor(%rip)\n"
        "fmod: jmp *__imp_fmod(%rip)");
C
}

# enter_project [SETTING...]: a copy of crates/, with these further settings for the target.
enter_project() {
  local list
  cp -r "$SOURCES/crates" 'my project' && cd 'my project' || exit
  mkdir .git .cargo
  list=$(printf "'%s'," "${RUST_LINK_FLAGS[@]}")
  printf '%s\n' "[target.$TRIPLE]" "rustflags = [$list]" "rustdocflags = [$list]" "$@" >.cargo/config.toml
  export CARGO_NET_OFFLINE=true CARGO_PROFILE_DEV_DEBUG=false
}

# The counts in out.info, and what they are when every test has run.
lines() { sed -n 's|^SF:.*/||p; s/^DA:\(.*\),/\1:/p' out.info | xargs; }
ALL_LINES='macros.rs 4:3 signs.rs 8:5 9:5 10:1 11:4 12:4 13:5 14:0'
