/* Writes a static library, since a machine that has a cross compiler may lack its `ar`. */
#ifndef PT_WORKFLOW_RUNTIME_ARCHIVE_H
#define PT_WORKFLOW_RUNTIME_ARCHIVE_H

#include "base/arena.h"
#include "base/output.h"

typedef struct {
    char name[16];
    pt_words symbols; /* that make a link take it */
    pt_bytes object;
} pt_archive_member;

/*
 * Adds the names of LLVM's that a COFF member defines. A linker for Windows takes each from the
 * first library that lists it, even if a member that it is about to load defines it too.
 */
pt_error *pt_list_llvm_symbols_of_coff(pt_archive_member *member, pt_arena *arena);

/* The same for Mach-O, and Apple's linker. */
pt_error *pt_list_llvm_symbols_of_macho(pt_archive_member *member, pt_arena *arena);

/* Apple's linker needs the BSD kind of index. All others read the System V kind. */
void pt_put_archive(pt_output *output, const pt_archive_member *members, size_t count, bool is_bsd);

#endif
