#include "os/windows/command_line.h"

#include "os/system/libc.h"
#include "os/windows/win32.h"

#include <ctype.h>
#include <errno.h>

/* Takes `text` over. */
static wchar_t *widen(char *text, const char *end) {
    int size = (int)(end - text);
    wchar_t *wide = calloc((size_t)size + 2, sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, size, wide, size);
    free(text);
    return wide;
}

static size_t measure(const char *const *words, size_t *count) {
    size_t size = 0;
    for (*count = 0; words[*count]; ++*count)
        size += strlen(words[*count]);
    return size;
}

/* As the C library will take it apart: backslashes are special only before a quotation mark. */
static char *put_quoted(char *at, const char *word) {
    *at++ = '"';
    for (size_t backslashes = 0;; word++) {
        size_t more = *word == '"' ? backslashes + 1 : *word ? 0 : backslashes;
        at = (char *)memset(at, '\\', more) + more;
        if (!*word)
            break;
        *at++ = *word;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
    }
    *at++ = '"';
    return at;
}

bool pt_is_batch_file(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && (pt_strcasecmp(suffix, ".bat") == 0 || pt_strcasecmp(suffix, ".cmd") == 0);
}

wchar_t *pt_make_command_line(const char *const *command) {
    /* A batch file's line goes through the shell, which would act on these even in quotes. */
    bool is_batch = pt_is_batch_file(command[0]);
    for (const char *const *word = command; is_batch && *word; word++)
        if (strpbrk(*word, "\"%\r\n")) {
            errno = EINVAL;
            return NULL;
        }
    size_t count, size = measure(command, &count);
    char *line = malloc(2 * size + 3 * count + sizeof "cmd /d /s /c \"\""), *at = line;
    if (!line)
        return NULL;
    if (is_batch)
        at = pt_mempcpy(at, "cmd /d /s /c \"", strlen("cmd /d /s /c \""));
    for (size_t i = 0; i < count; i++) {
        char *start = at;
        const char *word = command[i];
        bool is_plain = *word && !strpbrk(word, is_batch ? " \t&|<>^(),;!" : " \t\n\v\"*?");
        at = is_plain ? pt_mempcpy(at, word, strlen(word)) : put_quoted(at, word);
        for (; i == 0 && start < at; start++) /* the shell would take a slash for an option */
            *start = *start == '/' ? '\\' : *start;
        if (i + 1 < count)
            *at++ = ' ';
    }
    if (is_batch)
        *at++ = '"';
    return widen(line, at);
}

static int compare_names(const void *left, const void *right) {
    const unsigned char *a = *(const unsigned char *const *)left;
    const unsigned char *b = *(const unsigned char *const *)right;
    for (; *a && *a != '=' && toupper(*a) == toupper(*b); a++)
        b++;
    return (*a == '=' ? 0 : toupper(*a)) - (*b == '=' ? 0 : toupper(*b));
}

/* Windows wants them in the order of their names. */
wchar_t *pt_make_environment_block(const char *const *environment) {
    size_t count, size = measure(environment, &count);
    const char **sorted = (const char **)calloc(count + 1, sizeof *sorted);
    char *block = sorted ? malloc(size + count + 1) : NULL, *at = block;
    if (block) {
        memcpy((void *)sorted, (const void *)environment, count * sizeof *sorted);
        pt_qsort((void *)sorted, count, sizeof *sorted, compare_names);
        for (size_t i = 0; i < count; i++)
            at = pt_mempcpy(at, sorted[i], strlen(sorted[i]) + 1);
    }
    free((void *)sorted);
    return block ? widen(block, at) : NULL;
}
