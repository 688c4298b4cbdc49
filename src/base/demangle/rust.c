#include "base/demangle/demangle.h"

#include "base/text.h"

#include <errno.h>
#include <libiberty/demangle.h>

static void collect_piece(const char *text, size_t size, void *output) {
    pt_put_bytes(output, text, size);
}

/* Rust's older scheme is that of C++, with a hash as the last part of the name. */
static bool may_be_rust(pt_string symbol) {
    enum { HASH_SIZE = sizeof "17h0123456789abcdefE" - 1 };
    pt_string suffix;
    if (pt_consume_prefix(&symbol, "_R"))
        return true;
    if (!pt_consume_prefix(&symbol, "_ZN"))
        return false;
    if (symbol.size >= HASH_SIZE && memcmp(symbol.data + symbol.size - HASH_SIZE, "17h", 3) == 0)
        return true;
    return pt_split(symbol, '.', &symbol, &suffix);
}

bool pt_demangle_rust(pt_string symbol, pt_output *output) {
    if (!may_be_rust(symbol))
        return false;
    /* libiberty may fail after it has given some pieces, so they are held back. */
    PT_SCOPED(pt_output_free) pt_output text = {0}, name = {0};
    pt_put_string(&text, symbol);
    pt_put_char(&text, '\0');
    bool is_done = !text.error_number && rust_demangle_callback(text.data, 0, collect_piece, &name);
    if (text.error_number || name.error_number)
        output->error_number = ENOMEM;
    if (is_done)
        pt_put_string(output, pt_output_text(&name));
    return is_done;
}
