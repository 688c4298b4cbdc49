# Doctests run as they do without us, and count for the library but not for themselves.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

put src/lib.rs <<'END'
/// ```
/// fn helper() -> u8 { 1 }
/// struct Own;
/// impl Own { fn unused<T>(_: T) { let _ = || 1; } }
/// assert_eq!(demo::id(helper()), 1);
/// assert!(cfg!(coverage));
/// ```
/// ```should_panic
/// demo::stop();
/// ```
/// ```
/// std::process::exit(0); // in a shared process, this would hide the others
/// ```
/// ```compile_fail
/// demo::id();
/// ```
pub fn id<T>(x: T) -> T { x }
pub fn stop() { panic!() }
pub mod apart { pub fn never() {} }
END
for EDITION in 2021 2024; do
  package . demo '[workspace]'
  assert_equal "$(covered -- cargo test --doc)" 'src/lib.rs 17:1 18:1 19:0' "edition $EDITION"
  assert_equal "$(grep ^FNH "$SCRATCH/run.info")" FNH:2
done
assert_status 0 proftally merge .proftally -o merged.profdata

# The project's own runner still starts them.
put runner '#!/bin/sh' "echo \$1 >>'$PWD/runs'" 'shift' 'exec "$@"'
chmod +x runner
put .cargo/config.toml "[target.'cfg(unix)']" "runner = ['$PWD/runner', 'word']"
EDITION=2021 package . demo '[workspace]'
assert_equal "$(covered -- cargo test --doc)" 'src/lib.rs 17:1 18:1 19:0'
assert_equal "$(xargs <runs)" 'word word word'

# The next run removes the binaries that this one kept.
put src/lib.rs 'pub fn one() {}' '#[test] fn works() { one() }'
assert_status 0 proftally run -- cargo test --lib
assert_equal "$(find .proftally -name '*kept*')" ''
