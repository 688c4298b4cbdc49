# trybuild runs Cargo within a test. What it compiles and runs counts, though it deletes the programs.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

registry=/usr/share/cargo/registry
compgen -G "$registry/trybuild-*" >/dev/null || missing librust-trybuild-dev
put .cargo/config.toml '[source.crates-io]' 'replace-with = "debian"' '[source.debian]' "directory = '$registry'"
package . check '[lib]' 'proc-macro = true' 'doctest = false' '[dependencies]' 'base = { path = "base" }' \
  '[dev-dependencies]' 'trybuild = "1"' '[workspace]'
put src/lib.rs <<'END'
#[proc_macro]
pub fn check(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    if input.is_empty() {
        return "compile_error!(\"empty\")".parse().unwrap();
    }
    input
}
END
package base base '[lib]' 'doctest = false'
put base/src/lib.rs 'pub fn id<T>(x: T) -> T { x }'
put tests/ui/good.rs 'fn main() { base::id(check::check!(1)); }'
put tests/ui/bad.rs 'fn main() { check::check!() }'
put tests/ui.rs '#[test] fn ui() {' 'let cases = trybuild::TestCases::new();' \
  'cases.pass("tests/ui/good.rs");' 'cases.compile_fail("tests/ui/bad.rs");' '}'

# The compiler's wording varies, so the first run writes it down.
cold=$(TRYBUILD=overwrite covered -- cargo test --workspace)
assert_contains tests/ui/bad.stderr 'error: empty'
assert_equal "$cold" 'base/src/lib.rs 1:1 src/lib.rs 2:2 3:2 4:1 5:1 6:1 7:2'
assert_equal "$(covered -- cargo test --workspace)" "$cold" warm
