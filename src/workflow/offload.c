#include "workflow/offload.h"

#include "os/file.h"
#include "os/folder.h"
#include "os/installation.h"
#include "os/output_file.h"
#include "report/offload/offload.h"

static const struct {
    pt_error *(*write)(pt_output *output, const pt_offload_run *run);
    unsigned needs;
} formats[] = {
    [PT_OFFLOAD_AS_TEXT] = {pt_offload_write_text, 0},
    [PT_OFFLOAD_AS_JSON] = {pt_offload_write_json, 0},
    [PT_OFFLOAD_AS_HTML] = {pt_offload_write_html, PT_MAPS_WITH_TIMELINE},
    [PT_OFFLOAD_AS_TRACE] = {pt_offload_write_trace, PT_MAPS_WITH_EVENTS},
};

/* Reading the counter costs half of what clock_gettime does. The kernel knows if it is steady. */
static bool can_count_cycles(void) {
#ifdef __x86_64__
    uint8_t name[8];
    pt_peek_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", name,
                 sizeof name);
    return memcmp(name, "tsc\n", sizeof "tsc\n") == 0;
#else
    return false;
#endif
}

typedef struct {
    double nanoseconds;
    uint64_t cycles;
} moment;

static moment now(void) {
    moment result = {(double)pt_nanoseconds_now(), 0};
#ifdef __x86_64__
    result.cycles = __builtin_ia32_rdtsc();
#endif
    return result;
}

/* The folder that holds the records while the command runs. */
typedef struct {
    const char *path;
    pt_arena arena;
} scratch_folder;

static void remove_folder(scratch_folder *folder) {
    if (folder->path)
        pt_remove_folder(folder->path);
    pt_arena_free(&folder->arena);
}

/* Appends NAME=VALUE with its NUL. What `name` holds already stays, before or after the value. */
static void extend_variable(pt_output *texts, const char *name, const char *value, bool first) {
    const char *old = getenv(name);
    if (old && *old)
        pt_putf(texts, "%s=%s:%s", name, first ? value : old, first ? old : value);
    else
        pt_putf(texts, "%s=%s", name, value);
    pt_put_char(texts, '\0');
}

static pt_error *put_variables(pt_output *texts, const char *folder, unsigned record_options) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *library;
    PT_TRY(pt_installed_path("lib/proftally/libproftally_maps.so", &arena, &library));
    /* LD_PRELOAD cannot hold a space, but the search path can. */
    const char *name = strrchr(library, '/') + 1;
    if (strchr(library, ':'))
        return pt_error_in_file(
            pt_error_new(PT_ERROR_UNSUPPORTED, "a path with a colon cannot be preloaded"), library);
    if (strchr(library, ' ')) {
        const char *home = pt_arena_string(&arena, (pt_string){library, (size_t)(name - library)});
        PT_TRY_ALLOC(home);
        extend_variable(texts, "LD_LIBRARY_PATH", home, false);
        library = name;
    }
    extend_variable(texts, "LD_PRELOAD", library, false);
    /* AddressSanitizer's shared runtime otherwise refuses to start behind another library. */
    extend_variable(texts, "ASAN_OPTIONS", "verify_asan_link_order=0", true);
    pt_putf(texts, "%s=%s%c", PT_MAPS_FOLDER_VARIABLE, folder, '\0');
    pt_putf(texts, "%s=%u%c", PT_MAPS_OPTIONS_VARIABLE, record_options, '\0');
    return pt_output_finish(texts);
}

static pt_error *run_command(pt_offload_run *run, unsigned needs, pt_offload_profile *profile,
                             pt_child_ending *ending) {
    PT_SCOPED(remove_folder) scratch_folder folder = {0};
    PT_TRY(pt_make_temporary_folder("proftally-offload", &folder.arena, &folder.path));
    bool cycles = can_count_cycles();
    PT_SCOPED(pt_output_free) pt_output texts = {0};
    PT_TRY(put_variables(&texts, folder.path, needs | (cycles ? PT_MAPS_WITH_CYCLES : 0)));
    PT_SCOPED(pt_vector_release) pt_words variables = {0};
    for (size_t at = 0; at < texts.size; at += strlen(texts.data + at) + 1)
        PT_TRY_ALLOC(PT_PUSH(&variables, texts.data + at));
    PT_TRY_ALLOC(PT_PUSH(&variables, NULL));

    moment start = now();
    PT_TRY(pt_run_in_foreground(run->command, variables.items, ending));
    moment end = now();
    double nanoseconds = end.nanoseconds - start.nanoseconds;
    run->exit_code = ending->exit_code;
    run->signal = ending->signal;
    profile->seconds = run->seconds = nanoseconds / 1e9;
    profile->nanoseconds_per_tick = cycles ? nanoseconds / (double)(end.cycles - start.cycles) : 1;
    PT_TRY(pt_offload_add_folder(profile, folder.path));
    return pt_offload_finish(profile);
}

/* Standard output belongs to the command. */
static pt_error *open_report(const pt_offload_settings *settings, pt_output *output) {
    if (settings->output && strcmp(settings->output, "/dev/stderr") != 0)
        return pt_output_open(output, settings->output);
    return pt_output_open_standard_error(output);
}

pt_error *pt_profile_offloading(const char *const *command, const pt_offload_settings *settings,
                                const pt_messenger *messenger, pt_child_ending *ending) {
    if (!pt_system.is_linux)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "the OpenMP profiler runs only on Linux");
    /* Opened first, so that a bad path does not cost a long run. */
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(open_report(settings, &output));
    PT_SCOPED(pt_offload_free) pt_offload_profile profile = {0};
    pt_offload_run run = {.profile = &profile, .command = command};
    PT_TRY(run_command(&run, formats[settings->format].needs, &profile, ending));
    PT_TRY(formats[settings->format].write(&output, &run));
    if (settings->format == PT_OFFLOAD_AS_TRACE) /* which has no place for them */
        for (size_t i = 0; settings->output && i < profile.notes.count; i++)
            PT_TRY(PT_SAY_NOTE(messenger, "%s", profile.notes.items[i]));
    return pt_output_finish(&output);
}
