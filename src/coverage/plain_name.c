/* Tells apart the functions that one macro defines, which only their names can do. */
#include "coverage/builder.h"

#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"

#include <libiberty/demangle.h>

static void collect_piece(const char *text, size_t size, void *output) {
    pt_put_bytes(output, text, size);
}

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
        if (pt_consume_prefix(&name, "operator")) {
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

/* Names that are too long to demangle all get one key. */
static uint64_t key_of_mangled(char *mangled, pt_output *plain) {
    if (rust_demangle_callback(mangled, 0, collect_piece, plain))
        return rust_key(pt_output_text(plain));
    plain->size = 0;
    mangled[strcspn(mangled, ".")] = '\0'; /* as of -funique-internal-linkage-names */
    if (!cplus_demangle_v3_callback(mangled, 0, collect_piece, plain))
        return 1;
    bool is_template = false;
    uint64_t key = cpp_key(pt_output_text(plain), &is_template);
    if (is_template)
        return key;
    /* Overloads differ, but the several symbols of one constructor do not. */
    plain->size = 0;
    cplus_demangle_v3_callback(mangled, DMGL_PARAMS, collect_piece, plain);
    return pt_hash(plain->data, plain->size);
}

pt_error *pt_plain_name_key(pt_string name, uint64_t *key) {
    /* A header's static function has the name of each file that includes it in front. */
    const char *colon = name.size ? pt_memrchr(name.data, ':', name.size) : NULL;
    if (colon && !pt_ends_with(name, "]")) /* the colons of Objective-C belong to the name */
        name = (pt_string){colon + 1, name.size - (size_t)(colon + 1 - name.data)};
    if (name.size < 3 || name.data[0] != '_' || (name.data[1] != 'Z' && name.data[1] != 'R')) {
        *key = pt_hash(name.data, name.size) | 1;
        return NULL;
    }
    PT_SCOPED(pt_free_pointer) char *mangled = pt_strndup(name.data, name.size);
    PT_SCOPED(pt_output_free) pt_output plain = {0};
    PT_TRY_ALLOC(mangled);
    *key = key_of_mangled(mangled, &plain) | 1;
    return pt_output_finish(&plain);
}
