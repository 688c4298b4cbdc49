/* Leads the calls between ELF binaries to hooks. */
#ifndef PT_OS_ELF_IMPORTS_H
#define PT_OS_ELF_IMPORTS_H

#include "os/unix/hooks/hook.h"

/* The program is the first of the binaries. False if some import that is not optional could not be
 * redirected. */
PT_INTERNAL bool pt_redirect_imports(const pt_binary *binaries, size_t count, pt_hook_list *hooks);

/* Has the loader find the hooks from now on, for dlsym and for the libraries that it loads. */
PT_INTERNAL bool pt_redirect_exports(const pt_binary *binaries, size_t count, pt_hook_list *hooks);

/* For a copy of a library at this distance: its calls by way of the loader go straight to libc. */
PT_INTERNAL void pt_bind_calls_to_libc(const pt_binary *library, uintptr_t distance,
                                       const pt_binary *libc);

/* 0 if the binary exports no such function. */
PT_INTERNAL uintptr_t pt_find_function(const pt_binary *binary, const char *name);

/* What a binary asks of the loader. The first two change the search for libraries that it loads. */
enum { PT_OWN_SEARCH_PATH = 1, PT_INHERITED_SEARCH_PATH = 2, PT_NEVER_UNLOADED = 4 };
PT_INTERNAL unsigned pt_loader_traits_of(const pt_binary *binary);

#endif
