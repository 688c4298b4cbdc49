#!/bin/bash
# What only `make test-platforms` needs: Rust for i386, aarch64 and musl, C++ for musl, and LLVM's
# runtimes for aarch64. Two are built from source, which takes a few minutes, once.
# Run it after `install-deps.sh test`.
set -euo pipefail
toolchains=${PROFTALLY_TOOLCHAINS:-$HOME/.cache/proftally/toolchains}
[[ ! -d $toolchains/cross ]] || exit 0
work=$(mktemp -d "$toolchains/unpacking.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
usr=$work/cross/usr

# With package lists of their own, so that the machine gets no other architecture.
unpack_packages() {
  local package apt=(-qq -o "APT::Architectures=amd64,i386,arm64" -o APT::Sandbox::User="$(id -un)"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Acquire::Languages=none)
  mkdir lists cache cross
  apt-get "${apt[@]}" update || true # a missing package still stops this
  package=$(apt-cache "${apt[@]}" show libstd-rust-web-dev | grep -o 'libstd-rust-web-[0-9.]\+' | sed -n 1p)
  apt-get "${apt[@]}" download rustc-web "$package" rust-web-src \
    libstd-rust-web-dev:{amd64,i386,arm64} libclang-rt-22-dev:arm64
  for package in *.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -xC cross --no-wildcards-match-slash \
      --exclude="./usr/src/*/"{compiler,src,tests}
  done
  cp -rn "$(clang-22 -print-resource-dir)/include" "$usr/lib/llvm-22/lib/clang/22"
}

# zig builds libc++ when a link first needs it, and shows where it is and how to include it.
build_cxx_for_musl() {
  local zig=$toolchains/zig/bin/zig
  mkdir cross/musl
  echo '#include <new>' >empty.cpp
  ZIG_VERBOSE_CC=1 ZIG_VERBOSE_LINK=1 "$zig" c++ --target=x86_64-linux-musl -w -shared -fPIC \
    "-DFRESH=$RANDOM$RANDOM" empty.cpp -o empty.so 2>log
  grep '^ld.lld .*empty.so' log | grep -oE '[^ ]*/lib(c\+\+|c\+\+abi|unwind)\.a' | xargs cp -t cross/musl
  grep -m1 empty.cpp log | grep -oE -- '-D_LIBC[^ ]*|-isystem [^ ]*/libcxx[^ ]*' >cross/musl/c++.rsp
}

# Debian's sources come with the crates that std needs. Not so for the one that holds LLVM's runtime.
build_rust_for_musl() (
  target=x86_64-unknown-linux-musl library=$usr/lib/rustlib/src/rust/library
  home=$usr/lib/rustlib/$target/lib
  export PATH=$PATH:$toolchains/rust/bin LD_LIBRARY_PATH=$usr/lib/x86_64-linux-gnu
  export RUSTC=$usr/bin/rustc RUSTC_BOOTSTRAP=1
  cargo new -q --lib --vcs none empty
  cargo build -q --offline --manifest-path empty/Cargo.toml --target $target -Zbuild-std=std,panic_abort \
    --config profile.dev.debug=0 --config 'source.crates-io.replace-with="debian"' \
    --config "source.debian.directory='$library/vendor'"
  install -Dm644 -t "$home" empty/target/$target/debug/deps/*.r{lib,meta}
  "$RUSTC" --target $target --crate-type rlib --crate-name profiler_builtins --out-dir "$home" \
    -L "$(clang-22 -print-resource-dir)/lib/linux" -lstatic=clang_rt.profile-x86_64 \
    "$library/profiler_builtins/src/lib.rs"
  cp cross/musl/libunwind.a cross/musl/libgcc_s.a # the unwinder of a program that is not static
  rm -r "$usr/src"
)

echo "installing libraries for other targets"
unpack_packages
build_cxx_for_musl
build_rust_for_musl
mv cross "$toolchains"
