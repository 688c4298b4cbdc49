/*
 * A thread that is older than the hooks may have SIGBUS blocked, and only the thread itself can
 * change its mask. So it is sent a signal that libc keeps for itself and lets nobody block, as libc
 * does for setuid. The handler opens the mask, and has an interrupted system call start again,
 * since a thread that blocks all signals need not expect EINTR.
 */
#include "os/linux/hooks/hooks.h"

#include <string.h>
#include <sys/socket.h>

enum { LIBC_SIGNAL = 33 };

/* What /proc says that a thread waits in. */
typedef struct {
    bool is_running;
    long number; /* negative outside system calls */
    uintptr_t arguments[6];
    uintptr_t stack;
    uintptr_t place; /* 0 if it runs none of the host's code any more, or never does */
} system_wait;

static struct {
    atomic_int thread; /* 0 once that has answered */
    system_wait wait;
} request;

static pt_kernel_action libcs_action;

/* ---- In the thread ---- */

static void restart_system_call(mcontext_t *state, const system_wait *wait) {
#ifdef __aarch64__
    if ((long)state->regs[0] == -EINTR && state->pc == wait->place && state->sp == wait->stack) {
        state->regs[0] = wait->arguments[0];
        state->pc -= 4;
    }
#else
#ifdef __i386__
    enum { RESULT = REG_EAX, PLACE = REG_EIP, STACK = REG_ESP };
#else
    enum { RESULT = REG_RAX, PLACE = REG_RIP, STACK = REG_RSP };
#endif
    uintptr_t place = (uintptr_t)state->gregs[PLACE];
    const uint8_t *after = (const uint8_t *)place;
    if (state->gregs[RESULT] != -EINTR)
        return;
    if (place == wait->place && (uintptr_t)state->gregs[STACK] == wait->stack)
        state->gregs[RESULT] = wait->number;
    else if (place % 4096 >= 7 && after[-7] == 0xb8 && after[-2] == 0x0f && after[-1] == 0x05)
        state->gregs[RESULT] =
            *(const pt_any_u16 *)(after - 6); /* it has only just made the call */
    else
        return;
    state->gregs[PLACE] -= 2;
#endif
}

static void on_request(int number, siginfo_t *info, void *context) {
    ucontext_t *interrupted = context;
    if (info->si_code != SI_QUEUE || info->si_value.sival_ptr != &request) {
        if ((uintptr_t)libcs_action.handler > (uintptr_t)SIG_IGN)
            libcs_action.handler(number, info, context);
        return;
    }
    pt_open_saved_mask(&interrupted->uc_sigmask);
    if (request.thread != PT_CALL(gettid))
        return;
    restart_system_call(&interrupted->uc_mcontext, &request.wait);
    request.thread = 0;
}

/* ---- What /proc shows ---- */

typedef struct {
    int folder; /* of all the threads */
    const char *name;
    int id;
} older_thread;

/* ESRCH or ENOENT if the thread has ended. */
static pt_status read_about(const older_thread *thread, const char *file, char *text, size_t size) {
    char path[32] = "";
    size_t length = strlen(thread->name);
    memcpy(path, thread->name, length);
    memcpy(path + length, file, strlen(file) + 1);
    long opened = PT_CALL(openat, thread->folder, path, O_RDONLY | O_CLOEXEC);
    PT_CHECK(pt_status_of(opened));
    long count = PT_CALL(read, opened, text, size - 1);
    PT_CALL(close, opened);
    text[count > 0 ? count : 0] = '\0';
    return pt_status_of(count);
}

static uint64_t take_hexadecimal(const char **text) {
    uint64_t number = 0;
    const char *at = *text + (**text == ' ' ? sizeof " 0x" - 1 : 0);
    for (; *at >= '0'; at++)
        number = 16 * number + (uint64_t)(*at <= '9' ? *at - '0' : *at - 'a' + 10);
    *text = at;
    return number;
}

static pt_status read_mask(const older_thread *thread, uint64_t *mask) {
    static const char label[] = "\nSigBlk:\t";
    PT_LARGE static char text[8192];
    PT_CHECK(read_about(thread, "/status", text, sizeof text));
    for (const char *at = text; *at; at++)
        if (*at == '\n' && strlen(at) > sizeof label && memcmp(at, label, sizeof label - 1) == 0) {
            at += sizeof label - 1;
            *mask = take_hexadecimal(&at);
            return PT_OK;
        }
    return ENODATA;
}

/* The text is "running", or a number, its six arguments unless it is negative, and two more. */
static pt_status read_wait(const older_thread *thread, system_wait *wait) {
    char text[256];
    *wait = (system_wait){.number = -1};
    PT_CHECK(read_about(thread, "/syscall", text, sizeof text));
    wait->is_running = text[0] == 'r';
    wait->number = text[0] == '-' || wait->is_running ? -1 : (long)pt_leading_number(text);
    const char *at = text;
    while (*at > ' ')
        at++;
    for (size_t i = 0; wait->number >= 0 && i < 6; i++)
        wait->arguments[i] = (uintptr_t)take_hexadecimal(&at);
    wait->stack = (uintptr_t)take_hexadecimal(&at);
    wait->place = (uintptr_t)take_hexadecimal(&at);
    return PT_OK;
}

/* An emulator or valgrind makes the calls in the program's place, and /proc then tells of those. */
static bool is_shown_truly(int folder) {
    enum { NEAR = 1 << 14 };
    system_wait own;
    return !read_wait(&(older_thread){folder, "../../thread-self", 0}, &own) &&
           (uintptr_t)&own - own.stack < NEAR;
}

/* During these the kernel shows a mask other than the thread's own. */
static bool hides_mask(const system_wait *wait) {
    long number = wait->number;
    return number == SYS_rt_sigtimedwait || number == SYS_rt_sigsuspend ||
           (number == SYS_ppoll && wait->arguments[3]) ||
           (number == SYS_epoll_pwait && wait->arguments[4]) ||
           (number == SYS_pselect6 && wait->arguments[5]);
}

/* A signal would end these half done. */
static bool must_finish(const system_wait *wait) {
    long number = wait->number;
    return number == SYS_write || number == SYS_writev || number == SYS_sendto ||
           number == SYS_sendmsg || number == SYS_sendfile || number == SYS_close ||
           (number == SYS_recvfrom && wait->arguments[3] & MSG_WAITALL);
}

/* ---- Asking ---- */

enum { PAUSE = 100000, MOST_PAUSES_FOR_CHANCE = 500, MOST_PAUSES_FOR_ANSWER = 10000 }; /* ns */

static void pause_briefly(void) { PT_CALL(nanosleep, &(PT_CALL_TIME){.tv_nsec = PAUSE}, NULL); }

/* After a failure the handler stays, as the signal may still come. */
static pt_status ask_thread(int id, const system_wait *wait) {
    pt_kernel_action action = {0};
    PT_CALL(rt_sigaction, SIGBUS, NULL, &action, PT_SIGNAL_SET_SIZE); /* for libc's way back */
    action = (pt_kernel_action){on_request, action.flags | SA_RESTART, action.restorer, {0}};
    PT_CALL(rt_sigaction, LIBC_SIGNAL, NULL, &libcs_action, PT_SIGNAL_SET_SIZE);
    PT_CHECK(pt_status_of(PT_CALL(rt_sigaction, LIBC_SIGNAL, &action, NULL, PT_SIGNAL_SET_SIZE)));
    request.wait = *wait;
    request.thread = id;
    siginfo_t info = {.si_signo = LIBC_SIGNAL, .si_code = SI_QUEUE};
    info.si_value.sival_ptr = &request;
    uint64_t process = pt_own_host.process_number;
    pt_status status = pt_status_of(PT_CALL(rt_tgsigqueueinfo, process, id, LIBC_SIGNAL, &info));
    for (unsigned pauses = 0; !status && request.thread; pauses++) {
        if (pauses == MOST_PAUSES_FOR_ANSWER)
            return ETIMEDOUT;
        pause_briefly();
        status = pt_status_of(PT_CALL(tgkill, process, id, 0));
    }
    PT_CALL(rt_sigaction, LIBC_SIGNAL, &libcs_action, NULL, PT_SIGNAL_SET_SIZE);
    return status;
}

static pt_status open_thread(const older_thread *thread, bool is_first_round, bool *has_asked) {
    for (unsigned pauses = 0; pauses < MOST_PAUSES_FOR_CHANCE; pauses++, pause_briefly()) {
        uint64_t mask;
        system_wait wait;
        PT_CHECK(read_mask(thread, &mask));
        pt_status status = read_wait(thread, &wait);
        if (!(mask & PT_SIGNAL_BIT(SIGBUS)) && !(is_first_round && hides_mask(&wait))) {
            pt_open_mask((pt_mask)mask); /* so that it is read as it is */
            return PT_OK;
        }
        if (status || (!wait.is_running && !wait.place))
            return status;
        if (!is_shown_truly(thread->folder))
            return ENOTSUP;
        if (wait.is_running || !(must_finish(&wait) || mask & PT_SIGNAL_BIT(LIBC_SIGNAL))) {
            *has_asked = true;
            return ask_thread(thread->id, &wait);
        }
    }
    return ETIMEDOUT;
}

static pt_status open_each_thread(bool is_first_round, bool *has_asked) {
    enum { SIZE_AT = 16, NAME_AT = 19 }; /* in an entry of a folder */
    pt_os_file folder;
    PT_CHECK(pt_os_open("/proc/self/task", PT_OPEN_READ, &folder));
    long own_id = PT_CALL(gettid);
    bool has_own = false; /* or else /proc is that of another pid namespace */
    pt_status status = PT_OK;
    _Alignas(8) char entries[512] = "";
    for (long size; !status && (size = PT_CALL(getdents64, folder, entries, sizeof entries)) > 0;)
        for (const char *entry = entries; !status && entry < entries + size;
             entry += *(const pt_any_u16 *)(entry + SIZE_AT)) {
            older_thread thread = {folder, entry + NAME_AT,
                                   (int)pt_leading_number(entry + NAME_AT)};
            has_own |= thread.id == own_id;
            if (thread.id && thread.id != own_id)
                status = open_thread(&thread, is_first_round, has_asked);
            status = status == ESRCH || status == ENOENT ? PT_OK : status;
        }
    pt_os_close(folder);
    return status ? status : has_own ? PT_OK : ENOTSUP;
}

/* A thread may have started another before it was asked, so the last round must find none. */
bool pt_open_older_threads(void) {
    enum { MOST_ROUNDS = 16 };
    for (unsigned round = 0; round < MOST_ROUNDS && !pt_is_under_qemu(); round++) {
        bool has_asked = false;
        if (open_each_thread(!round, &has_asked))
            return false;
        if (!has_asked)
            return true;
    }
    return false;
}
