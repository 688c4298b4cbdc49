# Every counter update is made private, and no other byte changes, as objdump sees it.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with private libraries
need python3 objdump

# assert_all_rewritten PROGRAM ARGUMENT...
assert_all_rewritten() {
  assert_status 0 "$SUPPORT/check_rewrites.py" "$@"
  read -r changed total <stdout
  ((total > 5)) || fail "$1 has only $total updates"
  assert_equal "$changed" "$total" "updates changed in $1 by ${CC:-}"
}

# Here the byte before a plain increment of a counter looks like a lock prefix.
cat >trap.s <<'S'
.globl trap
trap:
.cfi_startproc
  mov -16(%rsp), %rax
  mov -16(%rbp), %rax
  incq decoy(%rip)
  lock incq own(%rip)
  ret
.cfi_endproc
.section __llvm_prf_cnts,"aw"
.balign 8
decoy: .quad 0
.data
own: .quad 0
.section .note.GNU-stack,""
S
for version in $CLANG_VERSIONS; do
  need "clang-$version"
  export CC=clang-$version
  build libwork.so -O2 -march=native "${COVERAGE[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c"
  clang-22 -c trap.s
  build_script script -O2 -march=native "${COVERAGE[@]}" "${COMPILE[@]}" trap.o \
    -Wl,--no-as-needed ./libwork.so
  assert_all_rewritten ./script
  build_script script -fprofile-generate "${COMPILE[@]}" -fno-pie -no-pie
  assert_all_rewritten ./script
done

only_with rust
use_rust
cat >main.rs <<'S'
fn main() {
    let shared = std::sync::Arc::new(std::env::args().collect::<Vec<_>>());
    let mut sizes = std::collections::BTreeMap::new();
    for (place, letter) in shared.clone().concat().chars().enumerate() {
        match letter {
            'a'..='m' if place % 2 == 0 => *sizes.entry(letter).or_insert(0) += 1,
            'n'..='z' | '/' => drop(sizes.remove(&letter)),
            _ if sizes.len() > 3 => sizes.clear(),
            _ => continue,
        }
    }
    println!("{sizes:?}");
}
S
for options in -Cinstrument-coverage "-O -Cinstrument-coverage" "-O -Cprofile-generate"; do
  read -ra words <<<"$options"
  rustc --edition=2021 "${words[@]}" "${RUST_FLAGS[@]}" main.rs
  assert_all_rewritten ./main
done
