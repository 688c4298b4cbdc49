#include "hosted/session/output.h"

#include "hosted/support/text.h"

#include <string.h>

const char *pt_usual_pattern(const pt_session *session) {
    const char *pattern = pt_os_is_privileged() ? NULL : pt_os_variable("LLVM_PROFILE_FILE");
    return pattern                     ? pattern
           : session->compiled_pattern ? session->compiled_pattern
                                       : PT_DEFAULT_PATTERN;
}

static pt_status expand(const pt_session *session, pt_destination *destination,
                        const char *pattern) {
    destination->binary = &session->module.binary;
    destination->version = session->module.blank.module.version;
    return pt_expand_pattern(destination, pattern, session->module.blank.identity,
                             session->module.binary.build_id);
}

bool pt_choose_destination(pt_session *session, const char *pattern) {
    pt_output_state *output = &session->output;
    pt_destination *next = &session->destinations[output->destination == session->destinations];
    pt_status status = expand(session, next, pattern);
    if (status) {
        pt_say("%s; the profile goes to " PT_DEFAULT_PATTERN,
               status == ENOENT ? "the file name has %t, but TMPDIR is not set"
                                : "the file name is too long");
        expand(session, next, PT_DEFAULT_PATTERN);
    }
    if (output->destination && strcmp(output->destination->path, next->path) == 0)
        return false;
    output->is_stream = !next->is_pool && pt_os_is_stream(next->path);
    output->cannot_map = pt_os_variable("LLVM_PROFILE_NO_MMAP");
    output->is_written = false;
    output->destination = next;
    if (pt_is_verbose())
        pt_say("the profile goes to %s", next->path);
    return true;
}

pt_destination *pt_session_destination(pt_session *session) {
    if (!session->output.destination)
        pt_choose_destination(session, pt_usual_pattern(session));
    return session->output.destination;
}

bool pt_goes_to_named_file(const pt_session *session) {
    return !session->output.file_object && !session->output.is_stream;
}

bool pt_name_is_unchanged(const pt_session *session) {
    const pt_destination *destination = session->output.destination;
    if (!pt_has_same_root(session->process))
        return false;
    uint64_t device = pt_folder_device(destination);
    return !device || !destination->folder_device || device == destination->folder_device;
}

bool pt_session_can_reach_file(const pt_session *session) {
    pt_os_file file;
    const pt_destination *destination = session->output.destination;
    if (pt_os_is_sandboxed(session->process->host) || !pt_name_is_unchanged(session))
        return false;
    pt_status status = pt_os_open(pt_path_in_use(destination), PT_OPEN_UPDATE, &file);
    if (!status)
        pt_os_close(file);
    return status != EACCES && status != EPERM;
}

bool pt_session_recall_survey(pt_description *module, void *context) {
    pt_session *session = context;
    pt_destination *pool = session->destinations;
    return !expand(session, pool, pt_usual_pattern(session)) && pool->is_pool &&
           pt_recall_survey(module, pool->path);
}
