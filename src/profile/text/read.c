#include "profile/text/text.h"

#include "base/hash.h"
#include "base/text.h"
#include "profile/text/directives.h"

enum { FUNCTIONS_PER_BATCH = 128, USUAL_FUNCTION_SIZE = 128 };

/* Always rests on a line that means something, or at the end. */
typedef struct {
    pt_lines lines;
    pt_string line;
    bool at_end;
    pt_profile *profile;
    pt_shortcut *shortcut;
    /* Functions wait here until their names can be hashed together. */
    size_t waiting_count;
    pt_function waiting[FUNCTIONS_PER_BATCH];
} text_reader;

static void advance(text_reader *reader) {
    while (pt_next_line(&reader->lines, &reader->line)) {
        reader->line = pt_trim(reader->line);
        if (reader->line.size && reader->line.data[0] != '#')
            return;
    }
    reader->line = (pt_string){"", 0};
    reader->at_end = true;
}

static pt_error *expected(const text_reader *reader, const char *what) {
    if (reader->at_end)
        return pt_error_new(PT_ERROR_TRUNCATED, "truncated: ends where %s should be", what);
    pt_string start = {reader->line.data, PT_MIN(reader->line.size, (size_t)60)};
    return pt_error_new(PT_ERROR_MALFORMED,
                        "malformed text profile: line %zu has '%.*s' where %s should be",
                        reader->lines.number, PT_STRING_ARGS(start), what);
}

static pt_error *read_number(text_reader *reader, unsigned base, const char *what,
                             uint64_t *number) {
    if (!pt_parse_u64(reader->line, base, number))
        return expected(reader, what);
    advance(reader);
    return NULL;
}

/* The line says that `number` lines follow. Each takes bytes, which bounds what is allocated. */
static pt_error *accept_length(text_reader *reader, uint64_t number, uint32_t *length) {
    if (number > (reader->lines.rest.size + 1) / 2)
        return pt_error_new(PT_ERROR_TRUNCATED, "truncated: line %zu promises more than follows",
                            reader->lines.number);
    *length = (uint32_t)number;
    advance(reader);
    return NULL;
}

static pt_error *read_length(text_reader *reader, const char *what, uint32_t *length) {
    uint64_t number;
    return pt_parse_u64(reader->line, 10, &number) ? accept_length(reader, number, length)
                                                   : expected(reader, what);
}

static pt_error *read_trace(text_reader *reader) {
    pt_trace trace = {0};
    PT_TRY(read_number(reader, 0, "a trace's weight", &trace.weight));
    if (reader->at_end)
        return expected(reader, "a trace");
    PT_SCOPED(pt_vector_release) PT_VECTOR(uint64_t) md5s = {0};
    for (pt_string name, rest = reader->line; rest.size;) {
        pt_split(rest, ',', &name, &rest);
        PT_TRY_ALLOC(name.size == 0 || PT_PUSH(&md5s, pt_md5(pt_trim(name))));
    }
    advance(reader);
    trace.length = md5s.count;
    trace.name_md5s =
        pt_arena_copy(&reader->profile->arena, md5s.items, md5s.count * sizeof *md5s.items);
    PT_TRY_ALLOC(trace.name_md5s && PT_PUSH(&reader->profile->traces, trace));
    return NULL;
}

static pt_error *read_traces(text_reader *reader) {
    reader->profile->variant |= PT_VARIANT_TEMPORAL;
    advance(reader);
    uint32_t count = 0;
    PT_TRY(read_length(reader, "the number of traces", &count));
    PT_TRY(read_number(reader, 0, "the trace stream's size", &reader->profile->traces_seen));
    for (uint32_t i = 0; i < count; i++)
        PT_TRY(read_trace(reader));
    return NULL;
}

static bool is_directive(pt_string line, const char *name) {
    return line.size == strlen(name) + 1 && pt_strncasecmp(line.data + 1, name, line.size - 1) == 0;
}

static pt_error *read_directive(text_reader *reader) {
    if (is_directive(reader->line, PT_TRACES_DIRECTIVE))
        return read_traces(reader);
    for (size_t i = 0; i < PT_COUNT_OF(pt_directives); i++) {
        if (is_directive(reader->line, pt_directives[i].name)) {
            pt_profile *profile = reader->profile;
            profile->variant =
                (profile->variant | pt_directives[i].sets) & ~pt_directives[i].clears;
            profile->kind_is_known = true;
            advance(reader);
            return NULL;
        }
    }
    return expected(reader, "a known header line");
}

static pt_error *read_counters(text_reader *reader, pt_function *function) {
    uint64_t stated;
    if (pt_parse_u64(reader->line, 10, &stated) && stated == 0)
        return expected(reader, "a positive number of counters");
    uint32_t count = 0;
    PT_TRY(read_length(reader, "the number of counters", &count));
    PT_TRY_ALLOC(function->counters = PT_ARENA_NEW(&reader->profile->arena, uint64_t, count));
    function->counter_count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (!pt_parse_u64(reader->line, 10, &function->counters[i]))
            return expected(reader, "a counter");
        /* Most of a large profile is counters that never ran. */
        for (; i + 1 < count && pt_consume_prefix(&reader->lines.rest, "0\n"); i++)
            reader->lines.number++;
        advance(reader);
    }
    return NULL;
}

/* "$" and a number starts a bitmap; Swift's function names start with "$" too. */
static pt_error *read_bitmap(text_reader *reader, pt_function *function) {
    pt_string digits = reader->line;
    uint64_t number;
    if (!pt_consume_prefix(&digits, "$") || !pt_parse_u64(pt_trim(digits), 0, &number))
        return NULL;
    uint32_t size = 0;
    PT_TRY(accept_length(reader, number, &size));
    PT_TRY_ALLOC(function->bitmap = PT_ARENA_NEW(&reader->profile->arena, uint8_t, size));
    function->bitmap_size = size;
    for (uint32_t i = 0; i < size; i++) {
        if (!pt_parse_u64(reader->line, 0, &number) || number > UINT8_MAX)
            return expected(reader, "a bitmap byte");
        function->bitmap[i] = (uint8_t)number;
        advance(reader);
    }
    return NULL;
}

static pt_error *read_value(text_reader *reader, uint64_t kind, pt_value *value) {
    pt_string line = reader->line;
    const char *colon = line.size ? pt_memrchr(line.data, ':', line.size) : NULL;
    pt_string name = {line.data, colon ? (size_t)(colon - line.data) : 0};
    if (name.size == 0 ||
        !pt_parse_u64((pt_string){colon + 1, line.size - name.size - 1}, 10, &value->count) ||
        (kind == PT_VALUE_MEMORY_SIZE && !pt_parse_u64(name, 10, &value->value)))
        return expected(reader, "'value:count'");
    if (kind != PT_VALUE_MEMORY_SIZE && !pt_string_equal(name, pt_string_of(PT_UNKNOWN_TARGET))) {
        pt_symbol *symbol = pt_profile_add_symbol(reader->profile, pt_md5(name), name);
        PT_TRY_ALLOC(symbol);
        symbol->is_vtable |= kind == PT_VALUE_VTABLE;
        value->value = symbol->md5;
    }
    advance(reader);
    return NULL;
}

/* Adds up a value that is listed more than once. Unknown targets are all different. */
static pt_error *join_repeated_values(pt_value_site *site, uint64_t kind) {
    PT_SCOPED(pt_map_free) pt_map places = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0, first; i < site->count; i++) {
        pt_value value = site->values[i];
        bool is_known = value.value || kind == PT_VALUE_MEMORY_SIZE;
        if (is_known && pt_map_get(&places, value.value, &first)) {
            site->values[first].count = pt_saturating_add(site->values[first].count, value.count);
            continue;
        }
        PT_TRY_ALLOC(!is_known || pt_map_add(&places, value.value, kept));
        site->values[kept++] = value;
    }
    site->count = kept;
    return NULL;
}

static pt_error *read_sites(text_reader *reader, uint64_t kind, pt_value_site **sites,
                            uint32_t *site_count) {
    pt_arena *arena = &reader->profile->arena;
    PT_TRY(read_length(reader, "the number of value sites", site_count));
    PT_TRY_ALLOC(*sites = PT_ARENA_NEW(arena, pt_value_site, *site_count));
    for (uint32_t i = 0; i < *site_count; i++) {
        pt_value_site *site = &(*sites)[i];
        PT_TRY(read_length(reader, "the number of values", &site->count));
        PT_TRY_ALLOC(site->values = PT_ARENA_NEW(arena, pt_value, site->count));
        site->capacity = site->count;
        for (uint32_t j = 0; j < site->count; j++)
            PT_TRY(read_value(reader, kind, &site->values[j]));
        if (site->count > 1)
            PT_TRY(join_repeated_values(site, kind));
    }
    return NULL;
}

/* A number where the next function's name could be starts value data. */
static pt_error *read_values(text_reader *reader, pt_function *function) {
    uint64_t kind_count;
    if (!pt_parse_u64(reader->line, 10, &kind_count))
        return NULL;
    if (kind_count == 0 || kind_count > PT_VALUE_KIND_COUNT)
        return expected(reader, "a function's name, or the number of value kinds,");
    advance(reader);

    pt_value_site *sites[PT_VALUE_KIND_COUNT] = {0};
    for (uint64_t i = 0, kind; i < kind_count; i++) {
        if (!pt_parse_u64(reader->line, 10, &kind) || kind >= PT_VALUE_KIND_COUNT || sites[kind])
            return expected(reader, "a new value kind from 0 to 2");
        advance(reader);
        PT_TRY(read_sites(reader, kind, &sites[kind], &function->site_counts[kind]));
    }
    function->sites =
        PT_ARENA_NEW(&reader->profile->arena, pt_value_site, pt_function_site_total(function));
    PT_TRY_ALLOC(function->sites);
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        if (sites[kind])
            memcpy(pt_function_sites(function, kind), sites[kind],
                   function->site_counts[kind] * sizeof(pt_value_site));
    return NULL;
}

static bool adds_nothing(pt_shortcut *shortcut, const pt_function *function) {
    return shortcut && !function->sites && !function->bitmap_size &&
           pt_counters_are_zero(function->counters, function->counter_count) &&
           pt_shortcut_target(shortcut, function->name_md5, function->hash,
                              function->counter_count);
}

static pt_error *add_waiting_functions(text_reader *reader) {
    pt_string names[FUNCTIONS_PER_BATCH];
    uint64_t md5s[FUNCTIONS_PER_BATCH];
    for (size_t i = 0; i < reader->waiting_count; i++)
        names[i] = reader->waiting[i].name;
    pt_md5_batch(names, reader->waiting_count, md5s);
    for (size_t i = 0; i < reader->waiting_count; i++)
        pt_profile_prefetch(reader->shortcut ? reader->shortcut->sum : reader->profile, md5s[i]);
    for (size_t i = 0; i < reader->waiting_count; i++) {
        reader->waiting[i].name_md5 = md5s[i];
        PT_TRY_ALLOC(adds_nothing(reader->shortcut, &reader->waiting[i]) ||
                     pt_profile_append(reader->profile, &reader->waiting[i]));
    }
    reader->waiting_count = 0;
    return NULL;
}

static pt_error *read_function(text_reader *reader) {
    if (reader->waiting_count == FUNCTIONS_PER_BATCH)
        PT_TRY(add_waiting_functions(reader));
    pt_function *function = &reader->waiting[reader->waiting_count++];
    *function = (pt_function){.name = reader->line};
    advance(reader);
    PT_TRY(read_number(reader, 0, "a function's hash", &function->hash));
    PT_TRY(read_counters(reader, function));
    PT_TRY(read_bitmap(reader, function));
    return read_values(reader, function);
}

pt_error *pt_decode_text(pt_bytes bytes, pt_shortcut *shortcut, pt_profile *profile) {
    text_reader reader = {.lines = pt_lines_of(bytes), .profile = profile, .shortcut = shortcut};
    profile->form = PT_FORM_TEXT;
    PT_TRY_ALLOC(
        shortcut ||
        pt_profile_reserve(profile, 0, PT_MIN(bytes.size / USUAL_FUNCTION_SIZE, (size_t)1 << 20)));
    advance(&reader);
    /* Otherwise the whole file would pass for one comment. */
    if (reader.at_end && reader.lines.number == 1 &&
        memchr(bytes.data, '\r', bytes.size - PT_MIN(bytes.size, (size_t)2)))
        return pt_error_new(PT_ERROR_MALFORMED, "lines end with CR alone; use LF or CRLF");
    while (!reader.at_end && reader.line.data[0] == ':')
        PT_TRY(read_directive(&reader));
    while (!reader.at_end)
        PT_TRY(read_function(&reader));
    return add_waiting_functions(&reader);
}
