/* A hook is a function of the runtime's that the host calls in place of one of libc's. */
#ifndef PT_OS_UNIX_HOOKS_HOOK_H
#define PT_OS_UNIX_HOOKS_HOOK_H

#include "os/os.h"

enum {
    PT_HOOK_OPTIONAL = 1,      /* private counters are safe without it */
    PT_HOOK_KEEPS_ADDRESS = 2, /* programs compare the function's address, so only calls change */
};

typedef struct {
    const char *name;
    uintptr_t function; /* 0 only notes whether a binary without this runtime imports it */
    uintptr_t *target;  /* gets the function that the hook is to call */
    uint8_t flags;
    bool is_in_program; /* set if the program defines it; then it is left alone */
    bool is_imported;   /* set if any binary imports it */
    bool may_have_run;  /* set if that is a library without this runtime */
} pt_hook;

enum { PT_MOST_HOOKS = 80 };

typedef struct {
    pt_hook items[PT_MOST_HOOKS];
    size_t count;
    bool are_in_place;     /* set once the system has allowed the changes */
    bool has_unbound_call; /* which only the redirected exports will lead to its hook */
} pt_hook_list;

#define PT_FOR_EACH_HOOK(hook, list)                                                               \
    for (pt_hook *hook = (list)->items; hook < (list)->items + (list)->count; hook++) // NOLINT

static inline pt_hook *pt_add_hook(pt_hook_list *list, const char *name, uintptr_t function,
                                   uintptr_t *target, uint8_t flags) {
    PT_ASSERT(list->count < PT_MOST_HOOKS);
    list->items[list->count] =
        (pt_hook){.name = name, .function = function, .target = target, .flags = flags};
    return &list->items[list->count++];
}

/* Any function whose arguments and result are integers or pointers can be called as this. */
typedef long pt_any_function(long, long, long, long, long, long);

/* Defines hook_NAME, which gives `handler` the real function, the arguments and `detail`. */
#define PT_DEFINE_HOOK(name, handler, detail)                                                      \
    static uintptr_t real_##name;                                                                  \
    static long hook_##name(long a, long b, long c, long d, long e, long f) {                      \
        return handler(real_##name, (long[]){a, b, c, d, e, f}, detail);                           \
    }

#define PT_LIST_HOOK(name, handler, detail)                                                        \
    pt_add_hook(list, #name, (uintptr_t)hook_##name, &real_##name, PT_HOOK_OPTIONAL);

static inline long pt_call_real(uintptr_t real, const long *words) {
    return ((pt_any_function *)real)(words[0], words[1], words[2], words[3], words[4], words[5]);
}

#endif
