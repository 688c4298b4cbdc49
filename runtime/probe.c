/* Tells `proftally flags` of a compiler's target, by its macros and by what it makes of this. */
#if __has_include(<string.h>)
#include <string.h>
#endif

/* zig keeps this next to the compiler's own headers, and has no macro. */
#if __has_include(<../zig.h>)
#define IS_ZIG
#endif

int probe(void);
int probe(void) { return 0; }
