#include "cli/inspect.h"

#include "profile/input/read.h"

#include <sys/stat.h>

static pt_error *refuse_counter_only(void *context, const pt_correlation_request *request,
                                     pt_correlation *found) {
    (void)context;
    (void)request;
    (void)found;
    return pt_error_new(PT_ERROR_USAGE, "holds only counters; first merge it with --binary-file or "
                                        "--debug-info naming the program that wrote it");
}

pt_error *pt_read_for_inspection(const char *path, pt_profile *profile) {
    PT_SCOPED(pt_file_close) pt_file file = {0};
    PT_TRY(pt_file_open(&file, path));
    if (file.size == 0)
        return pt_error_in_file(pt_error_new(PT_ERROR_TRUNCATED,
                                             "empty raw profile file; its program may have been "
                                             "killed before it could write one"),
                                path);
    return pt_profile_read(&file, &(pt_correlator){refuse_counter_only, NULL}, profile);
}

static bool find_regular_file(const char *path, struct stat *status) {
    return strcmp(path, "-") != 0 && stat(path, status) == 0 && S_ISREG(status->st_mode);
}

pt_error *pt_open_inspection_output(pt_output *output, const char *path, const char *const *inputs,
                                    size_t input_count) {
    struct stat target;
    struct stat input;
    bool exists = find_regular_file(path, &target);
    for (size_t i = 0; exists && i < input_count; i++)
        if (find_regular_file(inputs[i], &input) && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return pt_error_in_file(
                pt_error_new(PT_ERROR_USAGE, "the output would replace an input"), path);
    return pt_output_open(output, path);
}
