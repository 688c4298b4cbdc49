# Programs and libraries link for macOS and FreeBSD. One for macOS also runs, on a stand-in.
# shellcheck source=tests/e2e/platforms/support/cross_link.sh
source "${0%/*}/support/cross_link.sh"
need python3 llvm-{ar,profdata}-22
cp "$TESTS"/native/{main,work}.c "$HERE/support/macos/subject.c" .

for target in x86_64-freebsd aarch64-macos x86_64-macos; do
  aim_at $target
  library=./libwork.so
  [[ $target != *-macos ]] || library=./libwork.dylib
  link_after $library "${COVERAGE[@]}" -shared -fPIC work.c
  link_before app "${COVERAGE[@]}" main.c $library
  assert_lines app main.c
done

clang-22 -shared -fPIC -w "$HERE/support/macos/libsystem.c" -o libsystem.so
run() { LLVM_PROFILE_FILE=$1 python3 "$HERE/support/macos/run.py" ./libsystem.so "${@:2}"; }

# Profiles are named for the ids, by which the report finds the program and its library.
assert_status 137 run pool/%b-%m.profraw app kill 2>killed
assert_status 0 run pool/%b-%m.profraw app
assert_equal "$(cat stderr)" "" messages
assert_equal "$(entry_count main.c:one_step pool/"$BINARY_ID"-*)" 80000 "calls in four threads"
proftally report pool --binaries=app --binaries=libwork.dylib --include=work.c --fail-under-mcdc=100 --format=lcov >lines 2>notes
assert_contains lines DA:7,20000

# Constructors that come before the runtime's count, and so do their exit handlers.
link_after subject -fprofile-generate subject.c
assert_status 0 run p.profraw subject tick fork tick pause tick
assert_equal "$(cat stderr)" "" messages
llvm-profdata-22 merge --text p.profraw -o merged
assert_contains merged :ir
assert_contains merged tick:5
assert_equal "$(entry_count tick p.profraw)" 8 "calls in parent and child"

link_before subject "${COVERAGE[@]}" subject.c
assert_status 0 run p.profraw subject load load
assert_equal "$(entry_count step p.profraw)" 2 "calls in a library that was unloaded"
assert_status 0 run p.profraw subject handle truncate tick
assert_contains stderr "was truncated"
assert_equal "$(entry_count tick p.profraw)" 2 "calls after the truncation"

# rustc puts LLVM's runtime after ours, and Apple's linker takes each name from the first list of it.
[[ -d $TOOLCHAINS/ld64 ]] || missing ld64
aim_at aarch64-macos apple
"${CC[@]}" -c -xc - -o llvm.o <<<'int lprof, __llvm_profile_runtime; void __llvm_profile_instrument_target(void) {}'
llvm-ar-22 --format=darwin rcs libllvm.a llvm.o
link_before app -fprofile-generate main.c work.c -Wl,-u,___llvm_profile_runtime libllvm.a
