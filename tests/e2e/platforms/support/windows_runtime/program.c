/* Does what its arguments say, in order. Each `work N` calls `tick` N times, and so on. */
#include "system.h"

#define APART __attribute__((noinline))
enum { THREAD_COUNT = 4 };

static volatile int sink;
APART void tick(void) { sink = 1; }
APART void common_target(void) { sink = 2; }
APART void rare_target(void) { sink = 3; }
APART int decide(int a, int b) { return a && b; }
APART void in_exit_handler(void) { sink = 4; }

static void (*volatile targets[])(void) = {rare_target, common_target, common_target,
                                           common_target};

APART unsigned work(void *count) {
    for (size_t i = 0; i < (size_t)count; i++) {
        tick();
        targets[i % 4]();
    }
    return 0;
}

static void *threads[THREAD_COUNT];
static void *library;

/* As some test frameworks do. */
static long report_crash(void *exception) { return TerminateProcess(GetCurrentProcess(), 99); }

static void keep_moving(void) {
    for (int i = 0; WaitForSingleObject(threads[0], 0) != 0 || i < 4; i++)
        __llvm_profile_set_filename(i % 2 ? "moves/a%m.profraw" : "moves/b%m.profraw");
}

static void wait_for(const char *name) {
    fclose(fopen("waiting", "w"));
    while (GetFileAttributesA(name) == -1U)
        Sleep(10);
}

#define IS(word) (strcmp(*next, word) == 0)

int main(int count, char **next) {
    while (*++next) {
        SetLastError(1234);
        if (IS("work"))
            work((void *)(size_t)atoi(*++next));
        else if (IS("decide"))
            decide(next[1][0] == 'T', next[1][1] == 'T'), next++;
        else if (IS("start"))
            for (size_t i = 0, calls = atoi(*++next); i < THREAD_COUNT; i++)
                threads[i] = CreateThread(NULL, 0, work, (void *)calls, 0, NULL);
        else if (IS("join"))
            for (size_t i = 0; i < THREAD_COUNT; i++)
                WaitForSingleObject(threads[i], -1U);
        else if (IS("catch"))
            AddVectoredExceptionHandler(1, report_crash);
        else if (IS("move"))
            keep_moving();
        else if (IS("wait"))
            wait_for(*++next);
        else if (IS("mark"))
            fclose(fopen(*++next, "w"));
        else if (IS("lose")) /* as when the file's server goes away */
            RaiseException(0xc0000006, 0, 2, (void *[]){0, __llvm_profile_begin_counters()});
        else if (IS("remove"))
            DeleteFileA(*++next);
        else if (IS("cd"))
            SetCurrentDirectoryA(*++next);
        else if (IS("load"))
            library = LoadLibraryA(*++next);
        else if (IS("call"))
            ((void (*)(void (*)(void)))GetProcAddress(library, "enter_library"))(tick);
        else if (IS("unload"))
            FreeLibrary(library);
        else if (IS("atexit"))
            atexit(in_exit_handler);
        else if (IS("stream"))
            __llvm_profile_set_file_object(fopen(*++next, "a+b"), 1);
        else if (IS("name"))
            __llvm_profile_set_filename(*++next);
        else if (IS("reset"))
            __llvm_profile_reset_counters();
        else if (IS("dump"))
            __llvm_profile_dump();
        else if (IS("write") && (__llvm_profile_write_file() || GetLastError() != 1234))
            return 98;
        else if (IS("kill"))
            TerminateProcess(GetCurrentProcess(), 7);
        else if (IS("quit"))
            ExitProcess(5);
        else if (IS("abort"))
            abort();
        else if (IS("crash"))
            *(volatile int *)8 = 0;
    }
    return 0;
}
