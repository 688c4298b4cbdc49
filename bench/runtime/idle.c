/* A runtime that saves nothing, to show what instrumented code costs by itself. */
#pragma GCC visibility push(hidden)

// NOLINTBEGIN(bugprone-reserved-identifier)
int __llvm_profile_runtime;
void __llvm_profile_instrument_target(void) {}
void __llvm_profile_instrument_memop(void) {}
// NOLINTEND(bugprone-reserved-identifier)
