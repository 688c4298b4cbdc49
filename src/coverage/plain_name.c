/* Tells apart the functions that one macro defines, which only their names can do. */
#include "coverage/builder.h"

#include "base/demangle/demangle.h"
#include "base/hash.h"
#include "base/text.h"

static uint64_t add_character(uint64_t key, char c) { return pt_hash_pair((uint8_t)c, key); }

/* Leaves out generic arguments, but not the `<Type as Trait>` that a method's name starts with. */
static uint64_t rust_key(pt_string name) {
    uint64_t key = 1;
    for (size_t i = 1, depth = 0; i < name.size; i++) {
        char c = name.data[i];
        depth += c == '<';
        if (!depth && c != ':') /* a function's arguments come after a :: of their own */
            key = add_character(key, c);
        depth -= depth && c == '>' && name.data[i - 1] != '-';
    }
    return key;
}

/* Leaves out template arguments, and the parameters, which may depend on them. */
static uint64_t cpp_key(pt_string name, bool *is_template) {
    uint64_t key = 1;
    size_t angles = 0, parentheses = 0;
    for (; name.size; name.data++, name.size--) {
        if (*name.data == 'o' && pt_consume_prefix(&name, "operator")) {
            for (; name.size && strchr("<>=-", *name.data); name.data++, name.size--)
                key = angles || parentheses ? key : add_character(key, *name.data);
            /* The type that a template converts to may depend on its arguments too. */
            if (!name.size || (*is_template && !angles && !parentheses && *name.data == ' '))
                break;
        }
        char c = *name.data;
        parentheses += c == '(';
        angles += c == '<' && !parentheses;
        *is_template |= angles != 0;
        if (!angles && !parentheses)
            key = add_character(key, c);
        angles -= angles && c == '>' && !parentheses;
        parentheses -= parentheses && c == ')';
    }
    return key;
}

static uint64_t key_of_symbol(pt_string symbol, pt_output *plain) {
    if (pt_demangle_rust(symbol, plain))
        return rust_key(pt_output_text(plain));
    pt_string mangled, suffix; /* as of -funique-internal-linkage-names */
    pt_split(symbol, '.', &mangled, &suffix);
    if (!pt_demangle_cxx(mangled, false, plain))
        return pt_hash(symbol.data, symbol.size);
    bool is_template = false;
    uint64_t key = cpp_key(pt_output_text(plain), &is_template);
    if (is_template)
        return key;
    /* Overloads differ, but the several symbols of one constructor do not. */
    plain->size = 0;
    pt_demangle_cxx(mangled, true, plain);
    return pt_hash(plain->data, plain->size);
}

pt_error *pt_plain_name_key(pt_string name, uint64_t *key) {
    PT_SCOPED(pt_output_free) pt_output plain = {0};
    *key = key_of_symbol(pt_symbol_of(name), &plain) | 1;
    return pt_output_finish(&plain);
}
