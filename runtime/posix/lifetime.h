/* The runtime's part in the start and end of a process or library, and in fork. */
#ifndef PT_POSIX_LIFETIME_H
#define PT_POSIX_LIFETIME_H

/* Has fork give the child counts of its own. Called outside pt_enter. */
void pt_watch_forks(void);

#endif
