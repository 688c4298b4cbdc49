/* Usage: duktape_threads THREADS ROUNDS < script.js   Each thread runs the script in its own heap. */
#include "duktape.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static char script[1 << 16];
static int rounds;

static void *interpret(void *unused) {
    duk_context *js = duk_create_heap_default();
    duk_push_int(js, rounds);
    duk_put_global_string(js, "ROUNDS");
    duk_push_int(js, 127);
    duk_put_global_string(js, "MASK");
    if (duk_peval_string(js, script) != 0)
        exit(1);
    duk_destroy_heap(js);
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 3 || !fread(script, 1, sizeof script - 1, stdin))
        return 2;
    pthread_t threads[64];
    int count = atoi(argv[1]);
    rounds = atoi(argv[2]);
    for (int i = 1; i < count; i++)
        pthread_create(&threads[i], NULL, interpret, NULL);
    interpret(NULL);
    for (int i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
