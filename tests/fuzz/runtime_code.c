/* The runtime's decoder of x86-64 instructions, which meets data as well as code. */
#include "support/fuzz.h"

#include "os/x86_64_decode.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t at = 0; at + PT_DECODER_REACH <= size; at++) {
        uint8_t bytes[PT_DECODER_REACH]; /* so that a sanitizer sees a read past the reach */
        memcpy(bytes, data + at, sizeof bytes);
        pt_instruction first = pt_decode(bytes);
        if (!first.size)
            continue;
        /* What follows an instruction has no bearing on it. */
        uintptr_t operand = pt_relative_operand(&first, bytes, 0);
        memset(bytes + first.size, (uint8_t)~data[at + first.size], sizeof bytes - first.size);
        pt_instruction second = pt_decode(bytes);
        if (first.size <= first.prefixes + first.immediate_size || second.size != first.size ||
            second.opcode != first.opcode || pt_relative_operand(&second, bytes, 0) != operand)
            abort();
    }
    return 0;
}
