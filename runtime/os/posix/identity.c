#include "os/posix/identity.h"

/* The seed also guards the stack, so only a part of its hash goes into a file. */
void pt_os_identify_process(pt_process_id *id) {
    *id = (pt_process_id){.scope = pt_find_scope(),
                          .number = pt_os_process_number(),
                          .layout = pt_name_of_process(pt_os_process_number()),
                          .program = pt_hash_word(1, pt_seed_of_program()) >> 32};
}

void pt_os_identify_child(pt_process_id *id_of_parent) {
    id_of_parent->scope = pt_find_scope();
    id_of_parent->number = pt_os_process_number();
}

bool pt_os_has_moved_on(const pt_process_id *other) {
    uint64_t name = pt_name_of_process(other->number);
    return name && other->layout && name != other->layout;
}

/* There are no marks to confirm it, so another name alone shows that the program has ended. */
pt_process_fate pt_os_fate_of(const pt_process_id *other, const pt_process_id *self) {
    pt_process_fate fate = pt_fate_of_number(other, self);
    bool has_executed =
        fate == PT_PROCESS_RUNS && other->number != self->number && pt_os_has_moved_on(other);
    return has_executed ? PT_PROCESS_ENDED : fate;
}

/* A list misses a daemon whose parent ends while that is made, but a second list has it. */
bool pt_os_may_be_mapped(const pt_process_id *holder, const char *name, uint64_t since) {
    (void)name, (void)since;
    bool may_be = !holder->layout;
    for (int lists = 0; lists < 2 && !may_be; lists++)
        may_be = pt_may_have_fork_named(holder->layout);
    return may_be;
}
