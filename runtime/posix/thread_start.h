/*
 * Hears of new threads, by standing in for pthread_create and thrd_create. Each module has its own
 * copy of the runtime, and any of them may get the call, so they share one list of listeners.
 * Without listeners the calls go straight through.
 */
#ifndef PT_POSIX_THREAD_START_H
#define PT_POSIX_THREAD_START_H

typedef struct pt_thread_listener {
    void (*on_start)(void); /* in the new thread, before its own code */
    struct pt_thread_listener *next;
} pt_thread_listener;

/* Called from a constructor and a destructor, which the dynamic loader runs one at a time. */
void pt_add_thread_listener(pt_thread_listener *listener);
void pt_remove_thread_listener(pt_thread_listener *listener);

/* The thread that held the list's lock does not exist in a child. */
void pt_reset_thread_listeners_in_child(void);

#endif
