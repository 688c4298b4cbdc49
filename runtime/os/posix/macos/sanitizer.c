#include "os/posix/macos/sanitizer.h"

#include <dlfcn.h>

/* Mach-O cannot leave these undefined, so they are looked up. MemorySanitizer is not on macOS. */
static void (*annotations[2])(const char *file, int line);

void pt_os_ignore_races(bool ignores) {
    if (annotations[0])
        annotations[ignores]("proftally", 0);
}

void pt_os_note_written(void *bytes, size_t size) { (void)bytes, (void)size; }

void pt_find_sanitizer(void) {
    annotations[true] =
        (void (*)(const char *, int))dlsym(RTLD_DEFAULT, "AnnotateIgnoreWritesBegin");
    if (annotations[true])
        annotations[false] =
            (void (*)(const char *, int))dlsym(RTLD_DEFAULT, "AnnotateIgnoreWritesEnd");
    else
        dlerror();
}
