/* The system that a compiler builds for, and so which runtime its programs need. */
#ifndef PT_WORKFLOW_RUNTIME_TARGET_H
#define PT_WORKFLOW_RUNTIME_TARGET_H

#include "workflow/run/ask.h"

/* An object format, and the options that its linkers take. */
typedef enum { PT_LINK_ELF, PT_LINK_MACHO, PT_LINK_MINGW, PT_LINK_MSVC } pt_link_style;

typedef struct {
    pt_words compiler; /* a C compiler with its options. Empty if none is needed */
    const char *name;  /* as x86_64-linux-musl. NULL without a compiler or an operating system */
    pt_link_style style;
    unsigned clang_release; /* 0 if the compiler is not clang */
    unsigned raw_version;   /* of the instrumented code; 0 if unknown */
    bool is_clang_cl;
    bool is_zig;       /* `zig cc`, which is clang but for linking */
    bool has_settings; /* its options define macros of the runtime's */
    pt_bytes macros;   /* all that it predefines */
    pt_arena arena;
} pt_target;

/* Fills a zeroed `target`. `compiler` may come with a launcher or options, as in $CC. */
pt_error *pt_target_of_compiler(pt_target *target, const char *compiler);

/* The same for this machine: it stays zeroed where the installed runtime is the one to link. */
pt_error *pt_target_of_machine(pt_target *target);

/* The same for a Rust target, or for rustc's own if `triple` is NULL. `compiler` may be NULL. */
pt_error *pt_target_of_rust(pt_target *target, const pt_rustc_version *rustc, const char *triple,
                            const char *compiler);

void pt_target_free(pt_target *target);

/* The path of the runtime that is installed for a target of this name, or NULL. */
pt_error *pt_installed_runtime(const char *name, pt_arena *arena, const char **path);

#define PT_RUNTIME_FOLDER "lib/proftally"
#define PT_RUNTIME_SOURCES PT_RUNTIME_FOLDER "/src"
#define PT_RUNTIME_NAME "proftally_rt"
#define PT_RUNTIME_ARCHIVE "lib" PT_RUNTIME_NAME ".a"

#endif
