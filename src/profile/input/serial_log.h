/* Picks the dumps that firmware printed (format/serial.h) out of a console log. */
#ifndef PT_PROFILE_INPUT_SERIAL_LOG_H
#define PT_PROFILE_INPUT_SERIAL_LOG_H

#include "base/output.h"

/* Whether `log` holds any part of a dump. */
bool pt_serial_log_detect(pt_bytes log);

/*
 * Appends the log's raw profiles, back to back, to `raw`, which collects in memory. A dump that
 * repeats the counts of the one before it replaces that one. Fails on the first damaged dump.
 */
pt_error *pt_serial_log_decode(pt_bytes log, pt_output *raw);

#endif
