/*
 * The system's calls on processes. A command and an environment are lists that end with NULL. On
 * Windows the command's first word must be a path; elsewhere PATH is searched for it.
 */
#ifndef PT_OS_SYSTEM_PROCESSES_H
#define PT_OS_SYSTEM_PROCESSES_H

#include <stdbool.h>

typedef struct {
    int exit_code; /* as a shell gives it: 128 + `signal`, or 126 or 127 if it did not start */
    int signal;    /* that ended the command, or 0. On Windows, the one most like its exception */
    bool interrupted; /* this process too was asked to stop, so finish quickly */
} pt_child_ending;

/* Work to do about every PT_CHORE_MILLISECONDS while a command runs. */
typedef struct {
    void (*call)(void *context);
    void *context;
} pt_chore;

enum { PT_CHORE_MILLISECONDS = 10 };

/* These three return 0 or an error number. `streams` are descriptors, by pt_stream. */
int pt_run_child(const char *const *command, const char *const *environment, const int streams[3],
                 pt_child_ending *ending);

/* With our own streams, and passing signals on. `chore` may be NULL. No other thread may run. */
int pt_attend_child(const char *const *command, const char *const *environment,
                    const pt_chore *chore, pt_child_ending *ending);

/* This process becomes the command, or on Windows waits and ends as it does. */
int pt_exec(const char *const *command, const char *const *environment);

/* Ends this process as a child ended. Returns where the exit code says it all. */
void pt_die_of_signal(int number);

/* This process's NAME=VALUE texts. */
const char *const *pt_environment(void);

/* NULL removes it. False if out of memory. */
bool pt_set_variable(const char *name, const char *value);

int pt_process_id(void);

/* Call it first in main, and flush stderr after each message. */
void pt_prepare_streams(void);

/* The absolute path of this program, to release with free; NULL if the system does not tell. */
char *pt_ask_for_own_program(void);

/* After the first call, the second tells whether something that a child started is still alive. */
void pt_watch_descendants(void);
bool pt_has_descendants(void);

#endif
