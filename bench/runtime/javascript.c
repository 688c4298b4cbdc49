/* Usage: javascript THREADS ROUNDS   Each thread runs ./tasks.js in a duktape heap of its own. */
#include "duktape.h"

#include "in_threads.h"

#include <stdio.h>

static void work(int rounds) {
    char script[1 << 14] = "";
    FILE *file = fopen("tasks.js", "r");
    if (!file || !fread(script, 1, sizeof script - 1, file))
        exit(2);
    fclose(file);
    duk_context *js = duk_create_heap_default();
    duk_push_int(js, rounds);
    duk_put_global_string(js, "ROUNDS");
    duk_push_int(js, 127);
    duk_put_global_string(js, "MASK");
    if (duk_peval_string(js, script) != 0)
        exit(1);
    duk_destroy_heap(js);
}
