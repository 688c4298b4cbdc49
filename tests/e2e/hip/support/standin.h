/*
 * A stand-in for HIP and HSA on a machine without a GPU. It loads the compiler's real code objects
 * as device memory. To launch a kernel it runs a twin, which is the same device IR compiled for the
 * host, and moves the twin's counts into the code object. Every kernel takes one int.
 *
 *     STANDIN_DEVICES  architectures, joined by commas
 *     STANDIN_MEMORY   what may be copied. "variables": hipMemcpy reads within one variable that
 *                      was looked up, HSA within a code object. "no-hsa": the same without HSA.
 *                      "objects": hipMemcpy reads within a code object.
 *
 * It appends what it is asked to do to ./hip.log, and aborts when called after its shutdown.
 */
#ifndef STANDIN_H
#define STANDIN_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint8_t *address;
    size_t size;
    bool looked_up;
} device_symbol;

typedef struct code_object {
    struct code_object *next;
    int device;
    uint8_t *memory;
    size_t size;
    device_symbol *symbols; /* by name */
    size_t symbol_count;
    device_symbol **owners; /* for each byte of `memory`, the variable that holds it */
} code_object;

/* From an ELF file or a bundle, which may be freed afterwards. NULL if none fits. */
code_object *load_code_object(const void *image, const char *architecture);
device_symbol *find_symbol(const code_object *object, const char *name);

/* Finds the twin among the *.twin files of the current folder. */
void run_kernel(code_object *object, const char *name, int argument, unsigned blocks,
                unsigned threads, unsigned wave_size);

#endif
