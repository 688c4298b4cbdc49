/* What a unified diff, or a series of them, does to each file. */
#ifndef PT_COVERAGE_SELECT_DIFF_H
#define PT_COVERAGE_SELECT_DIFF_H

#include "base/map.h"
#include "coverage/source.h"

/* Consecutive lines of the new version. */
typedef struct {
    uint32_t count;
    uint32_t old_line;  /* where the first was; 0 if they are new */
    uint32_t text_hash; /* pt_line_hash of a single line that the diff shows, or 0 */
    pt_string text;     /* of such a line */
} pt_diff_run;

typedef PT_VECTOR(pt_diff_run) pt_diff_runs;

typedef struct {
    const char *path;     /* of the new version, without git's "b/" */
    const char *old_path; /* NULL for a new file */
    bool had_git_prefix;
    bool is_gone;     /* deleted, or renamed to another entry */
    bool lacks_lines; /* the diff only says that it differs: a binary file, or a submodule */
    size_t patch_count;
    pt_diff_runs runs;    /* from line 1 on; the last reaches past any file's end */
    pt_diff_runs removed; /* single lines of the old version, in no set order */
} pt_changed_file;

typedef struct {
    PT_VECTOR(pt_changed_file) files;
    size_t commit_count; /* in a log or a series of mails */
    pt_map by_path;
    pt_arena arena;
} pt_diff;

/*
 * Fills a zeroed `diff`, which needs pt_diff_free even after a failure. Empty text is no error.
 * Patches to one file are composed, so they must come oldest first.
 */
pt_error *pt_diff_parse(pt_bytes text, pt_diff *diff);

/* Notes a file of which every line is new. */
pt_error *pt_diff_add_new_file(pt_diff *diff, pt_string path);

/* Renumbers the lines of the new version as `source` has them, where a lone CR ends one too. */
void pt_split_at_lone_returns(pt_changed_file *file, const pt_source_text *source);

bool pt_adds_lines(const pt_changed_file *file);

/* Set `file`, zero the rest, and ask about ranges in order. */
typedef struct {
    const pt_changed_file *file;
    size_t run;
    uint64_t lines_before;
} pt_diff_cursor;

bool pt_adds_lines_in(pt_diff_cursor *cursor, pt_line_range lines);

void pt_diff_free(pt_diff *diff);

#endif
