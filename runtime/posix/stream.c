#include "posix/stream.h"

#include "core/merge.h"
#include "core/write.h"
#include "posix/file.h"
#include "posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void write_values(const pt_module *module, pt_sink *sink) {
    const pt_counts *counts = (const pt_counts *)module; /* whose first member it is */
    pt_sink_put(sink, counts->values.begin, counts->values.size);
}

int pt_write_counts(const pt_counts *counts, pt_sink *sink) {
    pt_counts copy = *counts;
    copy.module.write_values = write_values;
    return pt_write_profile(&copy.module, sink);
}

static bool serialise(const pt_counts *counts, pt_range *bytes) {
    pt_sink measure = {0};
    pt_write_counts(counts, &measure);
    if (!pt_allocate(bytes, measure.size))
        return false;
    pt_range room = *bytes;
    pt_write_counts(counts, &(pt_sink){.put = pt_put_in_range, .context = &room});
    return true;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool pt_is_special_file(const char *path) {
    struct stat status;
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           starts_with(path, "/proc/self/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

int pt_write_to_special_file(const char *path, const pt_counts *counts) {
    int descriptor;
    int error = pt_open(path, O_WRONLY | O_APPEND | O_NONBLOCK, &descriptor);
    if (error) /* a pipe without a reader is not waited for */
        return error;
    fcntl(descriptor, F_SETFL, O_APPEND);
    pt_range bytes;
    error = serialise(counts, &bytes) ? pt_write_all(descriptor, bytes.begin, bytes.size) : ENOMEM;
    pt_release(&bytes);
    close(descriptor);
    return error;
}

bool pt_next_matching_profile(pt_range *rest, const pt_module *module, pt_counts *profile) {
    while (true) {
        while (rest->size && !*rest->begin) {
            rest->begin++;
            rest->size--;
        }
        if (!pt_read_profile(*rest, &profile->module, &profile->values))
            return false;
        size_t size = (size_t)(profile->values.begin + profile->values.size - rest->begin);
        rest->begin += size;
        rest->size -= size;
        if (pt_same_functions(module, &profile->module))
            return true;
    }
}

static int stdio_error(void) { return pt_after_write_error(errno ? errno : EIO); }

static int put_in_file_object(FILE *file, const pt_counts *counts) {
    pt_range bytes;
    if (!serialise(counts, &bytes))
        return ENOMEM;
    errno = 0;
    bool written = fwrite(bytes.begin, 1, bytes.size, file) == bytes.size && fflush(file) == 0;
    int error = written ? 0 : stdio_error();
    pt_release(&bytes);
    return error;
}

/* Adds the file's profile to `counts`, and rewinds, if it is all that the file holds. */
static void take_existing_profile(FILE *file, pt_counts *counts) {
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    pt_range contents;
    if (size <= 0 || fcntl(fileno(file), F_GETFL) & O_APPEND ||
        !pt_allocate(&contents, (size_t)size))
        return;
    pt_range rest = contents;
    pt_counts existing;
    bool taken = fseek(file, 0, SEEK_SET) == 0 &&
                 fread(contents.begin, 1, contents.size, file) == contents.size &&
                 pt_read_profile(contents, &existing.module, &existing.values) &&
                 pt_next_matching_profile(&rest, &counts->module, &existing) && !rest.size &&
                 existing.module.records.begin < contents.begin + pt_page_size() &&
                 pt_counts_add(counts, &existing);
    fseek(file, 0, taken ? SEEK_SET : SEEK_END);
    pt_release(&contents);
}

/* A lock of the process, as a parent and its children may share the open file. */
static bool lock_file_object(FILE *file, short type) {
    enum { MILLISECONDS = 3000 };
    for (int waited = 0; waited < MILLISECONDS; waited++) {
        if (fcntl(fileno(file), F_SETLK, &(struct flock){.l_type = type}) == 0)
            return true;
        if (errno != EAGAIN && errno != EACCES)
            break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return false;
}

int pt_write_to_file_object(FILE *file, bool merge, pt_counts *counts) {
    if (!merge)
        return put_in_file_object(file, counts);
    bool locked = lock_file_object(file, F_WRLCK);
    if (locked)
        take_existing_profile(file, counts);
    else
        fseek(file, 0, SEEK_END);
    int error = put_in_file_object(file, counts);
    long end = ftell(file);
    if (locked && !error && end > 0)
        pt_truncate(fileno(file), (size_t)end);
    if (locked)
        lock_file_object(file, F_UNLCK);
    return error;
}
