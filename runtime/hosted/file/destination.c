#include "hosted/file/destination.h"

#include "core/hash.h"
#include "core/write.h"
#include "hosted/file/file_sink.h"
#include "hosted/support/text.h"

#include <string.h>

PT_LOCAL unsigned pt_folder_permissions = 0755;

typedef struct {
    const char *pattern;
    uint64_t identity;
    pt_range build_id;
    uint64_t machine; /* 0 unless a pool is to be this machine's alone */
} naming;

static void put_build_id(pt_sink *sink, const naming *name) {
    for (size_t i = 0; i < name->build_id.size; i++)
        pt_put_number(sink, name->build_id.begin[i], 16, 2);
    if (!name->build_id.size)
        pt_put_number(sink, name->identity, 16, 16);
}

/* Steps to the end of "m" or "12m", and returns the number of files. 0 if neither is there. */
static uint64_t take_pool_size(const char **pattern) {
    const char *at = *pattern;
    uint64_t size = pt_take_number(&at);
    if (*at != 'm')
        return 0;
    size = at == *pattern ? 1 : size;
    *pattern = at;
    return size;
}

static pt_status put_expansion(pt_sink *sink, pt_destination *destination, const naming *name) {
    for (const char *at = name->pattern; *at; at++) {
        if (*at != '%') {
            pt_sink_put(sink, at, 1);
            continue;
        }
        if (!*++at)
            break;
        uint64_t pool_size = take_pool_size(&at);
        char host[80];
        if (pool_size) {
            destination->is_pool = true;
            pt_put_number(sink, name->identity ^ name->machine, 10, 1);
            pt_put_text(sink, "_");
            pt_put_number(sink, pool_size > 1 ? pt_os_process_number() % pool_size : 0, 10, 1);
        } else if (*at == 'p') {
            pt_put_number(sink, pt_os_process_number(), 10, 1);
        } else if (*at == 'h' && !pt_os_host_name(host, sizeof host)) {
            pt_put_text(sink, host);
        } else if (*at == 'b') {
            put_build_id(sink, name);
        } else if (*at == 't') {
            const char *folder = pt_os_variable("TMPDIR");
            folder = folder ? folder : pt_os_temporary_folder();
            if (!folder)
                return ENOENT;
            pt_put_text(sink, folder);
            pt_put_text(sink, "/");
        }
        /* As in LLVM's runtime, any other letter is dropped. */
        destination->is_continuous |= *at == 'c';
        destination->has_host_name |= *at == 'h';
    }
    pt_sink_put(sink, "", 1);
    return sink->status ? ENAMETOOLONG : PT_OK;
}

static pt_status expand_at(pt_destination *destination, size_t offset, const naming *name) {
    pt_range room = {(uint8_t *)destination->path + offset, PT_PATH_SIZE - offset};
    destination->name_at = offset;
    return put_expansion(&(pt_sink){.put = pt_put_in_range, .context = &room}, destination, name);
}

void pt_destination_start_over(pt_destination *destination) {
    destination->is_joined = destination->is_impatient = false;
    destination->is_exclusive = destination->is_aside = false;
    destination->last_fault = PT_OK;
}

static pt_status expand_in_full(pt_destination *destination, const naming *name) {
    char *path = destination->path;
    PT_CHECK(expand_at(destination, 0, name));
    if (pt_os_anchor_path(path))
        return PT_OK;

    /* Where the current folder has no usable name, the path stays relative. */
    size_t size = strlen(path) + 1;
    if (size >= PT_PATH_SIZE - 1 || pt_os_current_folder(path, PT_PATH_SIZE - size - 1))
        return expand_at(destination, 0, name);
    size_t at = strlen(path);
    if (!pt_os_is_separator(path[at - 1]))
        path[at++] = '/';
    return expand_at(destination, at, name);
}

/* For a part of a path. The path itself is never changed, as another thread may fork meanwhile. */
static const char *start_of(const char *path, size_t size) {
    char *start = (char *)pt_file_buffer().begin;
    return pt_format_path(start, "%.*s", (int)size, path) ? path : start;
}

/* The nearest folder on the way to the file that exists. NULL if that is unknown. */
static const char *find_folder(const char *path, pt_file_info *info) {
    for (size_t end = pt_file_name_at(path); end; end--) {
        if (!pt_os_is_separator(path[end - 1]))
            continue;
        const char *folder = start_of(path, end);
        pt_status status = pt_os_describe_path(folder, info);
        if (status != ENOENT)
            return status ? NULL : folder;
    }
    return NULL;
}

uint64_t pt_folder_device(const pt_destination *destination) {
    pt_file_info info;
    return find_folder(destination->path, &info) ? info.id.device : 0;
}

/* Host names need not differ, so they serve only where the boot has no number. */
static uint64_t identify_machine(void) {
    uint64_t boot = pt_os_boot_number();
    char host[80];
    return boot || pt_os_host_name(host, sizeof host) ? boot : pt_hash_bytes(0, host, strlen(host));
}

/* Machines write whole pages back, each in its own time, so they can never share a mapped file. */
pt_status pt_expand_pattern(pt_destination *destination, const char *pattern, uint64_t identity,
                            pt_range build_id) {
    naming name = {pattern, identity, build_id, 0};
    destination->is_pool = destination->is_continuous = destination->has_host_name = false;
    pt_destination_start_over(destination);
    PT_CHECK(expand_in_full(destination, &name));
    pt_file_info info;
    const char *folder = find_folder(destination->path, &info);
    destination->folder_device = folder ? info.id.device : 0;
    destination->is_remote = folder && pt_os_is_remote(folder);
    if (!destination->is_remote || !destination->is_pool || destination->has_host_name)
        return PT_OK;
    name.machine = identify_machine();
    return expand_in_full(destination, &name);
}

void pt_report_fault(pt_destination *destination, const char *action, pt_status cause,
                     const char *consequence) {
    if (cause != destination->last_fault)
        pt_say("cannot %s %s: %s; %s", action, destination->path, pt_describe(cause), consequence);
    destination->last_fault = cause;
}

void pt_make_parent_folders(const char *path) {
    for (size_t end = 0; path[end]; end++)
        if (end && pt_os_is_separator(path[end]))
            pt_os_make_folder(start_of(path, end), pt_folder_permissions);
}
