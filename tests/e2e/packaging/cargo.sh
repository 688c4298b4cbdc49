# The Cargo recipe, as printed.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need cargo rustc
export CARGO_NET_OFFLINE=true
mkdir src
printf '[package]\nname = "sign"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n' >Cargo.toml
cat >src/lib.rs <<'END'
pub fn sign(x: i32) -> i32 {
    if x < 0 {
        return -1;
    }
    1
}

#[test]
fn positive() {
    assert_eq!(sign(3), 1);
}
END
follow_doc recipes.md Cargo >/dev/null
assert_contains coverage.info DA:3,0
assert_contains coverage.info DA:5,1
