# Crates may have tests of one name, and a project may have a runner of its own.
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
source "$TESTS/e2e/cargo/support/common.sh"
need cargo-nextest

put Cargo.toml '[workspace]
members = ["a", "b"]
resolver = "2"'
for name in a b; do
  package $name $name
  put $name/src/lib.rs "pub fn one_$name() -> i32 { 1 }
#[test] fn works() {
    assert_eq!(one_$name(), 1);
    assert_eq!(std::env::var(\"THROUGH\").unwrap(), \"own runner\");
    assert!(!std::env::vars().any(|(_, value)| value.contains(\"proftally-test cargo\")));
}"
done
put .cargo/config.toml "[target.'cfg(windows)']
runner = 'false'
[target.'cfg(not(windows))']
runner = ['tools/start', 'THROUGH=own runner']"
put tools/start '#!/bin/sh
exec env "$@"'
chmod +x tools/start
start_checkout

assert_status 0 proftally run --per-test -- cargo test --lib
assert_status 0 proftally run --per-test -- cargo nextest run -p b
assert_equal "$(tests --function=one_a)" works

# Once the test has run again in all its crates, what it ran before is forgotten.
sed -i 's/one_a(), 1/1, 1/' a/src/lib.rs
host=$(rustc -vV | sed -n 's/^host: //p')
put .cargo/config.toml "[target.$host]
runner = 'false'"
own="target.$host.runner='tools/own'"
put tools/own '#!/bin/sh
THROUGH="own runner" exec "$@"'
chmod +x tools/own
assert_status 0 proftally run --per-test -- cargo nextest run --config "$own"
assert_equal "$(tests --function=one_a)" ""
