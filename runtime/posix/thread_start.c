#include "posix/thread_start.h"

#include "posix/self.h"
#include "posix/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <threads.h>

/* Others may bind to these. Our own module always does, even if it was loaded by dlopen. */
#define EXPORTED __attribute__((visibility("protected")))

/* What a new thread is to run. Not from malloc, which may be the program's own, and counted. */
typedef struct ticket {
    void *(*posix_routine)(void *);
    thrd_start_t c11_routine;
    void *argument;
    struct ticket *next;
} ticket;

/* Shared by all modules, and never freed. A change to it needs a new NOTE_TYPE. */
typedef struct {
    pt_lock lock;
    pt_thread_listener *listeners;
    ticket *free_tickets;
} thread_hub;

__attribute__((used)) thread_hub *_Atomic pt_thread_hub;

/* Modules find each other's pt_thread_hub through a note, which no version script can hide. */
#define NOTE_OWNER "PTY"
enum { NOTE_TYPE = 1 };
__asm__(".pushsection .note.proftally,\"a\",%note\n"
        ".balign 4\n"
        ".long 4, 4, 1\n"
        ".asciz \"" NOTE_OWNER "\"\n"
        ".long pt_thread_hub - .\n"
        ".popsection\n");

/* Without signals: a handler that calls exit would wait for this lock for ever. */
static void lock_hub(thread_hub *hub, sigset_t *mask) {
    pt_hold_signals(mask);
    pt_lock_take(&hub->lock);
}

static void unlock_hub(thread_hub *hub, const sigset_t *mask) {
    pt_lock_drop(&hub->lock);
    pt_restore_signals(mask);
}

/* Takes the hub from a module that has one; with a hub already, gives it to every module. */
static int share_hub(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    thread_hub **hub = context;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE)
            continue;
        pt_range notes = {(uint8_t *)(module->dlpi_addr + segment->p_vaddr), segment->p_memsz};
        pt_range note = pt_find_note(notes, segment->p_align == 8 ? 8 : 4, NOTE_OWNER, NOTE_TYPE);
        if (note.size != sizeof(int32_t))
            continue;
        thread_hub *_Atomic *theirs = (void *)(note.begin + *(const int32_t *)note.begin);
        if (*hub)
            *theirs = *hub;
        else
            *hub = *theirs;
    }
    return 0;
}

void pt_add_thread_listener(pt_thread_listener *listener) {
    thread_hub *hub = NULL;
    dl_iterate_phdr(share_hub, &hub);
    pt_range memory;
    if (!hub && pt_allocate(&memory, sizeof *hub))
        hub = (thread_hub *)memory.begin;
    if (!hub)
        return;
    pt_thread_hub = hub;
    dl_iterate_phdr(share_hub, &hub);
    sigset_t mask;
    lock_hub(hub, &mask);
    listener->next = hub->listeners;
    hub->listeners = listener;
    unlock_hub(hub, &mask);
}

void pt_remove_thread_listener(pt_thread_listener *listener) {
    thread_hub *hub = pt_thread_hub;
    if (!hub)
        return;
    sigset_t mask;
    lock_hub(hub, &mask);
    pt_thread_listener **link = &hub->listeners;
    while (*link && *link != listener)
        link = &(*link)->next;
    if (*link)
        *link = listener->next;
    unlock_hub(hub, &mask);
}

void pt_reset_thread_listeners_in_child(void) {
    thread_hub *hub = pt_thread_hub;
    if (hub) {
        hub->lock.state = 0;
        hub->free_tickets = NULL;
    }
}

static void free_ticket(thread_hub *hub, ticket *used) {
    used->next = hub->free_tickets;
    hub->free_tickets = used;
}

/* NULL if nobody is listening. */
static ticket *issue_ticket(ticket work) {
    thread_hub *hub = pt_thread_hub;
    if (!hub)
        return NULL;
    int error_number = errno;
    sigset_t mask;
    lock_hub(hub, &mask);
    pt_range page;
    if (!hub->free_tickets && pt_allocate(&page, 4096))
        for (size_t i = 0; i < page.size / sizeof(ticket); i++)
            free_ticket(hub, (ticket *)page.begin + i);
    ticket *issued = hub->free_tickets;
    if (issued) {
        hub->free_tickets = issued->next;
        *issued = work;
    }
    unlock_hub(hub, &mask);
    errno = error_number;
    return issued;
}

static ticket redeem_ticket(ticket *issued, bool thread_started) {
    thread_hub *hub = pt_thread_hub;
    sigset_t mask;
    lock_hub(hub, &mask);
    ticket work = *issued;
    free_ticket(hub, issued);
    for (pt_thread_listener *at = hub->listeners; at && thread_started; at = at->next)
        at->on_start();
    unlock_hub(hub, &mask);
    return work;
}

static void *start_posix_thread(void *issued) {
    ticket work = redeem_ticket(issued, true);
    return work.posix_routine(work.argument);
}

static int start_c11_thread(void *issued) {
    ticket work = redeem_ticket(issued, true);
    return work.c11_routine(work.argument);
}

typedef int posix_creator(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
typedef int c11_creator(thrd_t *, thrd_start_t, void *);

/* A sanitizer's stand-in, and libc's own in a static link. */
extern posix_creator __interceptor_pthread_create __attribute__((weak));
extern posix_creator __pthread_create __attribute__((weak));
#pragma weak dlsym
#pragma weak dladdr

/* The definitions of one name around ours, in the loader's order of search. */
typedef struct {
    const char *name;
    void *own;
    void *_Atomic first; /* NULL if that is ours */
    void *_Atomic next;
    atomic_bool exported;
    atomic_bool known;
} definitions;

static void look_up(definitions *all) {
    if (all->known || !dlsym || !dladdr)
        return;
    int error_number = errno;
    void *first = dlsym(RTLD_DEFAULT, all->name);
    Dl_info symbol;
    all->first = first == all->own ? NULL : first;
    all->next = dlsym(RTLD_NEXT, all->name);
    all->exported = dladdr(all->own, &symbol) && symbol.dli_saddr == all->own;
    all->known = true;
    errno = error_number;
}

static _Thread_local bool passed_to_first;

/*
 * The definition that would have got the call. For another module's call that is the next. Our own
 * module's calls come straight here, and must still pass through the earlier definitions.
 */
static void *intended(definitions *all, const void *caller) {
    look_up(all);
    bool from_own_code =
        !all->exported || (uintptr_t)caller - pt_self.image.base < pt_self.image.span;
    if (all->first && (!all->next || (from_own_code && !passed_to_first))) {
        passed_to_first = true;
        return all->first;
    }
    return all->next;
}

static posix_creator create_posix_thread;
static c11_creator create_c11_thread;
static definitions pthread_creators = {.name = "pthread_create",
                                       .own = (void *)create_posix_thread};
static definitions c11_creators = {.name = "thrd_create", .own = (void *)create_c11_thread};

static posix_creator *real_pthread_create(const void *caller) {
    if (__pthread_create)
        return __pthread_create;
    if (__interceptor_pthread_create && pt_is_in_program())
        return __interceptor_pthread_create; /* whose pthread_create ours has replaced */
    return (posix_creator *)intended(&pthread_creators, caller);
}

static int create_posix_thread(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*routine)(void *), void *argument) {
    posix_creator *create = real_pthread_create(__builtin_return_address(0));
    if (!create)
        return ENOSYS;
    /* Behind a sanitizer, listeners would run in a thread that it has not yet set up. */
    bool too_early = __interceptor_pthread_create && create == pthread_creators.next;
    ticket *issued =
        too_early ? NULL : issue_ticket((ticket){.posix_routine = routine, .argument = argument});
    int error = issued ? create(thread, attributes, start_posix_thread, issued)
                       : create(thread, attributes, routine, argument);
    passed_to_first = false;
    if (error && issued)
        redeem_ticket(issued, false);
    return error;
}

static int create_c11_thread(thrd_t *thread, thrd_start_t routine, void *argument) {
    c11_creator *create = __pthread_create
                              ? NULL
                              : (c11_creator *)intended(&c11_creators, __builtin_return_address(0));
    if (!create) { /* a static link lacks libc's; there a C11 thread is a POSIX thread */
        void (*any_routine)(void) = (void (*)(void))routine;
        int error = create_posix_thread(thread, NULL, (void *(*)(void *))any_routine, argument);
        return !error ? thrd_success : error == ENOMEM ? thrd_nomem : thrd_error;
    }
    ticket *issued = issue_ticket((ticket){.c11_routine = routine, .argument = argument});
    int result =
        issued ? create(thread, start_c11_thread, issued) : create(thread, routine, argument);
    passed_to_first = false;
    if (result != thrd_success && issued)
        redeem_ticket(issued, false);
    return result;
}

/* Not weak, or a sanitizer's would win. Programs do bring their own thrd_create. */
EXPORTED posix_creator pthread_create __attribute__((alias("create_posix_thread")));
EXPORTED c11_creator thrd_create __attribute__((weak, alias("create_c11_thread")));
