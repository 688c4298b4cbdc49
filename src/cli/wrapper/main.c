/* proftally-test, which runners start for each test. */
#include "cli/frame/messages.h"
#include "os/installation.h"
#include "workflow/tests/quick_wrap.h"

int main(int argc, char **argv) {
    if (argc < 1)
        return 1;
    pt_prepare_streams();
    pt_note_own_name(argv[0]);
    pt_child_ending ending = {0};
    int status = pt_exit_status(pt_wrap_quickly((const char *const *)argv + 1, &ending));
    if (ending.signal)
        pt_die_of_signal(ending.signal);
    return ending.exit_code ? ending.exit_code : status;
}
