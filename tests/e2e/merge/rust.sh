# rustc optimises from the default output.
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need rustc llvm-profdata-22
cat >p.rs <<'RUST'
#[inline(never)]
fn odd(n: u32) -> u32 {
    if n % 2 == 1 { std::hint::black_box(n) } else { 0 }
}
fn main() {
    std::hint::black_box((0..std::hint::black_box(777)).map(odd).sum::<u32>());
}
RUST
rustc -O -Cprofile-generate p.rs
LLVM_PROFILE_FILE=p.profraw ./p
proftally merge p.profraw p.profraw -o p.profdata
assert_status 0 rustc -O -Cprofile-use="$PWD/p.profdata" -Cllvm-args=-pgo-warn-missing-function --emit=llvm-ir p.rs
assert_equal "$(cat stderr)" ""
assert_contains p.ll '"function_entry_count", i64 1554'
