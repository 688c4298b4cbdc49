/*
 * The system's calls on files. A failure gives false, -1 or NULL, and sets errno. Paths are UTF-8
 * on Windows, and those that come back from there look like C:/folder/file or //server/share/file.
 */
#ifndef PT_OS_SYSTEM_FILES_H
#define PT_OS_SYSTEM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For buffers. No system that we run on has a use for longer ones. */
enum { PT_PATH_LIMIT = 4096, PT_NAME_LIMIT = 255 };

typedef enum {
    PT_OPEN_READ,
    PT_OPEN_PEEK,   /* to read, without waiting for a pipe's writer */
    PT_OPEN_WRITE,  /* an existing file, whose contents stay */
    PT_OPEN_NEW,    /* fails with EEXIST if the name is taken */
    PT_OPEN_APPEND, /* an existing file */
    PT_OPEN_LOG,    /* to append, creating the file if need be */
    PT_OPEN_LOCK,   /* only to lock, creating the file if need be; never through a link */
    PT_OPEN_FOLDER, /* only to lock */
} pt_open_mode;

/* Returns a descriptor, which children do not inherit. */
int pt_open(const char *path, pt_open_mode mode);
bool pt_close(int descriptor);

/* For `PT_SCOPED(pt_close_descriptor) int descriptor = -1`. */
static inline void pt_close_descriptor(const int *descriptor) {
    if (*descriptor >= 0)
        pt_close(*descriptor);
}

typedef enum { PT_STANDARD_INPUT, PT_STANDARD_OUTPUT, PT_STANDARD_ERROR } pt_stream;

/* The stream's own descriptor, which is not for closing. */
int pt_descriptor_of(pt_stream stream);
int pt_duplicate(int descriptor);
bool pt_redirect(pt_stream stream, int descriptor);

/* Whether it is a terminal that takes escape sequences. */
bool pt_is_terminal(pt_stream stream);

/* These return a count of bytes, which may fall short. PT_IN_TURN is the file's own position. */
enum { PT_IN_TURN = -1 };
int64_t pt_read_some(int descriptor, void *buffer, size_t size, int64_t offset);
int64_t pt_write_some(int descriptor, const void *data, size_t size, int64_t offset);

/* The file's own position; -1 for a pipe. */
int64_t pt_tell(int descriptor);
bool pt_seek(int descriptor, int64_t offset);

bool pt_sync(int descriptor);

typedef enum { PT_LOCK_SHARED, PT_LOCK_EXCLUSIVE, PT_LOCK_EXCLUSIVE_IF_FREE } pt_lock_mode;

/*
 * Locks against other users of this call until the descriptor is closed, in place of its earlier
 * lock. The last mode fails with EWOULDBLOCK where the others wait.
 */
bool pt_lock_descriptor(int descriptor, pt_lock_mode mode);

/* Shares the lock that our runtime holds while it changes a profile, or fails with EWOULDBLOCK. */
bool pt_try_profile_lock(int descriptor);

typedef enum { PT_NODE_OTHER, PT_NODE_FILE, PT_NODE_FOLDER, PT_NODE_LINK } pt_node_kind;

typedef struct {
    pt_node_kind kind;
    unsigned permissions;
    uint64_t size;
    uint64_t device, inode;
    int64_t modified, changed; /* the contents and the rest, in nanoseconds since 1970; above 0 */
} pt_file_status;

/* These zero `status` on failure. Only the second does not follow a link. */
bool pt_stat(const char *path, pt_file_status *status);
bool pt_lstat(const char *path, pt_file_status *status);
bool pt_fstat(int descriptor, pt_file_status *status);

void pt_set_permissions(int descriptor, unsigned permissions);

typedef enum { PT_OWNER_OTHER, PT_OWNER_USER, PT_OWNER_ADMINISTRATOR } pt_owner;
pt_owner pt_owner_of(const char *path);

bool pt_exists(const char *path);
bool pt_may_write(const char *path);
bool pt_may_run(const char *path);

bool pt_unlink(const char *path);
bool pt_mkdir(const char *path, unsigned permissions);
bool pt_rmdir(const char *path);
bool pt_link(const char *existing, const char *path);

/* Always fails on Windows. */
bool pt_symlink(const char *target, const char *path);

/* Release what these three return with free. */
char *pt_readlink(const char *path);
char *pt_realpath(const char *path);
char *pt_current_folder(void); /* as the user's shell spells it, links and all */

/* Calls `visit` for each entry but "." and "..", in the system's order, until it returns false. */
typedef bool pt_entry_visitor(void *context, const char *name, pt_node_kind kind);
bool pt_list_folder(const char *path, pt_entry_visitor *visit, void *context);

/* Where temporary files go; release it with free. */
char *pt_temporary_folder(void);

/* A file to read and write that goes when its last descriptor is closed. */
int pt_open_scratch(void);

/* Renames atomically, over an existing file too. */
bool pt_replace(const char *replacement, const char *path);

/*
 * Starts a file that goes with this process, unless the second call has given it the name `path`.
 * Only Linux and Windows can.
 */
int pt_open_unnamed(const char *path);
bool pt_name_unnamed(int descriptor, const char *path);

/* Another path to an open folder, for children: in ASCII and without a percent sign. */
bool pt_plain_alias(const char *folder, int descriptor, char alias[PT_PATH_LIMIT]);

#endif
