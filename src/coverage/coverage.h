/*
 * The coverage model: functions with their counts, indexed by source file. It knows nothing of
 * where they came from or of how they will be shown. builder.h makes one, which is then read-only,
 * so that threads may share it. view.h turns it into lines, and totals.h into sums.
 */
#ifndef PT_COVERAGE_COVERAGE_H
#define PT_COVERAGE_COVERAGE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

/* Both count from 1, columns in bytes. A column may lie past the end of its line. */
typedef struct {
    uint32_t column;
    uint32_t line;
} pt_position;

/* A number that orders positions. */
static inline uint64_t pt_position_key(pt_position position) {
    return (uint64_t)position.line << 32 | position.column;
}

/* The values are those of the mapping format and of the JSON export. */
typedef enum {
    PT_REGION_CODE,
    PT_REGION_EXPANSION, /* the use of a macro, or an #include inside a function */
    PT_REGION_SKIPPED,   /* comments and code that was not compiled */
    PT_REGION_GAP,       /* the space between statements */
    PT_REGION_BRANCH,
    PT_REGION_DECISION,
    PT_REGION_CONDITION, /* a branch that belongs to an MC/DC decision */
} pt_region_kind;

typedef struct {
    pt_position start, end; /* the end is exclusive */
    uint64_t count;
    uint32_t expanded_part; /* for an expansion: an index into its function's parts */
    uint8_t kind;           /* pt_region_kind */
    bool repeated;          /* another function shows the same counter at the same place */
    bool is_dead;           /* it follows a jump; known only until its file is marked */
} pt_region;

typedef struct {
    pt_position start, end;
    uint64_t true_count, false_count;
    uint32_t part;
    uint8_t kind;                   /* PT_REGION_BRANCH or PT_REGION_CONDITION */
    bool true_folded, false_folded; /* that outcome cannot happen, and is in no total */
    bool repeated;
} pt_branch;

#define PT_DECIDED UINT32_MAX

typedef struct {
    pt_position start, end; /* in the file of `part`, which may be a macro's */
    uint32_t part;
    /* When false and when true: the condition to evaluate next, or PT_DECIDED. 0 comes first. */
    uint32_t next[2];
    bool is_never[2]; /* false or true; both for a constant whose value is not known */
    bool folded;      /* a constant, which is in no total */
    bool has_no_pair; /* no two possible test vectors could cover it */
    bool is_waived;   /* in no total either, because it has no pair */
    bool covered;     /* two test vectors show that it decides the result alone */
    uint32_t pair[2]; /* their numbers from 1; zero if they ran in different instantiations */
} pt_condition;

enum { PT_CONDITION_FALSE, PT_CONDITION_TRUE, PT_CONDITION_NOT_EVALUATED };

/* An MC/DC decision and the test vectors that were executed, those with a false result first. */
typedef struct {
    pt_position start, end;
    uint32_t part;
    uint32_t condition_count;
    uint32_t vector_count, false_vector_count;
    uint32_t unrun_count, false_unrun_count; /* on request, the other vectors follow likewise */
    pt_condition *conditions;
    uint8_t *vectors; /* PT_CONDITION_*, at [vector * condition_count + condition] */
    bool repeated;
} pt_decision;

typedef struct {
    uint64_t count, covered;
} pt_ratio;

/* What exclusions took out of the totals. */
typedef struct {
    uint64_t lines, functions, outcomes;
} pt_excluded;

typedef struct {
    pt_ratio lines, regions, branches, conditions, functions, instantiations;
    pt_excluded excluded;
} pt_totals;

enum { PT_LINE_LIMIT = 1 << 26 }; /* no input may name a later line */

typedef struct pt_source_file pt_source_file;

enum { PT_MAIN_PART = 0 };

#define PT_NO_SITE UINT32_MAX

/*
 * A function's own text, which is PT_MAIN_PART, or that of one macro use in it. A part comes after
 * the one that expands it. Its regions and branches end where those of the next part begin; an
 * extra part at the end of the array closes the last.
 */
typedef struct {
    pt_source_file *file;
    uint32_t first_region, first_branch;
    uint32_t site;  /* the region of the main part that leads here, or PT_NO_SITE */
    uint16_t depth; /* how many expansions lead here */
    bool is_excluded;
} pt_part;

/* One instantiation of a template, or one build variant of a function. */
typedef struct pt_coverage_function {
    pt_string name; /* mangled; a local one starts with "file.c:". May be empty */

    uint64_t count;
    pt_position start;  /* of its first region in the main part */
    uint64_t shape_key; /* equal in functions with the same files and regions */
    uint64_t body_key;  /* a hash of the range of the code that ends last */
    uint64_t use_key;   /* tells apart the functions that one macro defines; otherwise zero */
    uint32_t end_line;
    uint32_t index; /* in pt_coverage.functions */
    uint32_t part_count, region_count, branch_count, decision_count;
    pt_part *parts;
    pt_region *regions;
    pt_branch *branches;
    pt_decision *decisions;
    /* The first of the variants that the profile cannot tell from this one; mostly itself. */
    const struct pt_coverage_function *counter_owner;
    bool never_ran;      /* all its counters are zero */
    bool is_placeholder; /* stands for an unused function that was never compiled */
    bool is_variant;     /* has the name and place of the function before it */
    bool has_dead_regions;
} pt_coverage_function;

static inline pt_source_file *pt_function_file(const pt_coverage_function *function) {
    return function->parts[PT_MAIN_PART].file;
}

/* The functions that start at one place in a file, and have one `use_key`. */
typedef struct {
    const pt_coverage_function **functions;
    size_t count;
} pt_function_group;

/* A part of some function. */
typedef struct {
    const pt_region *regions;
    uint32_t region_count;
    uint32_t function, part;
    bool has_branches, may_expand;
} pt_part_use;

/* What a report has judged of a line. Snapshots store these values. */
enum {
    PT_LINE_EXCLUDED = 1,          /* with the functions, regions and branches that start on it */
    PT_LINE_BRANCHES_EXCLUDED = 2, /* only its branches and decisions */
    PT_LINE_UNCHANGED = 4,         /* by the diff that limits the report */
    PT_LINE_DIRECTIVE = 8,         /* not code */
    PT_LINE_MACRO_BODY = 16,       /* continues a directive; a miss only if the macro ran */
    PT_LINE_BRACE = 32,            /* a miss only where it closes a block that never ran */
    PT_LINE_SPARED = 64,           /* never a miss */
    PT_LINE_IN_RANGE = 128,        /* touched by an exclusion that goes by columns */

    PT_EXCLUDE_LINE = PT_LINE_EXCLUDED | PT_LINE_UNCHANGED,
    PT_EXCLUDE_ANY = PT_EXCLUDE_LINE | PT_LINE_BRANCHES_EXCLUDED,
};

/* Snapshots store these values. */
typedef enum {
    PT_EXCLUDES_LINES,
    PT_EXCLUDES_BRANCHES, /* of whole lines */
    PT_EXCLUDES_CODE,     /* whatever starts in the range */
    PT_SPARES_CODE,       /* whatever starts in the range counts only if it ran */
} pt_exclusion_effect;

typedef struct {
    pt_position start, end; /* the end is exclusive, but an effect on lines includes its line */
    pt_exclusion_effect effect;
    const char *reason; /* such as "LCOV_EXCL_LINE" */
    uint64_t reach;     /* the key of the latest end of this one and all before it */
} pt_exclusion;

/* The `source_hash` of counts for a text that was edited before it could be hashed. */
#define PT_LOST_VERSION UINT64_MAX

struct pt_source_file {
    const char *path;       /* as it was compiled */
    const char *local_path; /* where to read it, after path equivalences */
    size_t path_size;
    uint32_t index;                         /* in pt_coverage.all_files */
    const pt_coverage_function **functions; /* those defined here, in the order of the binaries */
    size_t function_count;
    pt_function_group *groups; /* the same, in the order of the file */
    size_t group_count;
    /* The groups, joined where they have one body: a constructor's start depends on its types. */
    pt_function_group *bodies;
    size_t body_count;
    pt_part_use *uses; /* everything that lies in the file, macro bodies included */
    size_t use_count;
    /* If set, the file is known only line by line, and its functions only name and count. */
    struct pt_line_table *table;

    /* See marks.h. */
    uint8_t *line_flags;      /* PT_LINE_*, by line number; NULL if the file was never marked */
    uint8_t used_flags;       /* those that any line has */
    uint32_t last_line;       /* of any region */
    pt_exclusion *exclusions; /* in order of start */
    size_t exclusion_count;

    /* Which version of the source the counts belong to. */
    uint64_t source_hash;  /* 0 if unknown */
    bool has_changed;      /* the text at `local_path` is another one */
    uint32_t *line_hashes; /* optional; by line number, up to `last_line` */

    bool is_source; /* and not a compilation folder, or the like */
    bool kept;
    bool is_used; /* by some function */
    uint64_t path_hash;
    pt_totals stated_totals; /* see pt_coverage.has_stated_totals */
    struct pt_source_text *_Atomic cached_source;
};

/* Whether `line` has one of `flags`. Branches go with PT_EXCLUDE_ANY. */
static inline bool pt_line_is_excluded(const pt_source_file *file, uint32_t line, unsigned flags) {
    return (file->used_flags & flags) && line <= file->last_line &&
           (file->line_flags[line] & flags);
}

/* Where something at `start` of a part appears in the function's own file. */
static inline pt_position pt_site_of(const pt_coverage_function *function, uint32_t part,
                                     pt_position start) {
    if (part == PT_MAIN_PART)
        return start;
    uint32_t site = function->parts[part].site;
    return site == PT_NO_SITE ? function->start : function->regions[site].start;
}

/* How a function, region, branch or decision enters the totals. */
typedef enum {
    PT_COUNTS,
    PT_SPARED, /* only as far as it ran */
    PT_EXCLUDED,
    PT_UNCHANGED,
    PT_STANDING_COUNT,
} pt_standing;

/* Of something that starts at `site`. `flags` is PT_EXCLUDE_LINE or PT_EXCLUDE_ANY. */
pt_standing pt_standing_at(const pt_source_file *file, pt_position site, unsigned flags);

static inline pt_standing pt_standing_of(const pt_coverage_function *function, uint32_t part,
                                         pt_position start, unsigned flags) {
    const pt_source_file *file = pt_function_file(function);
    pt_position site = pt_site_of(function, part, start);
    pt_standing standing = pt_line_is_excluded(file, site.line, flags | PT_LINE_IN_RANGE)
                               ? pt_standing_at(file, site, flags)
                               : PT_COUNTS;
    return function->parts[part].is_excluded ? PT_MAX(standing, PT_EXCLUDED) : standing;
}

static inline bool pt_site_is_excluded(const pt_coverage_function *function, uint32_t part,
                                       pt_position start, unsigned flags) {
    return pt_standing_of(function, part, start, flags) >= PT_EXCLUDED;
}

/* A source of the project that is in no total, or has changed code that is not. */
typedef struct {
    const char *path, *reason;
    uint32_t line; /* where the first such code is; 0 for the whole file */
} pt_absent_file;

typedef PT_VECTOR(pt_absent_file) pt_absent_files;

typedef struct {
    PT_VECTOR(pt_source_file *) files; /* the kept ones, by path; callers may reorder them */
    PT_VECTOR(pt_coverage_function *) functions;
    PT_VECTOR(const char *) warnings; /* whole sentences for the user, such as mismatches */
    pt_absent_files excluded_files;   /* by path */
    pt_absent_files unbuilt_files;    /* changed by a diff, but in no binary */
    bool binary_counts;               /* the counters only say whether code ran */
    bool has_stated_totals; /* the files came with totals, which stand in for computed ones */
    bool has_all_functions; /* even those that touch no kept file */
    unsigned threads;
    PT_VECTOR(pt_source_file *) all_files;
    pt_arena arena;
} pt_coverage;

void pt_coverage_free(pt_coverage *coverage);

typedef struct {
    uint32_t first, last;
} pt_line_range;

typedef PT_VECTOR(pt_line_range) pt_line_ranges;

#endif
