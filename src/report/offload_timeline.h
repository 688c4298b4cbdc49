#ifndef PT_REPORT_OFFLOAD_TIMELINE_H
#define PT_REPORT_OFFLOAD_TIMELINE_H

#include "report/offload_document.h"

/* A device's timeline as HTML, styled by assets/offload.css. Nothing if none was recorded. */
void pt_offload_put_timeline(pt_output *output, pt_offload_document *document,
                             const pt_offload_process *process, const pt_offload_device *device);

#endif
