/* Writes a profile to a pipe, a device or a FILE of the host's. */
#include "hosted/api/own.h"

#include "core/merge.h"
#include "core/write.h"
#include "hosted/support/text.h"

#include <stdio.h>

static pt_status serialise(const pt_counts *counts, pt_range *bytes) {
    pt_sink measure = {0};
    pt_put_profile(counts, &measure);
    PT_CHECK(pt_os_allocate(bytes, measure.size));
    pt_range room = *bytes;
    pt_put_profile(counts, &(pt_sink){.put = pt_put_in_range, .context = &room});
    pt_os_note_written(bytes->begin, bytes->size);
    return PT_OK;
}

static pt_status stdio_status(void) { return errno ? errno : EIO; }

static pt_status put_in_output(const pt_parcel *parcel) {
    pt_range bytes;
    PT_CHECK(serialise(&parcel->counts, &bytes));
    FILE *file = parcel->file_object;
    pt_status status = PT_OK;
    errno = 0;
    if (!file)
        status = pt_os_append(parcel->stream, bytes.begin, bytes.size);
    else if (fwrite(bytes.begin, 1, bytes.size, file) != bytes.size || fflush(file) != 0)
        status = stdio_status();
    pt_os_release(&bytes);
    return status;
}

/* Adds the file's profile to the counts if it is all that the file holds. */
static pt_status absorb(pt_range contents, pt_counts *counts, bool *absorbed) {
    pt_range rest = contents;
    pt_counts existing;
    if (!pt_read_profile(contents, &existing.module, &existing.values))
        return EILSEQ;
    *absorbed = pt_next_matching_profile(&rest, &counts->module, &existing) && !rest.size &&
                existing.module.records.begin < contents.begin + pt_os_page_size();
    return *absorbed ? pt_counts_add(counts, &existing) : PT_OK;
}

/* Leaves the file at its start if the counts now include its own, and otherwise at its end. */
static pt_status take_existing_profile(FILE *file, pt_counts *counts, bool *absorbed) {
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    if (size <= 0)
        return PT_OK;
    pt_range contents;
    PT_CHECK(pt_os_allocate(&contents, (size_t)size));
    bool is_read = fseek(file, 0, SEEK_SET) == 0 &&
                   fread(contents.begin, 1, contents.size, file) == contents.size;
    pt_status status = is_read ? absorb(contents, counts, absorbed) : PT_OK;
    fseek(file, 0, *absorbed ? SEEK_SET : SEEK_END);
    pt_os_release(&contents);
    return status;
}

static pt_status merge_into_file_object(pt_parcel *parcel) {
    enum { PATIENCE = 3000 };
    FILE *file = parcel->file_object;
    bool is_locked = !pt_os_lock_for_process(fileno(file), PATIENCE);
    bool absorbed = false;
    pt_status status = PT_OK;
    if (is_locked && !pt_os_only_appends(fileno(file)))
        status = take_existing_profile(file, &parcel->counts, &absorbed);
    else
        fseek(file, 0, SEEK_END);
    status = status ? status : put_in_output(parcel);
    long end = ftell(file);
    if (absorbed && !status && end > 0)
        pt_os_resize(fileno(file), (size_t)end);
    if (is_locked)
        pt_os_unlock_for_process(fileno(file));
    return status;
}

static pt_status write_parcel(pt_parcel *parcel) {
    if (!parcel->file_object)
        return put_in_output(parcel);
    pt_os_ignore_races(true);
    flockfile(parcel->file_object);
    pt_status status = parcel->merges ? merge_into_file_object(parcel) : put_in_output(parcel);
    funlockfile(parcel->file_object);
    pt_os_ignore_races(false);
    return status;
}

pt_status pt_deliver(pt_parcel *parcel) {
    pt_status status = PT_OK;
    if (pt_counts_exist(&parcel->counts)) {
        int error_number = errno;
        uint64_t mask = pt_os_hold_write_signals();
        status = write_parcel(parcel);
        if (status)
            pt_say("cannot write to the %s: %s; these counts are not saved",
                   parcel->file_object ? "file object" : "profile's stream", pt_describe(status));
        pt_os_restore_signals(mask, status);
        errno = error_number;
        pt_counts_free(&parcel->counts);
    }
    if (parcel->stream != PT_NO_FILE)
        pt_os_close(parcel->stream);
    return status;
}
