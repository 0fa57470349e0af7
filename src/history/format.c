#include "history/format.h"

#include <string.h>

const struct history_format *const history_formats[] = {&claude_history,   &codex_history,  &pi_history,
                                                        &opencode_history, &hermes_history, NULL};

const struct history_format *history_format_of(const char *host) {
    const struct history_format *const *format = history_formats;
    while (*format && !same_text((*format)->host, host))
        format++;
    return *format;
}

bool history_read_line(const struct history_format *format, struct file_reading *file, struct str line,
                       struct record *record) {
    /* The instruction that a compiler would choose for clearing these is slow to start. */
    static void *(*volatile const clear)(void *, int, size_t) = memset;
    struct json found[MOST_SLOTS];
    clear(found, 0, sizeof(found));
    clear(record, 0, sizeof(*record));
    struct json root;
    struct error ignored;
    arena_reset(&file->arena);
    if (json_parse_picking(line, format->wants, found, &root, &ignored) < 0 || json_type(root) != JSON_OBJECT)
        return false;
    format->read_line(file, found, record);
    return record->kind != RECORD_DAMAGED;
}
