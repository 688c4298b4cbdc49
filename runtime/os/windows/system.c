/* The back end for Windows, as runtime.c includes it. It needs -Ios/windows/libc. */
// NOLINTBEGIN(bugprone-suspicious-include)
#include "os/unknown.c"
#include "os/unwatched.c"

PT_FAVOUR_SIZE
#include "os/windows/binary.c"
#include "os/windows/faults.c"
#include "os/windows/file_locks.c"
#include "os/windows/files.c"
#include "os/windows/host.c"
#include "os/windows/memory.c"
#include "os/windows/paths.c"
#include "os/windows/process.c"
#include "os/windows/retarget.c"
#include "os/windows/sections.c"
#include "os/windows/standard_error.c"
#include "os/windows/start.c"
PT_FAVOUR_SPEED
// NOLINTEND(bugprone-suspicious-include)
