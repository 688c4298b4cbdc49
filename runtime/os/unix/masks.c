/*
 * The kernel kills a thread that faults with SIGBUS blocked, so the masks that it gets never have
 * that signal. They have a stand-in instead, a signal that nothing sends. The kernel then keeps the
 * host's wish wherever it keeps masks: over handlers, jumps, contexts, new threads and forks.
 *
 * The host may block the stand-in itself, as it does when it blocks everything. So a mask with the
 * stand-in is read as the largest of the masks that the host has set which could have led to it.
 */
#include "os/unix/masks.h"

#include "os/unix/host_state.h"

#define EITHER (PT_BUS | PT_STAND_IN)

/* The kernel or libc may drop these from a mask. */
#define UNSURE ((pt_mask)(PT_SIGNAL_BIT(SIGKILL) | PT_SIGNAL_BIT(SIGSTOP) | PT_SIGNAL_BIT(32)))

/* The host's latest masks that have either signal. A program has only a few. */
enum { MOST_MASKS = 64 };
static _Atomic pt_mask known_masks[MOST_MASKS];
static atomic_uint known_count;

/* Where two fit equally well, the last that the thread has set decides. Threads may share one. */
static atomic_uchar *own_choice(void) {
    static atomic_uchar choices[251];
    return &choices[pt_thread_pointer() % sizeof choices];
}

static uint8_t choice_in(pt_mask mask) {
    return (mask & PT_BUS ? 1 : 0) | (mask & PT_STAND_IN ? 2 : 0);
}
static pt_mask with_stand_in(pt_mask mask) {
    return mask & PT_BUS ? (mask & ~PT_BUS) | PT_STAND_IN : mask;
}
static bool leads_to(pt_mask known, pt_mask real) { return !(with_stand_in(known) & ~real); }

/* Once the counts have left the file, SIGBUS is really blocked, so that one can stay pending. */
static pt_mask for_kernel(pt_mask mask) {
    return pt_own_host.unguarded ? mask : with_stand_in(mask);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `known` is declared here
#define FOR_EACH_KNOWN(known)                                                                      \
    for (pt_mask known, next = 0; next < MOST_MASKS && ((known) = known_masks[next]); next++)
// NOLINTEND(bugprone-macro-parentheses)

pt_mask pt_open_mask(pt_mask mask) {
    bool is_new = mask & EITHER;
    FOR_EACH_KNOWN(known) { is_new &= known != (mask & ~UNSURE); }
    if (is_new)
        known_masks[known_count++ % MOST_MASKS] = mask & ~UNSURE;
    return for_kernel(mask);
}

pt_mask pt_open_own_mask(pt_mask mask) {
    if (mask & EITHER)
        *own_choice() = choice_in(mask);
    return pt_open_mask(mask);
}

pt_mask pt_mask_as_set(pt_mask real) {
    if (!(real & PT_STAND_IN))
        return real;
    pt_mask best = PT_STAND_IN;
    unsigned best_score = 0;
    FOR_EACH_KNOWN(known) {
        unsigned score = choice_in(known) == *own_choice();
        for (pt_mask rest = leads_to(known, real) ? with_stand_in(known) : 0; rest;
             rest &= rest - 1)
            score += 2;
        if (score > best_score && score > 1) {
            best = known & EITHER;
            best_score = score;
        }
    }
    return (real & ~PT_STAND_IN) | best;
}

bool pt_surely_blocks_bus(pt_mask real) {
    bool is_sure = pt_mask_as_set(real) & PT_BUS;
    FOR_EACH_KNOWN(known) { is_sure &= known & PT_BUS || !leads_to(known, real); }
    return is_sure;
}

bool pt_has_opened_masks(void) { return known_count; }

pt_mask pt_open_mask_change(int how, pt_mask *signals) {
    pt_mask real = pt_has_opened_masks() || *signals & EITHER ? pt_change_mask(SIG_BLOCK, 0) : 0;
    pt_mask old = pt_mask_as_set(real);
    pt_mask next = pt_open_own_mask(how == SIG_BLOCK     ? old | *signals
                                    : how == SIG_UNBLOCK ? old & ~*signals
                                                         : *signals);
    if (how != SIG_UNBLOCK)
        *signals = for_kernel(*signals);
    else if (*signals & EITHER)
        *signals = (*signals | PT_STAND_IN) & ~(next & PT_STAND_IN);
    return old ^ real;
}

void pt_open_saved_mask(sigset_t *set) {
    pt_any_u32 *mask = pt_mask_in(set);
    /* Any other may have been opened already, and then says nothing of the thread's choice. */
    *mask = *mask & PT_BUS ? pt_open_own_mask(*mask) : pt_open_mask(*mask);
}

void pt_open_thread_to_faults(void) {
    pt_mask real = pt_change_mask(SIG_BLOCK, 0);
    if (pt_open_own_mask(real) == real)
        return;
    pt_change_mask(SIG_BLOCK, PT_STAND_IN);
    pt_change_mask(SIG_UNBLOCK, PT_BUS);
}
