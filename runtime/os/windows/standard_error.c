/* Keeps messages out of a file that has taken the place of standard error. */
#include "os/windows/windows.h"

/* Zero unless the stream leads to a file on a disk. */
static pt_file_id file_on(DWORD stream) {
    pt_file_info info;
    pt_os_describe_file((pt_os_file)(intptr_t)GetStdHandle(stream), &info);
    return info.id;
}

void pt_os_note_standard_error(pt_host *host) {
    host->first_error_stream = file_on(STD_ERROR_HANDLE);
}

/* Once descriptor 2 is closed, the C library makes the next file that it opens standard error. */
bool pt_os_has_standard_error(pt_host *host) {
    pt_file_id now = file_on(STD_ERROR_HANDLE);
    return pt_is_same_file(now, (pt_file_id){0}) ||
           pt_is_same_file(now, host->first_error_stream) ||
           pt_is_same_file(now, file_on(STD_OUTPUT_HANDLE));
}
