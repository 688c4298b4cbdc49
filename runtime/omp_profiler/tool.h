/* The OMPT tool, through which libomptarget reports what it really does. */
#ifndef PT_OMP_PROFILER_TOOL_H
#define PT_OMP_PROFILER_TOOL_H

#include <stdbool.h>

/* Whether libomptarget has been heard from. */
bool pt_tool_is_connected(void);

#endif
