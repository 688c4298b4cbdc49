/* The terminal colours of llvm-cov's text reports. */
#ifndef PT_REPORT_TEXT_COLORS_H
#define PT_REPORT_TEXT_COLORS_H

#include "base/output.h"

#define PT_RED "\033[0;31m"
#define PT_GREEN "\033[0;32m"
#define PT_YELLOW "\033[0;33m"
#define PT_MAGENTA "\033[0;35m"
#define PT_CYAN "\033[0;36m"
#define PT_ON_RED "\033[0;41m"
#define PT_ON_CYAN "\033[0;46m"

/* `color` may be NULL for none. */
static inline void pt_begin_color(pt_output *output, const char *color) {
    if (color)
        pt_put(output, color);
}

static inline void pt_end_color(pt_output *output, const char *color) {
    if (color)
        pt_put(output, "\033[0m");
}

static inline void pt_put_colored(pt_output *output, const char *color, pt_string text) {
    pt_begin_color(output, color);
    pt_put_string(output, text);
    pt_end_color(output, color);
}

#endif
