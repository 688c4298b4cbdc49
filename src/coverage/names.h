#ifndef PT_COVERAGE_NAMES_H
#define PT_COVERAGE_NAMES_H

#include "object/object.h"

/* `name` is temporary. */
typedef pt_error *pt_name_visitor(void *context, uint64_t md5, pt_string name);

/* Visits the names of all instrumented and unused functions of an image. */
pt_error *pt_visit_names(const pt_image *image, unsigned threads, pt_name_visitor *visit,
                         void *context);

#endif
