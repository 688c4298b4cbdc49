/* Four threads make 10,000 steps each. The argument says how the process then ends. */
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#include <signal.h>
#endif

enum { THREADS = 4, STEPS = 10000 };
int step(int a, int b);

static int one_step(int i) { return step(i & 1, i & 2); }

static void *work(void *unused) {
    int (*volatile indirect)(int) = one_step;
    for (int i = 0; i < STEPS; i++)
        indirect(i);
    return unused;
}

#ifdef _WIN32
static DWORD WINAPI start(void *unused) { return work(unused) != NULL; }

static void run_threads(void) {
    HANDLE threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = CreateThread(NULL, 0, start, NULL, 0, NULL);
    WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE);
}

static void die(void) { TerminateProcess(GetCurrentProcess(), 9); }
#else
static void run_threads(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void die(void) { raise(SIGKILL); }
#endif

int main(int argc, char **argv) {
    run_threads();
    if (argc > 1 && strcmp(argv[1], "kill") == 0)
        die();
    if (argc > 1 && strcmp(argv[1], "abort") == 0)
        abort();
    return 0;
}
