/* Source listings in text, in llvm-cov's layout. */
#ifndef PT_REPORT_TEXT_TEXT_H
#define PT_REPORT_TEXT_TEXT_H

#include "report/listing_options.h"

/* All files, one after another. */
pt_error *pt_text_write_listing(const pt_coverage *coverage, const pt_listing_options *options,
                                pt_output *output);

/* index.txt and a page per file. */
pt_error *pt_text_write_folder(const pt_coverage *coverage, const pt_listing_options *options,
                               const char *folder);

#endif
