#include "os/system/lock.h"

#include <sched.h>

void pt_mutex_lock(pt_mutex *mutex) { pthread_mutex_lock(mutex); }

void pt_mutex_unlock(pt_mutex *mutex) { pthread_mutex_unlock(mutex); }

void pt_mutex_destroy(pt_mutex *mutex) { pthread_mutex_destroy(mutex); }

void pt_wake_all(pt_wakeup *wakeup) { pthread_cond_broadcast(wakeup); }

void pt_wait(pt_wakeup *wakeup, pt_mutex *mutex) { pthread_cond_wait(wakeup, mutex); }

pt_thread_id pt_this_thread(void) { return pthread_self(); }

bool pt_is_this_thread(pt_thread_id id) { return pthread_equal(id, pthread_self()); }

void pt_await_thread(const pt_thread *thread) { pthread_join(thread->id, NULL); }

void pt_detach_thread(const pt_thread *thread) { pthread_detach(thread->id); }

void pt_yield(void) { sched_yield(); }
