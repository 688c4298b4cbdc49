#include "coverage/pairing/source_list.h"

#include "base/hash.h"
#include "base/path.h"
#include "coverage/language.h"

typedef struct {
    const pt_coverage_options *options;
    pt_source_list *list;
    bool out_of_memory;
} lister;

static pt_error *identify(void *context, const char *path, const char **identity) {
    const pt_coverage_options *options = ((const lister *)context)->options;
    return options->identify_file(options->context, path, identity);
}

static bool note_source(void *context, const pt_source_file *file) {
    lister *self = context;
    pt_source_list *list = self->list;
    if (self->options->keep_file && !self->options->keep_file(self->options->context, file))
        return false;
    self->out_of_memory |= !PT_PUSH(&list->path_hashes, file->path_hash);
    const char *name = pt_file_name_of(file->local_path);
    self->out_of_memory |=
        !PT_PUSH(&list->header_names, pt_is_header(name) ? pt_hash(name, strlen(name)) : 0);
    int64_t modified = list->built ? pt_modification_time(file->local_path) : 0;
    if (!list->built || (modified && modified <= list->built))
        return false;
    list->has_lost_unit |= !modified && !pt_is_header(file->local_path);
    self->out_of_memory |=
        !PT_PUSH(&list->newer_hashes, file->path_hash) ||
        !(list->newer_source || (list->newer_source = pt_strdup(file->local_path)));
    return false;
}

pt_error *pt_list_sources(const pt_mapping_input *binary, int64_t built,
                          const pt_coverage_options *options, pt_source_list *list) {
    list->built = built;
    lister self = {.options = options, .list = list};
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping =
        pt_mapping_new(&(pt_mapping_options){.threads = 1, .skip_names = true, .only_files = true});
    PT_TRY_ALLOC(mapping);
    PT_TRY(pt_mapping_add(mapping, binary, 1));
    PT_TRY(pt_mapping_list_files(
        mapping,
        &(pt_coverage_options){.equivalences = options->equivalences,
                               .context = &self,
                               .keep_file = note_source,
                               .identify_file = options->identify_file ? identify : NULL}));
    return self.out_of_memory ? pt_error_no_memory() : NULL;
}

void pt_source_list_free(pt_source_list *list) {
    PT_VECTOR_FREE(&list->path_hashes);
    PT_VECTOR_FREE(&list->header_names);
    PT_VECTOR_FREE(&list->newer_hashes);
    free(list->newer_source);
}
