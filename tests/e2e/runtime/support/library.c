/* A shared library whose library_tick runs `count` times in each of two threads. */
#include <pthread.h>

__attribute__((noinline)) void library_tick(void) { __asm__ volatile(""); }
__attribute__((noinline)) void library_farewell(void) { __asm__ volatile(""); }
__attribute__((destructor)) static void unload(void) { library_farewell(); }

static void (*volatile call)(void) = library_tick;

__attribute__((noinline)) static void *ticks(void *count) {
    for (long i = 0; i < (long)count; i++)
        call();
    return NULL;
}

void library_work(long count) {
    pthread_t thread;
    pthread_create(&thread, NULL, ticks, (void *)count);
#ifdef TAKE_TURNS
    pthread_join(thread, NULL);
    ticks((void *)count);
#else
    ticks((void *)count);
    pthread_join(thread, NULL);
#endif
}
