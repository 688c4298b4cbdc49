/*
 * The parts of the compilers' offload interface and of OMPT that the profiler needs. The tests
 * check them against omp-tools.h and against what compilers emit.
 */
#ifndef PT_OMP_PROFILER_OPENMP_H
#define PT_OMP_PROFILER_OPENMP_H

#include <stddef.h>
#include <stdint.h>

#define PT_EXPORT __attribute__((visibility("default")))

enum { PT_DEFAULT_DEVICE = -1 };

typedef struct {
    int32_t unused[4];
    const char *text;
} pt_omp_location;

/* The bits of a map type. */
#define PT_MAP_TO UINT64_C(0x1)
#define PT_MAP_FROM UINT64_C(0x2)
#define PT_MAP_ALWAYS UINT64_C(0x4)
#define PT_MAP_DELETE UINT64_C(0x8)
#define PT_MAP_POINTEE UINT64_C(0x10) /* the base is a pointer, to be set to the item's copy */
#define PT_MAP_PARAMETER UINT64_C(0x20)
#define PT_MAP_RETURNS_ADDRESS UINT64_C(0x40)
#define PT_MAP_PRIVATE UINT64_C(0x80)
#define PT_MAP_LITERAL UINT64_C(0x100)
#define PT_MAP_IMPLICIT UINT64_C(0x200)
#define PT_MAP_CLOSE UINT64_C(0x400)
#define PT_MAP_PRESENT UINT64_C(0x1000)
#define PT_MAP_HOLD UINT64_C(0x2000)
#define PT_MAP_ATTACH UINT64_C(0x4000) /* only sets the pointer at the base */
#define PT_MAP_STRIDED UINT64_C(0x100000000000)
#define PT_MAP_MEMBER UINT64_C(0xffff000000000000)

/* A construct's list items, as parallel arrays. `names` and `mappers` may be NULL. */
typedef struct {
    void **bases;
    void **begins;
    int64_t *sizes;
    int64_t *types;
    const char **names;
    void **mappers;
} pt_omp_items;

/* The entry points of data constructs. */
typedef void pt_omp_data_call(pt_omp_location *location, int64_t device, int32_t count,
                              void **bases, void **begins, int64_t *sizes, int64_t *types,
                              const char **names, void **mappers);

/* A bit of LIBOMPTARGET_INFO, and what __kmpc_get_target_offload says of OMP_TARGET_OFFLOAD. */
enum { PT_LOG_COPIES = 0x20, PT_OFFLOAD_DISABLED = 0 };

/* The start that all these versions share. LLVM 15 writes the first and LLVM 23 the last. */
enum { PT_FIRST_KERNEL_VERSION = 1, PT_LAST_KERNEL_VERSION = 5, PT_KERNEL_NOWAIT = 1 };
typedef struct {
    uint32_t version;
    uint32_t count;
    pt_omp_items items;
    uint64_t trip_count;
    uint64_t flags; /* from the second version */
} pt_omp_kernel_arguments;

/* A strided item's begin points to these, and its size is their number. */
typedef struct {
    uint64_t offset;
    uint64_t count;
    uint64_t stride;
} pt_omp_dimension;

typedef struct {
    int32_t image_count;
    void *images;
    const char *entries;
    const char *entries_end;
} pt_omp_library;

/* An offload entry up to LLVM 19. */
typedef struct {
    void *address;
    const char *name;
    size_t size;
    uint32_t flags;
    uint32_t data;
} pt_omp_short_entry;

/* From LLVM 20. */
typedef struct {
    uint64_t zero;
    uint16_t version;
    uint16_t language;
    uint32_t flags;
    void *address;
    const char *name;
    uint64_t size;
    uint64_t data;
    void *auxiliary;
} pt_omp_long_entry;

enum {
    PT_ENTRY_VERSION = 1,
    PT_ENTRY_LANGUAGE_OPENMP = 1,
    PT_ENTRY_REQUIREMENTS = 0x10, /* a flag: `data` holds the `requires` clauses */
    PT_REQUIRES_SHARED_MEMORY = 0x8,
};

enum {
    PT_OMPT_PLAIN_DATA_OPERATION = 9, /* the forms of OpenMP 5.0, which traces may use */
    PT_OMPT_PLAIN_SUBMIT = 10,
    PT_OMPT_DEVICE_INITIALIZE = 12,
    PT_OMPT_DEVICE_FINALIZE = 13,
    PT_OMPT_DATA_OPERATION = 34,
    PT_OMPT_SUBMIT = 35,
};

enum { PT_OMPT_BEGIN = 1, PT_OMPT_END = 2 };

/* The least answer that says that an event will be traced. */
enum { PT_OMPT_SOMETIMES = 3 };

enum {
    PT_OMPT_ALLOCATE = 1,
    PT_OMPT_TO_DEVICE = 2,
    PT_OMPT_FROM_DEVICE = 3,
    PT_OMPT_DELETE = 4,
    PT_OMPT_TRANSFER = 7,      /* OpenMP 6.0, for either direction */
    PT_OMPT_ASYNCHRONOUS = 16, /* added to any of the above */
};

/* The start of a trace's record. The times are on the device's clock. */
typedef struct {
    int type;
    uint64_t time;
    uint64_t thread, target;
    union {
        struct {
            uint64_t id;
            int type;
            void *from;
            int from_device;
            void *to;
            int to_device;
            size_t size;
            uint64_t end_time;
        } data;
        struct {
            uint64_t id;
            unsigned teams_wanted, teams_granted;
            uint64_t end_time;
        } kernel;
    };
} pt_ompt_record;

typedef void (*pt_entry_point)(void);
typedef pt_entry_point (*pt_ompt_lookup)(const char *name);

typedef struct {
    int (*initialize)(pt_ompt_lookup lookup, int host_device, void *data);
    void (*finalize)(void *data);
    uint64_t data;
} pt_ompt_tool;

#endif
