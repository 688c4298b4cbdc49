/* Tells `proftally flags` of a compiler's target, by its macros and by what it makes of this. */
#if __has_include(<errno.h>)
#include <errno.h>
#endif

int probe(void);
int probe(void) { return 0; }
