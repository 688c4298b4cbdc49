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
 * Each adds the names of LLVM's that a member defines. A link that does not ask for the runtime by
 * our own name, such as a doctest's, would otherwise take LLVM's. Some linkers take each name from
 * the first library that lists it, even if a member that they are about to load defines it too.
 */
pt_error *pt_list_llvm_symbols_of_elf(pt_archive_member *member, pt_arena *arena);
pt_error *pt_list_llvm_symbols_of_coff(pt_archive_member *member, pt_arena *arena);
pt_error *pt_list_llvm_symbols_of_macho(pt_archive_member *member, pt_arena *arena);

/* Apple's linker needs the BSD kind of index. All others read the System V kind. */
void pt_put_archive(pt_output *output, const pt_archive_member *members, size_t count, bool is_bsd);

#endif
