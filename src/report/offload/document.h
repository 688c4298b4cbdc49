/* The wording and tables of an offload report, which its text and HTML forms only lay out. */
#ifndef PT_REPORT_OFFLOAD_DOCUMENT_H
#define PT_REPORT_OFFLOAD_DOCUMENT_H

#include "report/offload/offload.h"

typedef struct {
    const char *heading;
    bool is_number;
} pt_offload_column;

typedef struct {
    const char *title;
    const pt_offload_column *columns;
    size_t column_count;
    const char **cells; /* row by row */
    size_t row_count;
    size_t omitted; /* rows past the limit */
} pt_offload_grid;

/* Holds the texts. One that cannot be made is empty, and sets `failed`. */
typedef struct {
    const pt_offload_run *run;
    size_t row_limit;
    pt_arena arena;
    bool failed;
} pt_offload_document;

void pt_offload_document_free(pt_offload_document *document);

PT_PRINTF(2) const char *pt_offload_text(pt_offload_document *document, const char *format, ...);
const char *pt_offload_size_text(pt_offload_document *document, uint64_t bytes);
const char *pt_offload_time_text(pt_offload_document *document, double seconds);
const char *pt_offload_ticks_text(pt_offload_document *document, uint64_t ticks);
const char *pt_offload_line_text(pt_offload_document *document, const pt_offload_place *place);

/* "target at solver.c:12". */
const char *pt_offload_construct_text(pt_offload_document *document,
                                      const pt_offload_construct *construct);

/* "9 times, 72 MB, 10 ms". */
const char *pt_offload_cost_text(pt_offload_document *document, pt_maps_amount cost);

/* What to add to the cost if some of the copies were not checked. Otherwise empty. */
const char *pt_offload_doubt_text(pt_offload_document *document, const pt_offload_finding *finding);

/* "up to 80 ms, 30% of the run", for all findings together. Empty if they took no time. */
const char *pt_offload_waste_text(pt_offload_document *document);

const char *pt_offload_command_text(pt_offload_document *document);

/* "exited with status 0 after 2 s", with the construct that was running if it did not finish. */
const char *pt_offload_ending_text(pt_offload_document *document);

const char *pt_offload_device_text(pt_offload_document *document, const pt_offload_process *process,
                                   const pt_offload_device *device);

pt_offload_grid pt_offload_variable_grid(pt_offload_document *document);
pt_offload_grid pt_offload_construct_grid(pt_offload_document *document);
pt_offload_grid pt_offload_peak_grid(pt_offload_document *document,
                                     const pt_offload_device *device);
pt_offload_grid pt_offload_end_grid(pt_offload_document *document,
                                    const pt_offload_process *process,
                                    const pt_offload_device *device);

/* A device's timeline as HTML, for assets/offload.css and offload.js. It must have one. */
void pt_offload_put_timeline(pt_output *output, pt_offload_document *document,
                             const pt_offload_process *process, const pt_offload_device *device);

#endif
