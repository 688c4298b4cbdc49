/* What a generated program and its twin call. */
#include <system.h>

#ifdef TWIN
#include "own_twin.h"
#define NAME(name) twin_##name
#else
#include "own.h"
#define NAME(name) measured_##name
#endif
#define KEEP __attribute__((used))

#ifdef __cplusplus
extern "C" {
#endif
int c(int number);      /* a condition */
int choose(int number); /* the value of a switch */
int hit(int probe);     /* gives 0 */
int work(int value);
int *cell(void);
__attribute__((noreturn)) void stop(void);
extern int items[2];
extern int (*NAME(table)[])(void);
#ifdef __cplusplus
}
#endif
