#include "coverage/language.h"

#include "base/text.h"

#define C_HEADERS " H cuh h h++ hh hpp hxx inc inl ipp tcc tpp "
#define C_UNITS " C c c++ cc ccm cpp cppm cu cxx cxxm hip ixx m mm "

static bool has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    return dot && pt_is_listed(extensions, pt_string_of(dot + 1));
}

pt_language pt_language_of(const char *path) {
    if (has_extension(path, " rs "))
        return PT_LANGUAGE_RUST;
    return has_extension(path, C_UNITS C_HEADERS) ? PT_LANGUAGE_C : PT_LANGUAGE_OTHER;
}

/* A .def file may also be a linker's, so it has no language. */
bool pt_is_header(const char *path) { return has_extension(path, C_HEADERS "def "); }
