/* Turns the symbols of C++ and Rust into names for people, spelled as c++filt spells them. */
#ifndef PT_BASE_DEMANGLE_DEMANGLE_H
#define PT_BASE_DEMANGLE_DEMANGLE_H

#include "base/output.h"

/* A function's name in a profile, without the "file.c:" that a local one has in front. */
pt_string pt_symbol_of(pt_string name);

/*
 * Each appends the name to `output`, or returns false and appends nothing. A lack of memory is left
 * in `output`. Without `with_signature`, a function has no parameters and no return type.
 */
bool pt_demangle_cxx(pt_string symbol, bool with_signature, pt_output *output);
bool pt_demangle_rust(pt_string symbol, pt_output *output);

#endif
