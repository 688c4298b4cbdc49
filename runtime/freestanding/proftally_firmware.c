/* The one file that firmware compiles. See proftally/firmware.h. */
#include "freestanding/sources.h"
