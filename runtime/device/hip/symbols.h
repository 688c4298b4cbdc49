/* Lists the profile's variables in an AMD GPU code object, or in a bundle of them. */
#ifndef PT_HIP_SYMBOLS_H
#define PT_HIP_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>

typedef void pt_symbol_visitor(void *context, const char *name);

/*
 * In a bundle, prefers the code object for `architecture`. `size` is SIZE_MAX for an image that
 * HIP has accepted without one. False if the image is of another kind, such as a compressed bundle.
 */
bool pt_list_profile_symbols(const void *image, size_t size, const char *architecture,
                             pt_symbol_visitor *visit, void *context);

#endif
