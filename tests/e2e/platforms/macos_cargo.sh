# `proftally run -- cargo test` links our runtime for macOS. Nothing can run here, so it is inspected.
# Labels: full
source "${0%/*}/support/cross_link.sh"

triple=aarch64-apple-darwin
rust=$TOOLCHAINS/rust-for-macos # only this test needs it, and it is large
[[ -d $rust ]] || micromamba create -qy -p "$rust" -c conda-forge --no-deps \
  rust{,-std-x86_64-unknown-linux-gnu,-std-$triple}=1.94 >log || missing "Rust for macOS"
[[ -d $TOOLCHAINS/ld64 ]] || missing ld64
PATH=$rust/bin:$PATH
aim_at aarch64-macos apple

# zig's libSystem has all that Rust asks these others for.
mkdir libraries src
for name in c m iconv; do ln -s "$SDK/usr/lib/libSystem.tbd" "libraries/lib$name.tbd"; done
printf '#!/bin/bash\nexec %s "$@"\n' "${CC[*]@Q} ${LINKER[*]@Q} -L$PWD/libraries" >linker
# shellcheck disable=SC2016
printf '#!/bin/sh\ncp "$1" %s/"$(basename "$1")"\n' "$PWD" >runner
chmod +x linker runner
export CC_aarch64_apple_darwin=${CC[*]} SDKROOT=$SDK CARGO_PROFILE_DEV_DEBUG=false \
  CARGO_TARGET_AARCH64_APPLE_DARWIN_{LINKER="$PWD"/linker,RUNNER="$PWD"/runner}

printf '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n' >Cargo.toml
printf '%s\n' '/// ```' '/// demo::work();' '/// ```' 'pub fn work() {}' '#[test] fn works() { work() }' >src/lib.rs
assert_status 1 proftally run -- cargo test --offline --target=$triple
assert_contains stderr 'wrote no profile'
inspect demo-*
assert_lines demo-* src/lib.rs

# A doctest gets the runtime through the library, and still has its counters on pages of their own.
assert_lacks <(llvm-nm-22 rust_out) lprof
llvm-objdump-22 -h rust_out >sections
assert_contains sections __pt_entries_
assert_equal "$(grep -cE '__llvm_prf_(cnts|data|names) .*[048c]000 ' sections)" 3 "sections that start a page"
