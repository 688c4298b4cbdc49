#include "base/escape.h"
#include "profile/correlate/correlate.h"
#include "profile/names.h"
#include "report/profile/profile.h"

#include <inttypes.h>

/* Whether YAML would take the bare text for a number, a truth value or nothing. */
static bool is_yaml_constant(const char *text) {
    static const char *const words[] = {"null", "Null",  "NULL",  "true",  "True",
                                        "TRUE", "false", "False", "FALSE", ".nan",
                                        ".NaN", ".NAN",  ".inf",  ".Inf",  ".INF"};
    for (size_t i = 0; i < PT_COUNT_OF(words); i++)
        if (strcmp(text, words[i]) == 0)
            return true;
    char *end;
    (void)strtod(text, &end);
    return !*end && strchr("0123456789.", *text);
}

static void put_yaml_text(pt_output *output, const char *key, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-^., ";
    if (!text)
        return;
    pt_put(output, key);
    size_t length = strlen(text);
    bool is_printable = true;
    for (size_t i = 0; i < length; i++)
        is_printable &= text[i] >= ' ' && text[i] <= '~';

    if (!is_printable) {
        pt_put_json_string(output, (pt_string){text, length});
    } else if (length && strspn(text, plain) == length && !strchr("-, ", text[0]) &&
               text[length - 1] != ' ' && !is_yaml_constant(text)) {
        pt_put(output, text);
    } else {
        pt_put_char(output, '\'');
        for (size_t i = 0; i < length; i++)
            pt_put_bytes(output, text[i] == '\'' ? "''" : &text[i], text[i] == '\'' ? 2 : 1);
        pt_put_char(output, '\'');
    }
    pt_put_char(output, '\n');
}

typedef struct {
    pt_output *output;
    bool has_begun;
} yaml_document;

static pt_error *put_probe(void *context, const pt_probe *probe) {
    yaml_document *document = context;
    pt_output *output = document->output;
    if (!document->has_begun)
        pt_put(output, "---\nProbes:\n");
    document->has_begun = true;
    put_yaml_text(output, "  - Function Name:   ", probe->name);
    put_yaml_text(output, "    Linkage Name:    ", probe->linkage_name);
    pt_putf(output,
            "    CFG Hash:        0x%" PRIX64 "\n"
            "    Counter Offset:  0x%" PRIX64 "\n"
            "    Num Counters:    %" PRIu32 "\n",
            probe->record.hash, probe->record.counters_offset, probe->record.counter_count);
    put_yaml_text(output, "    File:            ", probe->file);
    if (probe->line)
        pt_putf(output, "    Line:            %" PRIu64 "\n", probe->line);
    return NULL;
}

static int compare_names(const void *left, const void *right) {
    return pt_string_compare(*(const pt_string *)left, *(const pt_string *)right);
}

static pt_error *put_sorted_names(pt_output *output, pt_bytes section) {
    PT_SCOPED(pt_profile_free) pt_profile table = {0};
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_string) names = {0};
    PT_TRY(pt_decode_names(section, PT_NAMES_OF_FUNCTIONS, 0, &table));
    for (size_t i = 0; i < table.symbols.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&names, table.symbols.items[i].name));
    PT_SORT(&names, compare_names);
    for (size_t i = 0; i < names.count; i++) {
        pt_put_string(output, names.items[i]);
        pt_put_char(output, '\n');
    }
    return NULL;
}

pt_error *pt_show_debug_info(const char *path, const pt_show_settings *settings,
                             const pt_messenger *messenger, pt_output *output) {
    PT_SCOPED(pt_object_close) pt_object object = {0};
    const pt_image *image;
    PT_TRY(pt_open_linked_object(&object, path));
    PT_TRY(pt_choose_image(&object, (pt_bytes){0}, &image));
    PT_SCOPED(pt_record_warnings_finish) pt_record_warnings warnings = {
        .messenger = messenger, .limit = settings->max_warnings};

    if (settings->format == PT_SHOW_YAML) {
        yaml_document document = {.output = output};
        PT_TRY(pt_visit_probes(image, &(pt_probe_visitor){put_probe, &document, true, &warnings}));
        pt_put(output, "...\n");
        return NULL;
    }
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_correlation found;
    PT_TRY(pt_records_from_debug_info(image, &warnings, &arena, &found));
    if (settings->symbol_list)
        PT_TRY(put_sorted_names(output, found.names));
    if (settings->detailed_summary)
        pt_putf(output, "Counters section size: 0x%" PRIx64 " bytes\n", found.counters_size);
    pt_putf(output, "Found %zu functions\n", found.record_count);
    return NULL;
}
