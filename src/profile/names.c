/* Inflating and hashing names is most of the cost of a first look at a binary, so it is spread. */
#include "profile/names.h"

#include "base/cursor.h"
#include "base/hash.h"
#include "base/inflate.h"
#include "base/text.h"
#include "format/raw.h"
#include "os/parallel.h"

/* Starting a thread costs about as much as decoding this many bytes of names. */
enum { BYTES_PER_THREAD = 64 << 10 };

enum { NAMES_PER_BATCH = 512 };

/* Real names take ten bytes or more each, even compressed. */
enum { NAMES_PER_STORED_BYTE_LIMIT = 4 };

/* The names of one translation unit. */
typedef struct {
    pt_bytes stored;
    uint64_t size;
    bool compressed;
} name_group;

typedef struct {
    pt_arena scratch;
    pt_arena text;
    PT_VECTOR(pt_symbol) found;
    char apart[64]; /* keeps two threads' workers out of one cache line */
} name_worker;

typedef struct {
    pt_name_use use;
    const pt_profile *profile;
    PT_VECTOR(name_group) groups;
    uint64_t total_size;
    name_worker *workers;
} name_section;

static pt_error *list_groups(pt_bytes bytes, name_section *section) {
    pt_cursor cursor = pt_cursor_on(bytes, false);
    while (pt_cursor_left(&cursor)) {
        name_group group = {.size = pt_cursor_uleb128(&cursor)};
        if (group.size == 0 && !cursor.overrun)
            continue; /* padding */
        uint64_t compressed_size = pt_cursor_uleb128(&cursor);
        group.compressed = compressed_size != 0;
        group.stored = pt_cursor_bytes(&cursor, group.compressed ? compressed_size : group.size);
        if (cursor.overrun)
            return pt_error_new(PT_ERROR_MALFORMED, "malformed function names");
        section->total_size = pt_saturating_add(section->total_size, group.size);
        PT_TRY(pt_check_expansion(bytes.size, section->total_size));
        PT_TRY_ALLOC(PT_PUSH(&section->groups, group));
    }
    return NULL;
}

static pt_error *keep_batch(const name_section *section, name_worker *worker,
                            const pt_string *names, size_t count) {
    uint64_t md5s[NAMES_PER_BATCH];
    pt_md5_batch(names, count, md5s);
    for (size_t i = 0; i < count; i++)
        pt_profile_prefetch(section->profile, md5s[i]);
    for (size_t i = 0; i < count; i++) {
        if (section->use == PT_NAMES_OF_SYMBOLS && !pt_profile_symbol(section->profile, md5s[i]))
            continue;
        pt_string name = {pt_arena_string(&worker->text, names[i]), names[i].size};
        PT_TRY_ALLOC(name.data &&
                     PT_PUSH(&worker->found, (pt_symbol){.md5 = md5s[i], .name = name}));
    }
    return NULL;
}

static pt_error *decode_group(void *context, size_t index, unsigned worker_index) {
    const name_section *section = context;
    const name_group *group = &section->groups.items[index];
    name_worker *worker = &section->workers[worker_index];
    pt_bytes text = group->stored;
    pt_arena_reset(&worker->scratch);
    if (group->compressed)
        PT_TRY(pt_inflate(group->stored, group->size, &worker->scratch, &text));

    pt_string names[NAMES_PER_BATCH];
    size_t total = 0;
    for (pt_string rest = pt_string_of_bytes(text); rest.size;) {
        size_t count = 0;
        for (; count < NAMES_PER_BATCH && rest.size; count++) {
            pt_split(rest, PT_NAME_SEPARATOR, &names[count], &rest);
            if (names[count].size == 0)
                return pt_error_new(PT_ERROR_MALFORMED, "a function name is empty");
        }
        if ((total += count) / NAMES_PER_STORED_BYTE_LIMIT > group->stored.size)
            return pt_error_new(PT_ERROR_LIMIT,
                                "function names are past the limit of %d per stored byte",
                                NAMES_PER_STORED_BYTE_LIMIT);
        PT_TRY(keep_batch(section, worker, names, count));
    }
    return NULL;
}

static pt_error *add_symbols(const name_worker *worker, pt_name_use use, pt_profile *profile) {
    for (size_t i = 0; i < worker->found.count; i++) {
        const pt_symbol *found = &worker->found.items[i];
        if (i + PT_LOOK_AHEAD < worker->found.count)
            pt_profile_prefetch(profile, found[PT_LOOK_AHEAD].md5);
        pt_symbol *symbol = pt_profile_add_symbol(profile, found->md5, found->name);
        PT_TRY_ALLOC(symbol);
        symbol->name = found->name;
        symbol->is_vtable |= use == PT_NAMES_OF_VTABLES;
    }
    return NULL;
}

static pt_error *decode_groups(name_section *section, unsigned threads, pt_profile *profile) {
    threads = pt_thread_count(
        threads, PT_MIN((size_t)section->total_size / BYTES_PER_THREAD, section->groups.count));
    PT_SCOPED(pt_free_pointer) name_worker *workers = calloc(threads, sizeof *workers);
    PT_TRY_ALLOC(section->workers = workers);

    pt_error *error = pt_parallel_for(threads, section->groups.count, decode_group, section);
    for (unsigned i = 0; i < threads; i++) {
        if (!error)
            error = add_symbols(&workers[i], section->use, profile);
        pt_arena_adopt(&profile->arena, &workers[i].text);
        pt_arena_free(&workers[i].scratch);
        PT_VECTOR_FREE(&workers[i].found);
    }
    return error;
}

pt_error *pt_decode_names(pt_bytes bytes, pt_name_use use, unsigned threads, pt_profile *profile) {
    name_section section = {.use = use, .profile = profile};
    pt_error *error = list_groups(bytes, &section);
    if (!error && section.groups.count)
        error = decode_groups(&section, threads, profile);
    PT_VECTOR_FREE(&section.groups);
    return error;
}

void pt_put_name_block(pt_output *output, pt_string joined) {
    pt_put_uleb128(output, joined.size);
    pt_put_uleb128(output, 0); /* the compressed size */
    pt_put_string(output, joined);
}

pt_error *pt_decode_binary_ids(pt_bytes section, bool big_endian, pt_profile *profile) {
    pt_cursor cursor = pt_cursor_on(section, big_endian);
    while (pt_cursor_left(&cursor)) {
        pt_bytes id = pt_cursor_bytes(&cursor, pt_cursor_u64(&cursor));
        if (id.size == 0)
            return pt_error_new(PT_ERROR_MALFORMED, "malformed binary ids");
        PT_TRY_ALLOC(pt_profile_add_binary_id(profile, id));
        pt_cursor_align(&cursor, 8);
    }
    return NULL;
}
