/* The words that build a program or library with the runtime. */
#ifndef PT_WORKFLOW_RUNTIME_FLAGS_H
#define PT_WORKFLOW_RUNTIME_FLAGS_H

#include "workflow/runtime/target.h"

typedef struct {
    pt_target target; /* zeroed for this machine and any clang */
    pt_words words;
    const char *archive; /* the runtime that they link, if any */
    pt_arena arena;
} pt_flags;

void pt_flags_free(pt_flags *flags);

PT_PRINTF(2) pt_error *pt_flags_add(pt_flags *flags, const char *format, ...);

/* Adds one word: `prefix`, then the absolute path of an installed file. */
pt_error *pt_flags_add_path(pt_flags *flags, const char *prefix, const char *relative_path);

/* Adds one word that has the linker read an archive. */
pt_error *pt_flags_add_archive(pt_flags *flags, const char *path);

/* For compiling with clang, for linking, for rustc and for rustdoc. The last three may build the
 * runtime. */
pt_error *pt_flags_add_compile(pt_flags *flags);
pt_error *pt_flags_add_link(pt_flags *flags);
pt_error *pt_flags_add_rust(pt_flags *flags);
pt_error *pt_flags_add_rustdoc(pt_flags *flags);

/*
 * rustc's flag for a binary that gets the runtime only if a library brings it, and so cannot be
 * made to take it. Empty if the target needs none.
 */
const char *pt_rust_layout_flag(const pt_target *target);

#endif
