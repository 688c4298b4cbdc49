/* What the parts of `proftally flags` share. */
#ifndef PT_CLI_FLAGS_H
#define PT_CLI_FLAGS_H

#include "cli/frame/options.h"

typedef struct {
    const char *compiler;   /* from --cc, or NULL */
    unsigned clang_release; /* 0 without --cc, or if that is not clang */
    pt_words words;         /* to print */
    pt_arena arena;
} pt_flags;

PT_PRINTF(2) pt_error *pt_flags_add(pt_flags *flags, const char *format, ...);

/* Adds one word: `prefix`, then the absolute path of an installed file. */
pt_error *pt_flags_add_path(pt_flags *flags, const char *prefix, const char *relative_path);

/* Adds one word that has the linker read an installed archive. */
pt_error *pt_flags_add_archive(pt_flags *flags, const char *relative_path);

/* The words for compiling with clang, for linking with it, and for rustc. */
pt_error *pt_flags_add_compile(pt_flags *flags);
pt_error *pt_flags_add_link(pt_flags *flags);
pt_error *pt_flags_add_rust(pt_flags *flags);

/* Runs the compiler, which may come with a launcher or options, and asks which clang it is. */
pt_error *pt_clang_release_of(const char *compiler, unsigned *release);

#endif
