/* Does each of its arguments in turn. It calls `tick` once before main, and once after. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int __llvm_profile_dump(void);
void __llvm_profile_reset_counters(void);

int calls = 1;
void tick(void) { calls++; }
static void (*volatile indirect)(void) = tick;
__attribute__((constructor)) static void first(void) { tick(); }
__attribute__((destructor)) static void last(void) { tick(); }

static void load(void) {
    void *library = dlopen("./libwork.dylib", RTLD_NOW);
    ((int (*)(int, int))dlsym(library, "step"))(1, 1);
    dlclose(library);
}

static void wrong(int number) { _exit(number); }

/* As Rust does, sets a handler only if there is none. */
static void handle(void) {
    struct sigaction old;
    if (sigaction(SIGBUS, NULL, &old) != 0 || old.sa_handler != SIG_DFL)
        _exit(3);
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = wrong}, NULL);
}

int main(int argc, char **argv) {
    for (char **word = argv + 1; word < argv + argc; word++) {
        if (strcmp(*word, "tick") == 0)
            indirect();
        else if (strcmp(*word, "load") == 0)
            load();
        else if (strcmp(*word, "handle") == 0)
            handle();
        else if (strcmp(*word, "fork") == 0 && fork())
            wait(NULL);
        else if (strcmp(*word, "kill") == 0)
            raise(SIGKILL);
        else if (strcmp(*word, "truncate") == 0)
            truncate(getenv("LLVM_PROFILE_FILE"), 0);
        else if (strcmp(*word, "pause") == 0)
            __llvm_profile_dump(), tick(), __llvm_profile_reset_counters();
    }
}
