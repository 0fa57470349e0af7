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

const char *history_saving_fault(struct str first_line) {
    if (str_is_utf16(first_line))
        return NOT_UTF8;
    struct str rest = str_trim(first_line);
    struct str before_cr = str_cut(&rest, '\r');
    struct error ignored;
    bool ends_at_cr = rest.len && json_parse(before_cr, &(struct json){0}, &ignored) == 0;
    return ends_at_cr ? "its lines end in CR alone; save it with LF or CRLF line ends" : NULL;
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
