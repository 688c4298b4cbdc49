# `proftally run -- cargo test` with the Cargo and rustc of Windows, under wine.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/windows_runtime/lib.sh"
source "$HERE/support/stand_in.sh"

# Only this test needs it, and it is large.
rust=$TOOLCHAINS/rust-windows
[[ -d $rust ]] || micromamba create -qy -p "$rust" --platform win-64 -c conda-forge --no-deps \
  rust=1.93 rust-std-x86_64-pc-windows-msvc=1.93 >log || missing "Rust for Windows"
build_for --quick windows
exe() { wine "$CROSS/bin/proftally.exe" "$@"; }

# Wine 8 lacks the library that Rust takes random numbers from.
make_sdk
echo '#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) int ProcessPrng(void *bytes, size_t size) { return RtlGenRandom(bytes, size); }' |
  windows_clang -shared -x c - -o "$LIB/bcryptprimitives.dll"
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
WINEPATH="$(windows_path "$rust/Library/bin");$(windows_path "$LIB")"
export WINEPATH CARGO_HOME=$SCRATCH/cargo
mkdir -p "$CARGO_HOME" 'my project'/{.git,src,tests}
cat >"$CARGO_HOME/config.toml" <<TOML
[target.x86_64-pc-windows-msvc]
linker = "rust-lld"
rustflags = ["-Clink-arg=/lldmingw", "-Clink-arg=/libpath:Z:$LIB", "-Clink-arg=Z:$LIB/cookie.obj"]
rustdocflags = ["-Clink-arg=/lldmingw", "-Clink-arg=/libpath:Z:$LIB", "-Clink-arg=Z:$LIB/cookie.obj"]
TOML

cd 'my project' || exit
printf '[package]\nname = "signs"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
cat >src/lib.rs <<'RUST'
/// ```
/// assert_eq!(signs::sign(0), 0);
/// ```
pub fn sign(n: i32) -> i32 {
    if n < 0 {
        return -1;
    }
    (n > 0) as i32
}
pub fn idle() {}
#[test]
fn negative() { assert_eq!(sign(-5), -1); }
RUST
echo '#[test] fn positive() { assert_eq!(signs::sign(5), 1); }' >tests/outer.rs
lines() { sed -n 's|^SF:.*/||p; s/^DA:\(.*\),/\1:/p' out.info | xargs; }

expected='lib.rs 4:3 5:3 6:1 7:2 8:2 9:3 10:0'
assert_status 0 exe run --write=lcov:out.info -- cargo test --offline
assert_equal "$(lines)" "$expected"
assert_status 0 exe run --per-test --write=lcov:out.info -- cargo.exe test --offline
assert_lacks stderr Compiling
assert_equal "$(lines)" "$expected"
assert_contains <(exe tests 'src\lib.rs:6') negative
assert_lacks <(exe tests 'src\lib.rs:6') positive
