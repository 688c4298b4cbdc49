#include "profile/correlate/correlate.h"

#include "base/hash.h"
#include "base/output.h"
#include "os/folder.h"

struct pt_known_binary {
    pt_bytes build_id;
    uint64_t raw_version;
    pt_correlation correlation;
    pt_error *failure; /* kept too, or each of its profiles would repeat the search */
};

static pt_error *open_bundle_member(void *context, const char *path) {
    pt_object *object = context;
    if (object->file)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "it holds several debug files; name one of them");
    return pt_object_open(object, path);
}

pt_error *pt_open_linked_object(pt_object *object, const char *path) {
    PT_SCOPED(pt_output_free) pt_output inside = {0};
    pt_putf(&inside, "%s/Contents/Resources/DWARF%c", path, '\0');
    PT_TRY(pt_output_finish(&inside));
    if (!pt_is_folder(inside.data))
        return pt_object_open(object, path);
    pt_error *error =
        pt_walk_folder(inside.data, &(pt_walk){open_bundle_member, .context = object});
    if (!error && !object->file)
        error = pt_error_new(PT_ERROR_NOT_FOUND, "it holds no debug file");
    return pt_error_in_file(error, path);
}

pt_error *pt_check_linked_object(const char *path) {
    PT_SCOPED(pt_object_close) pt_object object = {0};
    return pt_open_linked_object(&object, path);
}

static pt_error *error_about_id(pt_error_code code, const char *before, pt_bytes build_id,
                                const char *after) {
    PT_SCOPED(pt_output_free) pt_output hex = {0};
    pt_put_hex(&hex, build_id);
    PT_TRY(pt_output_finish(&hex));
    return pt_error_new(code, "unable to correlate profile: %s%.*s%s", before, (int)hex.size,
                        hex.data, after);
}

pt_error *pt_choose_image(const pt_object *object, pt_bytes build_id, const pt_image **image) {
    size_t linked_count = 0;
    size_t fitting_count = 0;
    for (size_t i = 0; i < object->images.count; i++) {
        const pt_image *candidate = &object->images.items[i];
        if (!candidate->is_linked || candidate->is_device)
            continue;
        linked_count++;
        if (!build_id.size || !candidate->build_id.size ||
            pt_bytes_equal(candidate->build_id, build_id)) {
            fitting_count++;
            *image = candidate;
        }
    }
    pt_error *error = NULL;
    if (linked_count == 0)
        error = pt_error_new(PT_ERROR_UNSUPPORTED, "not a linked program or shared library");
    else if (fitting_count == 0)
        error = error_about_id(PT_ERROR_INCOMPATIBLE, "the profile is from the build with id ",
                               build_id,
                               ", not from this one; --debug-file-directory finds each by its id");
    else if (fitting_count > 1)
        error = pt_error_new(PT_ERROR_UNSUPPORTED,
                             "it holds several architectures; take one out with lipo -thin");
    return pt_error_in_file(error, object->file->path);
}

static pt_error *locate(pt_record_source *source, pt_bytes build_id, const char **path) {
    *path = source->path;
    if (*path)
        return NULL;
    if (build_id.size == 0)
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "unable to correlate profile: it has no build id; link with "
                            "-Wl,--build-id, or name the binary with --debug-info or "
                            "--binary-file");
    if (source->origin != PT_FROM_DEBUG_INFO)
        PT_TRY(pt_finder_find(source->finder, build_id, PT_SECTION_CORRELATION_RECORDS, path));
    if (source->origin != PT_FROM_SECTIONS && !*path)
        PT_TRY(pt_finder_find(source->finder, build_id, PT_SECTION_DEBUG_INFO, path));
    if (*path)
        return NULL;
    return error_about_id(PT_ERROR_NOT_FOUND, "found no binary with the build id ", build_id,
                          " that still has its function records");
}

static pt_error *load(pt_record_source *source, const pt_correlation_request *request,
                      pt_correlation *found) {
    const char *path;
    const pt_image *image;
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(locate(source, request->binary_id, &path));
    PT_TRY(pt_open_linked_object(&object, path));
    PT_TRY(pt_choose_image(&object, request->binary_id, &image));
    if (source->origin == PT_FROM_DEBUG_INFO ||
        (source->origin == PT_FROM_EITHER && !pt_image_find(image, PT_SECTION_CORRELATION_RECORDS)))
        return pt_records_from_debug_info(image, &source->warnings, &source->arena, found);
    return pt_records_from_sections(image, pt_raw_format_of(request->version), &source->warnings,
                                    &source->arena, found);
}

static pt_error *copy_result(const struct pt_known_binary *known, pt_correlation *found) {
    *found = known->correlation;
    if (!known->failure)
        return NULL;
    pt_error *copy = pt_error_new(known->failure->code, "%s", known->failure->cause);
    return known->failure->path ? pt_error_in_file(copy, known->failure->path) : copy;
}

static pt_error *find(void *context, const pt_correlation_request *request, pt_correlation *found) {
    pt_record_source *source = context;
    pt_bytes id = request->binary_id;
    uint64_t raw_version = request->version & PT_VERSION_MASK;
    uint64_t key = pt_hash(id.data, id.size);
    pt_map_search search = pt_map_find(&source->known_by_id, key);
    for (uint32_t i; pt_map_next(&search, &i);) {
        const struct pt_known_binary *known = &source->known.items[i];
        if (pt_bytes_equal(known->build_id, id) && known->raw_version == raw_version)
            return copy_result(known, found);
    }

    id.data = pt_arena_copy(&source->arena, id.data, id.size);
    PT_TRY_ALLOC(id.data && PT_RESERVE(&source->known, source->known.count + 1) &&
                 pt_map_add(&source->known_by_id, key, source->known.count));
    struct pt_known_binary *known = &source->known.items[source->known.count++];
    *known = (struct pt_known_binary){.build_id = id, .raw_version = raw_version};
    known->failure = load(source, request, &known->correlation);
    return copy_result(known, found);
}

pt_correlator pt_correlator_of(pt_record_source *source) { return (pt_correlator){find, source}; }

void pt_record_source_free(pt_record_source *source) {
    for (size_t i = 0; i < source->known.count; i++)
        pt_error_free(source->known.items[i].failure);
    PT_VECTOR_FREE(&source->known);
    pt_map_free(&source->known_by_id);
    pt_arena_free(&source->arena);
}
