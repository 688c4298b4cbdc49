/* A main for `PROGRAM THREADS ROUNDS`: each of the threads calls the including file's `work`. */
#include <pthread.h>
#include <stdlib.h>

static void work(int rounds);

static void *run_work(void *rounds) {
    work(atoi((const char *)rounds));
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t threads[64];
    int count = argc == 3 ? atoi(argv[1]) : 0;
    if (count < 1 || count > 64)
        return 2;
    for (int i = 1; i < count; i++)
        pthread_create(&threads[i], NULL, run_work, argv[2]);
    run_work(argv[2]);
    for (int i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
