/* The file comes with a checkout, so it is not trusted with more than that checkout. */
#include "cli/settings_file.h"

#include "base/text.h"
#include "cli/frame/ini.h"
#include "os/file.h"
#include "os/folder.h"

#define FILE_NAME "proftally.ini"
#define GLOB_KEYS " include exclude ignore-changes "
#define THRESHOLD_PREFIX "fail-under-"

typedef struct {
    const char *path, *folder; /* of the file; the folder is absolute, with its slash */
    const char *real_root;     /* that outputs must stay in */
    const pt_option *const *tables;
    pt_parsed_arguments *parsed;
    pt_report_settings *settings;
    bool is_question;
    pt_gate *gate;                     /* of the [path] section that is being read, or NULL */
    PT_VECTOR(const pt_option *) keys; /* those that [report] has had, but for lists */
} settings_reader;

static void free_reader(settings_reader *self) { PT_VECTOR_FREE(&self->keys); }

/* Above the checkout the way up may pass /tmp, where anyone can leave one. */
static pt_error *find_file(const pt_project *project, pt_arena *arena, const char **path) {
    for (pt_string folder = pt_string_of(project->current_folder); folder.size;
         folder = pt_folder_of((pt_string){folder.data, folder.size - 1})) {
        PT_TRY_ALLOC(*path = pt_arena_format(arena, "%.*s" FILE_NAME, PT_STRING_ARGS(folder)));
        if (pt_is_regular_file(*path) &&
            (folder.size >= strlen(project->root) || pt_is_owned_by_user(*path)))
            return NULL;
    }
    *path = NULL;
    return NULL;
}

static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1], size = pt_strnlen(b, LONGEST);
    for (size_t j = 0; j <= size; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++)
        for (size_t j = 1, diagonal = row[0]++; j <= size; j++) {
            size_t replaced = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = PT_MIN(replaced, PT_MIN(row[j], row[j - 1]) + 1);
        }
    return row[size];
}

static bool is_key(const settings_reader *self, const pt_option *option) {
    return !option->complete &&
           (!self->gate || strncmp(option->name, THRESHOLD_PREFIX, strlen(THRESHOLD_PREFIX)) == 0);
}

static pt_error *unknown_key(const settings_reader *self, const char *key) {
    const char *nearest = NULL;
    for (const pt_option *const *table = self->tables; *table; table++)
        for (const pt_option *option = *table; option->name; option++)
            if (is_key(self, option) &&
                (!nearest || edit_distance(key, option->name) < edit_distance(key, nearest)))
                nearest = option->name;
    return pt_error_new(PT_ERROR_USAGE, "unknown key '%s'%s; the nearest is '%s'", key,
                        self->gate ? " in a [path] section, which takes thresholds" : "", nearest);
}

/* Makes `*value` a path or glob as from the file's folder, with `lead` before it. */
static pt_error *anchor(const settings_reader *self, pt_string lead, bool is_glob,
                        const char **value) {
    const char *text = *value, *slash = strchr(text, '/');
    bool floats = is_glob && (!slash || !slash[1] || (size_t)(slash - text) == strspn(text, "*"));
    PT_SCOPED(pt_output_free) pt_output folder = {0}, path = {0};
    pt_put_string(&path, lead);
    if (is_glob)
        pt_put_glob_literal(&folder, pt_string_of(self->folder));
    else
        pt_put(&folder, self->folder);
    PT_TRY(pt_output_finish(&folder));
    if (floats || strcmp(text, "-") == 0)
        pt_put(&path, text);
    else
        pt_put_clean_path(&path, pt_output_text(&folder), pt_string_of(text));
    PT_TRY(pt_output_finish(&path));
    PT_TRY_ALLOC(*value = pt_arena_string(&self->parsed->arena, pt_output_text(&path)));
    return NULL;
}

/* A version-control folder holds hooks, which are commands. */
static pt_error *confine(const settings_reader *self, const char *path) {
    if (strcmp(path, "-") == 0)
        return NULL;
    const char *real = NULL;
    PT_TRY(pt_resolve_new_path(path, &self->parsed->arena, &real));
    if (real && pt_names_source(real))
        return pt_error_new(PT_ERROR_USAGE, "the settings may not write to %s: it names a source",
                            path);
    pt_string inside = real ? pt_relative_path(real, self->real_root) : (pt_string){0};
    bool is_allowed = inside.size && inside.data != real && !pt_has_link_inside(real);
    for (pt_string name; is_allowed && inside.size;) {
        pt_split(inside, '/', &name, &inside);
        char lower[sizeof FILE_NAME]; /* Windows and macOS ignore case */
        for (size_t i = 0; i < PT_MIN(name.size, sizeof lower); i++)
            lower[i] = (char)pt_ascii_lower(name.data[i]);
        is_allowed = !pt_is_listed(" .git .hg .jj .svn " FILE_NAME " ",
                                   (pt_string){lower, PT_MIN(name.size, sizeof lower)});
    }
    return is_allowed ? NULL
                      : pt_error_new(
                            PT_ERROR_USAGE,
                            "the settings may not write to %s: it is, or has a link that may lead, "
                            "outside the project's own files; give it on the command line",
                            path);
}

static pt_error *resolve_value(const settings_reader *self, const pt_option *option,
                               const char **value) {
    pt_string name = pt_string_of(option->name), before = {0}, after;
    bool is_write = option->list == &self->settings->writes;
    if (is_write || option->list == &self->settings->path_equivalences) {
        if (!pt_split(pt_string_of(*value), is_write ? ':' : ',', &before, &after) || !after.size)
            return pt_error_new(PT_ERROR_USAGE, "%s takes %s, not '%s'", option->name,
                                option->value_name, *value);
        before.size++;
        *value = after.data;
    } else if (!pt_is_listed(GLOB_KEYS, name) &&
               !(option->value_name &&
                 pt_is_listed(" FILE DIR ", pt_string_of(option->value_name)))) {
        return NULL;
    }
    PT_TRY(anchor(self, before, pt_is_listed(GLOB_KEYS, name), value));
    return pt_is_listed(" output write profile-dir ", name) ? confine(self, *value + before.size)
                                                            : NULL;
}

/* Options that make sense only together are overridden together. Exclusions add up. */
static bool is_overridden(const settings_reader *self, const pt_option *option) {
    static const char *const groups[] = {" format output ", " diff since "};
    pt_string name = pt_string_of(option->name);
    if (self->is_question && (strncmp(option->name, "fail-", strlen("fail-")) == 0 ||
                              pt_is_listed(" format output write diff since baseline ", name)))
        return true;
    bool is_given = false; /* by name, since `tests` has a table of its own */
    for (size_t i = 0; i < self->parsed->options.count; i++) {
        pt_string given = pt_string_of(self->parsed->options.items[i]->name);
        is_given |= pt_string_equal(given, name);
        for (size_t j = 0; j < PT_COUNT_OF(groups); j++)
            if (pt_is_listed(groups[j], name) && pt_is_listed(groups[j], given))
                return true;
    }
    return is_given &&
           !pt_is_listed(" exclude exclude-macro exclude-line exclude-function ignore-changes "
                         " ignore-filename-regex ",
                         name);
}

/* A copy of `option` that stores into `gate`, where it would store into the project's. */
static pt_option threshold_of(const settings_reader *self, pt_option option) {
    const pt_gate *global = &self->settings->gate;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        pt_threshold *own =
            option.real == &global->together[metric].percent    ? &self->gate->together[metric]
            : option.real == &global->each_file[metric].percent ? &self->gate->each_file[metric]
                                                                : NULL;
        if (own)
            return (pt_option){.name = option.name, .real = &own->percent, .given = &own->given};
    }
    return option;
}

static pt_error *repeated_key(const pt_option *option) {
    return pt_error_new(PT_ERROR_USAGE, "'%s' takes one value, and has one already", option->name);
}

static pt_error *note_key(settings_reader *self, const pt_option *option) {
    for (size_t i = 0; i < self->keys.count; i++)
        if (self->keys.items[i] == option)
            return repeated_key(option);
    PT_TRY_ALLOC(option->list || PT_PUSH(&self->keys, option));
    return NULL;
}

static pt_error *apply_key(settings_reader *self, const pt_ini_entry *entry) {
    if (!entry->section)
        return pt_error_new(PT_ERROR_USAGE, "'%s' comes before any section; put it under [report]",
                            entry->key);
    const pt_option *option = pt_find_option(self->tables, pt_string_of(entry->key));
    if (!option || !is_key(self, option))
        return unknown_key(self, entry->key);
    pt_arena *arena = &self->parsed->arena;
    const char *value = entry->value;
    if (self->gate) {
        pt_option threshold = threshold_of(self, *option);
        return *threshold.given ? repeated_key(option) : pt_set_option(&threshold, value, arena);
    }
    PT_TRY(note_key(self, option));
    if (!*value) /* a list may start on the next line */
        return option->list ? NULL : pt_error_new(PT_ERROR_USAGE, "'%s' needs a value", entry->key);
    if (is_overridden(self, option))
        return NULL;
    if (option->flag && pt_is_listed(" yes no on off ", pt_string_of(value)))
        value = pt_is_listed(" yes on ", pt_string_of(value)) ? "true" : "false";
    PT_TRY(resolve_value(self, option, &value));
    return pt_set_option(option, value, arena);
}

static pt_error *open_section(settings_reader *self, const char *heading) {
    pt_report_settings *settings = self->settings;
    pt_string glob = pt_string_of(heading);
    self->gate = NULL;
    if (strcmp(heading, "report") == 0)
        return NULL;
    if (!pt_consume_prefix(&glob, "path ") || !(glob = pt_trim(glob)).size)
        return pt_error_new(PT_ERROR_USAGE,
                            "unknown section [%s]; there are [report] and [path GLOB]", heading);
    self->gate = &settings->path_gates.items[settings->path_gates.count++];
    self->gate->glob = glob.data;
    PT_TRY_ALLOC(self->gate->name = pt_arena_format(&self->parsed->arena, "[%s]", heading));
    return anchor(self, (pt_string){0}, true, &self->gate->glob);
}

static pt_error *at_line(pt_error *error, size_t line) {
    if (!error || error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error *placed = pt_error_new(error->code, "line %zu: %s", line, error->cause);
    pt_error_free(error);
    return placed;
}

static pt_error *apply_file(settings_reader *self) {
    pt_report_settings *settings = self->settings;
    pt_arena *arena = &self->parsed->arena;
    pt_bytes text;
    PT_SCOPED(pt_vector_release) pt_ini_entries entries = {0};
    PT_TRY(pt_read_file(self->path, arena, &text));
    PT_TRY(pt_parse_ini(text, arena, &entries));
    size_t section_count = 0;
    for (size_t i = 0; i < entries.count; i++)
        section_count += !entries.items[i].key;
    PT_TRY_ALLOC(settings->path_gates.items = PT_ARENA_NEW(arena, pt_gate, section_count));
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        settings->gate.each_file[metric].yields = !settings->gate.each_file[metric].given;
    for (const pt_ini_entry *entry = entries.items; entry < entries.items + entries.count; entry++)
        PT_TRY(at_line(entry->key ? apply_key(self, entry) : open_section(self, entry->section),
                       entry->line));
    settings->path_gates.count = self->is_question ? 0 : settings->path_gates.count;
    /* The file may name a gate that only runs with a baseline from the command line. */
    const pt_option *drop = pt_find_option(self->tables, pt_string_of("fail-on-drop"));
    settings->largest_drop.given &= settings->baseline || pt_option_was_given(self->parsed, drop);
    return NULL;
}

pt_error *pt_apply_settings_file(const char *path, bool is_question, const pt_option *const *tables,
                                 pt_parsed_arguments *parsed, pt_report_settings *settings) {
    if (path && strcmp(path, "none") == 0)
        return NULL;
    pt_arena *arena = &parsed->arena;
    PT_SCOPED(pt_project_free) pt_project project = {0};
    PT_TRY(pt_project_locate(&project, NULL));
    if (!path)
        PT_TRY(find_file(&project, arena, &path));
    if (!path)
        return NULL;
    PT_SCOPED(free_reader) settings_reader self = {
        path, .tables = tables, .parsed = parsed, .settings = settings, .is_question = is_question};
    PT_SCOPED(pt_output_free) pt_output absolute = {0};
    pt_put_clean_path(&absolute, pt_string_of(project.current_folder), pt_string_of(path));
    PT_TRY(pt_output_finish(&absolute));
    PT_TRY_ALLOC(self.folder = settings->settings_folder =
                     pt_arena_string(arena, pt_folder_of(pt_output_text(&absolute))));
    if (!project.root_is_known || !pt_project_contains(&project, self.folder))
        PT_TRY(pt_project_locate(&project, self.folder));
    self.real_root = project.real_root;
    return pt_error_in_file(apply_file(&self), path);
}
