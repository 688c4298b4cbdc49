#include "library/boundary.h"

#include "base/messenger.h"

struct proftally_error {
    proftally_error_kind kind;
    const char *message;
    const char *path;
};

_Static_assert((int)PROFTALLY_ERROR_NO_MEMORY == (int)PT_ERROR_NO_MEMORY &&
                   (int)PROFTALLY_ERROR_NOT_FOUND == (int)PT_ERROR_NOT_FOUND,
               "the two lists of errors are in step");

/* Shared between threads, so never written or freed. */
static proftally_error no_memory = {PROFTALLY_ERROR_NO_MEMORY, "out of memory", NULL};

const char *proftally_version(void) { return PT_VERSION; }

void proftally_free(void *memory) { free(memory); }

/* One allocation holds the struct, the message and the path. */
static proftally_error *copy_error(const pt_error *error) {
    pt_output block = {0};
    pt_put_repeated(&block, 0, sizeof(proftally_error));
    pt_put_error(&block, error);
    pt_put_char(&block, '\0');
    size_t path_offset = block.size;
    if (error->path)
        pt_put_bytes(&block, error->path, strlen(error->path) + 1);
    if (block.error_number) {
        pt_output_free(&block);
        return &no_memory;
    }
    proftally_error *copy = (proftally_error *)block.data;
    *copy = (proftally_error){(proftally_error_kind)error->code, block.data + sizeof *copy,
                              error->path ? block.data + path_offset : NULL};
    return copy;
}

proftally_error *pt_publish_error(pt_error *error) {
    proftally_error *published = error ? copy_error(error) : NULL;
    pt_error_free(error);
    return published;
}

proftally_error_kind proftally_error_kind_of(const proftally_error *error) { return error->kind; }

const char *proftally_error_message(const proftally_error *error) { return error->message; }

const char *proftally_error_path(const proftally_error *error) { return error->path; }

void proftally_error_free(proftally_error *error) {
    if (error != &no_memory)
        free(error);
}

pt_error *pt_import_options(const void *given, void *known, size_t known_size) {
    if (!given)
        return NULL;
    size_t size;
    memcpy(&size, given, sizeof size);
    if (size < sizeof size)
        return pt_error_new(PT_ERROR_USAGE, "set the options' `size` to the size of their struct");
    for (size_t i = known_size; i < size; i++)
        if (((const uint8_t *)given)[i])
            return pt_error_new(PT_ERROR_UNSUPPORTED,
                                "an option is set that libproftally " PT_VERSION " does not have");
    memcpy(known, given, PT_MIN(size, known_size));
    return NULL;
}

pt_error *pt_publish_bytes(pt_output *output, void **data, size_t *size) {
    PT_TRY(pt_output_finish(output));
    /* Even no bytes have an address, which memcpy and fwrite need. */
    PT_TRY_ALLOC(*data = output->data ? output->data : malloc(1));
    *size = output->size;
    *output = (pt_output){0};
    return NULL;
}

static proftally_tally publish_ratio(pt_ratio ratio) {
    return (proftally_tally){ratio.count, ratio.covered};
}

proftally_totals pt_publish_totals(const pt_totals *totals) {
    return (proftally_totals){publish_ratio(totals->lines), publish_ratio(totals->regions),
                              publish_ratio(totals->functions), publish_ratio(totals->branches),
                              publish_ratio(totals->conditions)};
}

_Static_assert((int)PROFTALLY_WARNING_SKIPPED_INPUT == (int)PT_MESSAGE_SKIPPED_INPUT &&
                   (int)PROFTALLY_WARNING_COVERAGE == (int)PT_MESSAGE_WARNING,
               "the two lists of warnings are in step");

static void relay_message(void *context, pt_message_kind kind, const char *text) {
    pt_relay *relay = context;
    kind = kind == PT_MESSAGE_NOTE ? PT_MESSAGE_WARNING : kind;
    if (pt_is_this_thread(relay->caller)) {
        relay->warn(relay->context, (proftally_warning_kind)kind, text);
        return;
    }
    pt_mutex_lock(&relay->lock);
    pt_put_char(&relay->waiting, (char)kind);
    pt_put_bytes(&relay->waiting, text, strlen(text) + 1);
    pt_mutex_unlock(&relay->lock);
}

static void relay_progress(void *context, size_t done, size_t total) {
    const pt_relay *relay = context;
    if (relay->progress && done)
        relay->progress(relay->context, done, total);
}

const pt_messenger *pt_relay_start(pt_relay *relay, proftally_warning_handler *warn,
                                   void *context) {
    *relay = (pt_relay){.messenger = {warn ? relay_message : NULL, relay_progress, relay},
                        .warn = warn,
                        .context = context,
                        .caller = pt_this_thread(),
                        .lock = PT_MUTEX_INITIALIZER};
    return &relay->messenger;
}

pt_error *pt_relay_finish(pt_relay *relay, pt_error *error) {
    const pt_output *waiting = &relay->waiting;
    bool is_whole = !waiting->error_number;
    for (size_t at = 0; is_whole && at < waiting->size; at += strlen(waiting->data + at) + 1)
        relay->warn(relay->context, (proftally_warning_kind)waiting->data[at],
                    waiting->data + at + 1);
    pt_output_free(&relay->waiting);
    return error || is_whole ? error : pt_error_no_memory();
}
