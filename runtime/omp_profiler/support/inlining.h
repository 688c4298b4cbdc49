/* Every construct runs the hot functions, so all that they call is inlined, unless marked here. */
#ifndef PT_OMP_PROFILER_INLINING_H
#define PT_OMP_PROFILER_INLINING_H

#define PT_HOT __attribute__((flatten))
#define PT_NOINLINE __attribute__((noinline))
#define PT_COLD __attribute__((cold, noinline))

#endif
