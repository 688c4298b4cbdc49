#include "base/messenger.h"

#include "base/arena.h"

#include <inttypes.h>
#include <stdarg.h>

void pt_put_error(pt_output *output, const pt_error *error) {
    if (error->path)
        pt_putf(output, "%s: ", error->path);
    pt_put(output, error->cause);
    if (error->offset != PT_NO_OFFSET)
        pt_putf(output, " (at byte %" PRIu64 ")", error->offset);
}

pt_error *pt_say(const pt_messenger *messenger, pt_message_kind kind, const char *format, ...) {
    if (!messenger || !messenger->say)
        return NULL;
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = pt_arena_vformat(&arena, format, arguments);
    va_end(arguments);
    PT_TRY_ALLOC(text);
    messenger->say(messenger->context, kind, text);
    return NULL;
}

pt_error *pt_say_error(const pt_messenger *messenger, pt_message_kind kind,
                       const pt_error *problem) {
    PT_SCOPED(pt_output_free) pt_output text = {0};
    pt_put_error(&text, problem);
    PT_TRY(pt_output_finish(&text));
    return pt_say(messenger, kind, "%.*s", PT_STRING_ARGS(pt_output_text(&text)));
}

pt_error *pt_demote_to_warning(const pt_messenger *messenger, pt_error *problem) {
    if (!problem || problem->code == PT_ERROR_NO_MEMORY)
        return problem;
    pt_error *error = pt_say_error(messenger, PT_MESSAGE_WARNING, problem);
    pt_error_free(problem);
    return error;
}
