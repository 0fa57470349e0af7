#include "history/format.h"

const struct history_format *const history_formats[] = {&claude_history, NULL};

const struct history_format *history_format_of(const char *host) {
    const struct history_format *const *format = history_formats;
    while (*format && !same_text((*format)->host, host))
        format++;
    return *format;
}

bool history_read_line(const struct history_format *format, struct file_reading *file, struct str line,
                       struct record *record) {
    struct json found[MOST_SLOTS] = {0};
    struct json root;
    struct error ignored;
    *record = (struct record){0};
    arena_reset(&file->arena);
    if (json_parse_picking(line, format->wants, found, &root, &ignored) < 0 || json_type(root) != JSON_OBJECT)
        return false;
    format->read_line(file, found, record);
    return record->kind != RECORD_DAMAGED;
}
