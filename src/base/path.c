#include "base/path.h"

#include "base/text.h"

#include <ctype.h>

size_t pt_root_size(pt_string path) {
    if (pt_system.is_windows && path.size > 2 && pt_is_slash(path.data[1]) &&
        pt_is_slash(path.data[0]))
        return 2;
    if (pt_system.is_windows && pt_is_windows_path(path))
        return 3;
    return path.size && pt_is_slash(path.data[0]);
}

void pt_use_forward_slashes(char *path) {
    while (pt_system.is_windows && (path = strchr(path, '\\')))
        *path = '/';
}

pt_string pt_take_path_part(pt_string *rest) {
    pt_string part = {rest->data, 0};
    while (part.size < rest->size && !pt_is_slash(part.data[part.size]))
        part.size++;
    size_t taken = PT_MIN(part.size + 1, rest->size);
    *rest = (pt_string){rest->data + taken, rest->size - taken};
    return part;
}

/* Nothing before `*fixed_size` can be taken back: it is the root, or leading ".." parts. */
static void put_parts(pt_output *output, pt_string rest, size_t root_end, size_t *fixed_size,
                      bool absolute) {
    while (rest.size) {
        pt_string part = pt_take_path_part(&rest);
        bool is_parent = pt_string_equal(part, pt_string_of(".."));
        if (part.size == 0 || pt_string_equal(part, pt_string_of(".")))
            continue;
        if (is_parent && (output->size > *fixed_size || absolute)) {
            while (output->size > *fixed_size && output->data[--output->size] != '/')
                continue;
            continue;
        }
        if (output->size > root_end)
            pt_put_char(output, '/');
        pt_put_string(output, part);
        if (is_parent)
            *fixed_size = output->size;
    }
}

/* Moves the root from `*path` to `output`. */
static void put_root(pt_output *output, pt_string *path) {
    if (pt_system.is_windows && pt_consume_prefix(path, "\\\\?\\") &&
        pt_consume_prefix(path, "UNC\\"))
        pt_put(output, "//");
    size_t size = pt_root_size(*path);
    for (size_t i = 0; i < size; i++)
        pt_put_char(output, pt_is_slash(path->data[i]) ? (char)'/' : (char)toupper(path->data[i]));
    if (size)
        *path = (pt_string){path->data + size, path->size - size};
}

void pt_put_clean_path(pt_output *output, pt_string folder, pt_string path) {
    size_t start = output->size;
    if (pt_root_size(path) == 1 && pt_root_size(folder) == 3) /* the root of the folder's drive */
        folder.size = 3;
    else if (pt_root_size(path))
        folder.size = 0;
    put_root(output, folder.size ? &folder : &path);
    size_t root_end = output->size, fixed_size = root_end;
    put_parts(output, folder, root_end, &fixed_size, root_end > start);
    put_parts(output, path, root_end, &fixed_size, root_end > start);
}

bool pt_is_windows_path(pt_string path) {
    if (path.size < 3)
        return false;
    const char *at = path.data;
    return (isalpha((uint8_t)at[0]) && at[1] == ':' && (at[2] == '/' || at[2] == '\\')) ||
           (at[0] == '\\' && at[1] == '\\');
}

void pt_put_portable_path(pt_output *output, pt_string path) {
    if (pt_system.is_windows) {
        pt_put_clean_path(output, (pt_string){0}, path);
        return;
    }
    if (pt_consume_prefix(&path, "\\\\?\\") && pt_consume_prefix(&path, "UNC\\"))
        pt_put_char(output, '/');
    if (pt_is_windows_path(path) && path.data[1] == ':') {
        pt_putf(output, "%c:", toupper((uint8_t)path.data[0]));
        path = (pt_string){path.data + 2, path.size - 2};
    }
    PT_SCOPED(pt_output_free) pt_output slashed = {0};
    if (path.size && memchr(path.data, '\\', path.size)) {
        for (size_t i = 0; i < path.size; i++)
            pt_put_char(&slashed, path.data[i] == '\\' ? (char)'/' : path.data[i]);
        output->error_number = slashed.error_number ? slashed.error_number : output->error_number;
        path = (pt_string){slashed.data, slashed.size};
    }
    pt_put_clean_path(output, (pt_string){0}, path);
}

pt_string pt_without_drive(pt_string path) {
    return pt_root_size(path) == 3 ? (pt_string){path.data + 2, path.size - 2} : path;
}

static int folded(char c) { return pt_is_slash(c) ? '/' : pt_ascii_lower(c); }

bool pt_same_path(pt_string a, pt_string b) {
    if (!pt_system.is_windows)
        return pt_string_equal(a, b);
    if (pt_root_size(a) != pt_root_size(b)) {
        a = pt_without_drive(a);
        b = pt_without_drive(b);
    }
    size_t size = 0;
    while (size < a.size && size < b.size && folded(a.data[size]) == folded(b.data[size]))
        size++;
    return size == a.size && size == b.size;
}

/* FNV-1a, so that this file needs no library. */
uint64_t pt_hash_path(pt_string path) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    path = pt_without_drive(path);
    for (size_t i = 0; i < path.size; i++)
        hash = (hash ^ (uint8_t)(pt_system.is_windows ? folded(path.data[i]) : path.data[i])) *
               UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

bool pt_is_in_folder(pt_string path, pt_string folder) {
    if (!path.size || folder.size > path.size)
        return false;
    if (pt_is_windows_path(path) && folder.size)
        return pt_strncasecmp(path.data, folder.data, folder.size) == 0;
    return pt_string_equal((pt_string){path.data, folder.size}, folder);
}

pt_string pt_folder_of(pt_string path) {
    while (path.size && !pt_is_slash(path.data[path.size - 1]))
        path.size--;
    return path;
}

pt_string pt_common_folder(pt_string folder, pt_string path) {
    size_t size = 0;
    while (size < folder.size && size < path.size &&
           (pt_system.is_windows ? folded(folder.data[size]) == folded(path.data[size])
                                 : folder.data[size] == path.data[size]))
        size++;
    return pt_folder_of((pt_string){folder.data, size});
}

pt_string pt_relative_path(const char *path, const char *root) {
    pt_string relative = pt_string_of(path);
    size_t size = strlen(root);
    bool is_inside = size <= relative.size &&
                     (pt_system.is_windows ? pt_strncasecmp : strncmp)(path, root, size) == 0;
    return is_inside ? (pt_string){path + size, relative.size - size} : relative;
}

const char *pt_file_name_of(const char *path) {
    return path + pt_folder_of(pt_string_of(path)).size;
}

pt_string pt_program_name_of(const char *path) {
    pt_string name = pt_string_of(pt_file_name_of(path));
    size_t size = strlen(pt_system.program_suffix);
    if (name.size > size &&
        pt_strcasecmp(name.data + name.size - size, pt_system.program_suffix) == 0)
        name.size -= size;
    return name;
}

bool pt_names_program(const char *path, const char *name) {
    return pt_same_path(pt_program_name_of(path), pt_string_of(name));
}
