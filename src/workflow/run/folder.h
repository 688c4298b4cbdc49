/*
 * The folder where a run's files go. Their names start with a random prefix, so a run sees only its
 * own, whatever else the folder holds. What is no profile is a side file, whose name also has the
 * start that every reader of profiles passes over:
 *
 *     run-0123456789ab-5572329815162899120_0.profraw
 *     .proftally.run-0123456789ab-record
 *
 * A run inside another one puts its prefix after the outer run's, so its files belong to both.
 */
#ifndef PT_WORKFLOW_RUN_FOLDER_H
#define PT_WORKFLOW_RUN_FOLDER_H

#include "workflow/run/words.h"

#define PT_PROFILE_VARIABLE "LLVM_PROFILE_FILE"

enum { PT_SERIAL_SIZE = sizeof "run-0123456789ab-" - 1 };

/* How the names of side files go on after the prefix. */
#define PT_RECORD_FILE "record"
#define PT_KEPT_BINARY "kept-" /* a program that its build tool deletes after one use */

/* The files of one run. An empty prefix stands for all runs. */
typedef struct {
    const char *folder;
    const char *prefix;
} pt_run_files;

typedef struct {
    const char *path;          /* as the user gave it */
    pt_run_files own;          /* `folder` is absolute, and NULL until the folder is open */
    pt_run_files outer;        /* of an enclosing run with another folder; otherwise zero */
    const char *binary_list;   /* where our runtime notes each binary's path, with a NUL */
    const char *home, *detour; /* see pt_add_run_variables; otherwise NULL */
    int descriptor;
    pt_arena arena;
} pt_run_folder;

/*
 * Creates the folder. With `tidy`, the files of earlier runs are removed. Close `folder`, which
 * starts zeroed, after a failure too.
 */
pt_error *pt_run_folder_open(pt_run_folder *folder, const char *path, bool tidy);
void pt_run_folder_close(pt_run_folder *folder);

/*
 * Appends the NAME=VALUE texts that send a command's profiles to the folder. If no pattern can
 * spell its path, that becomes `home`, and `own` is a temporary `detour` until the files are
 * brought home.
 */
pt_error *pt_add_run_variables(pt_run_folder *folder, bool by_build_id, pt_words *variables);
pt_error *pt_bring_files_home(pt_run_folder *folder);

/* Finds the run that this process is part of. `files` is zero if there is none. */
pt_error *pt_find_enclosing_run(pt_arena *arena, pt_run_files *files);

/* The same for the run that has made this pattern for profiles, which may be NULL. */
pt_error *pt_find_run_of_pattern(const char *pattern, pt_arena *arena, pt_run_files *files);

/* NULL if out of memory. */
const char *pt_side_file(const pt_run_files *files, const char *name, pt_arena *arena);

/* These append paths, also those from inner runs. A folder that has gone has no files. */
pt_error *pt_list_run_profiles(const pt_run_files *files, pt_arena *arena, pt_words *paths);
pt_error *pt_list_side_files(const pt_run_files *files, const char *name_start, pt_arena *arena,
                             pt_words *paths);

/* Whether the profile comes from a run inside that of `files`. */
bool pt_is_from_inner_run(const pt_run_files *files, const char *path);

/* Tells the enclosing run of a binary, as our runtime does. A failure is ignored. */
void pt_note_binary(const char *path);

/* Appends the noted binaries that still exist, and passes them on to the enclosing run. */
pt_error *pt_take_noted_binaries(pt_run_folder *folder, pt_words *paths);

/* Gives the file a second name, or makes a copy where that is impossible. `to` may exist. */
pt_error *pt_link_or_copy(const char *from, const char *to);

/* Gives the enclosing run, if there is one, the profiles and the kept binaries. */
pt_error *pt_share_with_outer_run(pt_run_folder *folder);

#endif
