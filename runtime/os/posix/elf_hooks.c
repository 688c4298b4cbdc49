#include "os/elf/binary.h"
#include "os/elf/imports.h"
#include "os/posix/hooks.h"
#include "os/posix/load_order.h"

typedef struct {
    pt_range memory; /* pt_binary each */
    size_t count;
} binary_list;

static int add_binary(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    binary_list *list = context;
    if (list->count < list->memory.size / sizeof(pt_binary))
        ((pt_binary *)list->memory.begin)[list->count] = pt_binary_of(info);
    list->count++;
    return 0;
}

/* The binary in which the loader finds a function; `count` if there is none. */
static size_t home_of(const char *name, const pt_binary *binaries, size_t count) {
    size_t index = 0;
    while (index < count && !pt_find_function(&binaries[index], name))
        index++;
    return index;
}

static bool can_hook(const pt_binary *binaries, size_t count) {
    size_t libc = home_of("sigaction", binaries, count);
    size_t threads = home_of("pthread_sigmask", binaries, count);
    return libc && libc < count && threads && threads < count && pt_stays_loaded();
}

bool pt_lead_to_hooks(pt_hook_list *hooks) {
    binary_list list = {0};
    dl_iterate_phdr(add_binary, &list);
    size_t count = list.count;
    if (pt_has_sanitizer() || pt_os_allocate(&list.memory, count * sizeof(pt_binary)))
        return false;
    list.count = 0;
    dl_iterate_phdr(add_binary, &list);
    const pt_binary *binaries = (const pt_binary *)list.memory.begin;
    bool leads = list.count == count && can_hook(binaries, count);
    if (leads) {
        pt_redirect_imports(binaries, count, hooks);
        pt_redirect_exports(binaries, count, hooks);
    }
    pt_os_release(&list.memory);
    return leads && pt_real_sigaction() && pt_real_sigmask();
}
