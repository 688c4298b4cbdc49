#include "profile/text/text.h"

#include "os/parallel.h"
#include "profile/profile.h"
#include "profile/text/directives.h"
#include "profile/values.h"

enum { FUNCTIONS_PER_PIECE = 1024 };

typedef struct {
    const pt_profile *profile;
    bool only_defined_targets;
    pt_name_order order;
} text_writer;

static void put_line(pt_output *output, const char *comment, uint64_t number) {
    pt_put(output, comment);
    pt_put_u64(output, number);
    pt_put_char(output, '\n');
}

static pt_string symbol_name(const text_writer *writer, uint64_t md5, const char *if_unknown) {
    const pt_symbol *symbol = pt_profile_symbol(writer->profile, md5);
    bool known =
        symbol && (!writer->only_defined_targets || symbol->first_function || symbol->is_vtable);
    return known ? symbol->name : pt_string_of(if_unknown);
}

static void put_site(const text_writer *writer, pt_value_kind kind, const pt_value_site *site,
                     pt_output *output) {
    uint32_t count = pt_stored_value_count(site);
    put_line(output, "", count);
    for (uint32_t i = 0; i < count; i++) {
        if (kind == PT_VALUE_MEMORY_SIZE)
            pt_put_u64(output, site->values[i].value);
        else
            pt_put_string(output, symbol_name(writer, site->values[i].value, PT_UNKNOWN_TARGET));
        put_line(output, ":", site->values[i].count);
    }
}

static void put_values(const text_writer *writer, const pt_function *function, pt_output *output) {
    static const char *const headings[PT_VALUE_KIND_COUNT] = {
        "# ValueKind = IPVK_IndirectCallTarget:\n",
        "# ValueKind = IPVK_MemOPSize:\n",
        "# ValueKind = IPVK_VTableTarget:\n",
    };
    unsigned kind_count = 0;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        kind_count += function->site_counts[kind] > 0;
    if (kind_count)
        put_line(output, "# Num Value Kinds:\n", kind_count);
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++) {
        if (function->site_counts[kind] == 0)
            continue;
        put_line(output, headings[kind], kind);
        put_line(output, "# NumValueSites:\n", function->site_counts[kind]);
        for (uint32_t i = 0; i < function->site_counts[kind]; i++)
            put_site(writer, kind, &pt_function_sites(function, kind)[i], output);
    }
}

static void put_function(const text_writer *writer, const pt_function *function,
                         pt_output *output) {
    pt_put_string(output, function->name);
    put_line(output, "\n# Func Hash:\n", function->hash);
    put_line(output, "# Num Counters:\n", function->counter_count);
    pt_put(output, "# Counter Values:\n");
    for (uint32_t i = 0; i < function->counter_count; i++) {
        pt_put_u64(output, function->counters[i]);
        pt_put_char(output, '\n');
    }
    if (function->bitmap_size) {
        put_line(output, "# Num Bitmap Bytes:\n$", function->bitmap_size);
        pt_put(output, "# Bitmap Byte Values:\n");
        for (uint32_t i = 0; i < function->bitmap_size; i++)
            pt_putf(output, "0x%x\n", function->bitmap[i]);
        pt_put_char(output, '\n');
    }
    put_values(writer, function, output);
    pt_put_char(output, '\n');
}

void pt_write_text_function(const pt_profile *profile, const pt_function *function,
                            pt_output *output) {
    put_function(&(text_writer){.profile = profile}, function, output);
}

static void put_header(const pt_profile *profile, pt_output *output) {
    uint64_t unwritten = profile->variant;
    for (size_t i = 0; i < PT_COUNT_OF(pt_directives); i++) {
        const pt_directive *directive = &pt_directives[i];
        if (directive->comment && (unwritten & directive->sets) == directive->sets) {
            pt_putf(output, "# %s\n:%s\n", directive->comment, directive->name);
            unwritten &= ~directive->sets;
        }
    }
}

static void put_traces(const text_writer *writer, pt_output *output) {
    const pt_profile *profile = writer->profile;
    pt_put(output, ":" PT_TRACES_DIRECTIVE "\n");
    put_line(output, "# Num Temporal Profile Traces:\n", profile->traces.count);
    put_line(output, "# Temporal Profile Trace Stream Size:\n", profile->traces_seen);
    for (size_t i = 0; i < profile->traces.count; i++) {
        const pt_trace *trace = &profile->traces.items[i];
        put_line(output, "# Weight:\n", trace->weight);
        for (size_t j = 0; j < trace->length; j++) {
            pt_put_string(output, symbol_name(writer, trace->name_md5s[j], ""));
            pt_put_char(output, ',');
        }
        pt_put_char(output, '\n');
    }
    pt_put_char(output, '\n');
}

static pt_error *put_piece(void *context, size_t piece, unsigned worker, pt_output *output) {
    (void)worker;
    const text_writer *writer = context;
    size_t end = PT_MIN((piece + 1) * FUNCTIONS_PER_PIECE, writer->order.count);
    for (size_t i = piece * FUNCTIONS_PER_PIECE; i < end; i++)
        put_function(writer, &writer->profile->functions.items[writer->order.items[i].value],
                     output);
    return NULL;
}

pt_error *pt_write_text_profile(const pt_profile *profile, unsigned threads, pt_output *output) {
    PT_SCOPED(pt_vector_release) pt_name_order order = {0};
    PT_TRY(pt_order_by_name(profile, &order));
    text_writer writer = {profile, true, order};
    put_header(profile, output);
    if (profile->variant & PT_VARIANT_TEMPORAL)
        put_traces(&writer, output);
    size_t piece_count = (order.count + FUNCTIONS_PER_PIECE - 1) / FUNCTIONS_PER_PIECE;
    return pt_parallel_render(threads, piece_count, put_piece, &writer, output);
}
