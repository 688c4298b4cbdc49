/*
 * Does what its arguments say, in order, so that the true counts can be read off a command line:
 * `script tick 3 write reset tick 2 kill`. Exits with 3 if the runtime changes errno.
 */
#define _GNU_SOURCE
#include <proftally/runtime.h>

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNTED __attribute__((noinline))
enum { MARK = 4242 };

static _Thread_local volatile int sink;
COUNTED void tick(void) { __asm__ volatile(""); }
COUNTED void farewell(void) { __asm__ volatile(""); }
COUNTED int usual(int n) { return n + 1; }
COUNTED int seldom(int n) { return n - 1; }
int (*volatile targets[2])(int) = {usual, seldom};

COUNTED int decide(int a, int b) { return a && b ? 1 : 2; }
COUNTED void copy(char *to, const char *from, size_t size) { memcpy(to, from, size); }

__attribute__((destructor(101))) static void last_destructor(void) { farewell(); }

COUNTED static void *ticks(void *count) {
    for (long i = 0; i < (long)count; i++)
        tick();
    return NULL;
}

COUNTED static void *calls(void *count) {
    for (long i = 0; i < (long)count; i++)
        sink = targets[i % 10 == 0](1);
    return NULL;
}

static pthread_barrier_t all_started;

static void *ticks_and_calls(void *count) {
    pthread_barrier_wait(&all_started);
    ticks(count);
    return calls(count);
}

static void run_threads(long thread_count, long count) {
    pthread_t threads[64];
    pthread_barrier_init(&all_started, NULL, (unsigned)thread_count);
    for (long i = 0; i < thread_count; i++)
        if (pthread_create(&threads[i], NULL, ticks_and_calls, (void *)count) != 0)
            exit(4);
    for (long i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&all_started);
}

static void wait_for_children(void) {
    int status;
    while (wait(&status) > 0)
        if (status != 0 && status != SIGKILL)
            exit(5);
}

static void *fork_and_tick(void *count) {
    if (fork() == 0) {
        ticks(count);
        run_threads(2, (long)count);
        exit(0);
    }
    ticks(count);
    wait_for_children();
    return NULL;
}

static void save_buffer(const char *path) {
    size_t size = __llvm_profile_get_size_for_buffer();
    char *buffer = malloc(size + 1);
    calls((void *)10); /* values that appear after the size was given must still fit */
    buffer[size] = 'x';
    FILE *file = fopen(path, "w");
    if (__llvm_profile_write_buffer(buffer) != 0 || buffer[size] != 'x' || !file)
        exit(6);
    fwrite(buffer, 1, size, file);
    fclose(file);
    free(buffer);
}

static void merge_buffer(const char *path) {
    static char buffer[1 << 20];
    FILE *file = fopen(path, "r");
    size_t size = fread(buffer + 1, 1, sizeof buffer - 1, file); /* unaligned on purpose */
    fclose(file);
    printf("%d ", __llvm_profile_check_compatibility(buffer + 1, size));
    printf("%d\n", __llvm_profile_merge_from_buffer(buffer + 1, size));
}

static void use_library(const char *path, long count) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        exit(7);
    ((void (*)(long))dlsym(library, "library_work"))(count);
    dlclose(library);
}

static int is(const char *word, const char *command) { return strcmp(word, command) == 0; }

/* The runtime's interface. Returns how many words were used, or 0. */
static int call_runtime(char **words) {
    int used = 1;
    errno = MARK;
    if (is(words[0], "write"))
        sink = __llvm_profile_write_file();
    else if (is(words[0], "dump"))
        sink = __llvm_profile_dump();
    else if (is(words[0], "reset"))
        __llvm_profile_reset_counters();
    else if (is(words[0], "name"))
        __llvm_profile_set_filename(words[used++]);
    else
        return 0;
    if (errno != MARK)
        exit(3);
    return used;
}

static int end_abruptly(char **words) {
    if (is(words[0], "kill"))
        raise(SIGKILL);
    if (is(words[0], "term"))
        raise(SIGTERM);
    if (is(words[0], "abort"))
        abort();
    if (is(words[0], "_exit"))
        _exit(0);
    if (is(words[0], "exec"))
        execv(words[1], words + 1);
    return 0;
}

static int without_arguments(const char *word) {
    char byte;
    if (is(word, "fork")) { /* both go on with the script, the child first */
        if (fork() != 0)
            wait_for_children();
    } else if (is(word, "close")) {
        for (int descriptor = 0; descriptor < 256; descriptor++)
            close(descriptor);
    } else if (is(word, "pause")) {
        sink = (int)write(STDOUT_FILENO, "\n", 1) + (int)read(STDIN_FILENO, &byte, 1);
    } else if (is(word, "names")) {
        printf("%s %s %d\n", __llvm_profile_get_filename(), __llvm_profile_get_path_prefix(),
               __llvm_profile_is_continuous_mode_enabled());
    } else if (is(word, "status")) {
        printf("%d\n", sink);
    } else {
        return 0;
    }
    return 1;
}

static int with_argument(const char *word, const char *text) {
    static char bytes[2][1024];
    long number = strtol(text, NULL, 10);
    pthread_t thread;
    if (is(word, "tick"))
        ticks((void *)number);
    else if (is(word, "call"))
        calls((void *)number);
    else if (is(word, "copy"))
        copy(bytes[0], bytes[1], (size_t)number);
    else if (is(word, "decide"))
        sink = decide(text[0] == 'T', text[1] == 'T');
    else if (is(word, "churn"))
        for (long i = 0; i < number; i++)
            run_threads(2, 10);
    else if (is(word, "forking-thread"))
        sink = pthread_create(&thread, NULL, fork_and_tick, (void *)number) ||
               pthread_join(thread, NULL);
    else if (is(word, "chdir"))
        sink = chdir(text);
    else if (is(word, "shell"))
        sink = system(text);
    else if (is(word, "buffer"))
        save_buffer(text);
    else if (is(word, "merge"))
        merge_buffer(text);
    else if (is(word, "object") || is(word, "merging-object"))
        __llvm_profile_set_file_object(fopen(text, word[0] == 'o' ? "w" : "r+"), word[0] == 'm');
    else if (is(word, "exit"))
        exit((int)number);
    else
        return 0;
    return 2;
}

static int with_two_arguments(char **words) {
    if (is(words[0], "threads"))
        run_threads(strtol(words[1], NULL, 10), strtol(words[2], NULL, 10));
    else if (is(words[0], "load"))
        use_library(words[1], strtol(words[2], NULL, 10));
    else
        exit(2);
    return 3;
}

int main(int argc, char **argv) {
#ifndef WITH_LLVM_RUNTIME /* which leaves it set where one of its calls has failed */
    if (errno != 0)
        return 3;
#endif
    for (int at = 1, used; at < argc; at += used) {
        char **words = argv + at;
        if (!(used = call_runtime(words)) && !(used = end_abruptly(words)) &&
            !(used = without_arguments(words[0])) && !(used = with_argument(words[0], words[1])))
            used = with_two_arguments(words);
    }
    return 0;
}
