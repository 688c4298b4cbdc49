#include "posix/recall.h"

#include "posix/pattern.h"
#include "posix/segment.h"
#include "posix/system.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool pt_is_worth_recalling(const pt_module *module) {
    return module->build_id.size && module->records.size >= 256 << 10;
}

/* No lock is needed: the header and tag of a segment without values never change in a pool. */
static bool read_first_segment(const char *path, pt_segment *segment) {
    int descriptor;
    if (pt_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, &descriptor) != 0)
        return false;
    struct stat status;
    bool found =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
        pt_read_segment(descriptor, (size_t)status.st_size, 0, segment) == PT_FOUND_SEGMENT;
    close(descriptor);
    return found;
}

bool pt_recall_survey(pt_module *module, const char *pattern, uint64_t identity,
                      pt_record_survey *survey) {
    static pt_destination pool;
    pt_segment segment;
    if (pt_expand_pattern(&pool, pattern, identity, module->build_id) || !pool.pooled ||
        !read_first_segment(pool.path, &segment) || segment.tag.identity != identity ||
        segment.end != segment.values_at)
        return false;

    /* The deltas differ where the runtime has converted the records. */
    pt_module recalled = *module;
    if ((segment.stated.version ^ module->version) & ~PT_VERSION_MASK ||
        !pt_module_set_version(&recalled, segment.stated.version))
        return false;
    pt_module_set_deltas(&recalled);
    if (segment.stated.records_size != module->records.size ||
        segment.stated.counters_delta != recalled.counters_delta)
        return false;
    *module = recalled;
    *survey = (pt_record_survey){.counters_used = segment.stated.counters_size,
                                 .bitmaps_used = segment.stated.bitmaps_size,
                                 .has_addresses = true}; /* which is safe to assume */
    return true;
}
