#include "guard/rule/size.h"

/** How many things are over a limit, and the line of the last. */
struct excess {
    size_t count;
    int64_t line;
};

static size_t count_lines(struct str text) {
    size_t count = 0;
    for (; text.len; count++)
        str_cut(&text, '\n');
    return count;
}

static struct excess long_lines(struct str text, uint32_t limit) {
    struct excess excess = {0};
    for (int64_t number = 1; text.len; number++) {
        struct str line = str_cut(&text, '\n');
        line.len -= str_ends_with(line, "\r");
        if (str_head(line, limit).len < line.len && !str_contains(line, "://"))
            excess = (struct excess){excess.count + 1, number};
    }
    return excess;
}

static bool opens_function(struct str line) {
    struct str word = str_cut(&line, ' ');
    while (
        is_exactly_among(word, "export|default|async|pub|pub(crate)|public|private|static|override|suspend"))
        word = str_cut(&line, ' ');
    return is_exactly_among(word, "def|function|func|fn|fun") ||
           (str_is(word, "const") && str_ends_with(line, ") => {"));
}

/* A function is taken to end where its indentation does, which needs no parser. */
static struct excess long_functions(struct str text, uint32_t limit) {
    struct excess excess = {0};
    int64_t start = 0;
    size_t depth = 0;
    for (int64_t number = 1; text.len; number++) {
        struct str line = str_cut(&text, '\n');
        struct str code = str_trim(line);
        if (!code.len)
            continue;
        size_t indent = (size_t)(code.ptr - line.ptr);
        if (start && indent <= depth && code.ptr[0] != ')' && code.ptr[0] != '{')
            start = 0;
        if (!start && opens_function(code)) {
            start = number;
            depth = indent;
        }
        if (start && number - start >= limit && excess.line != start)
            excess = (struct excess){excess.count + 1, start};
    }
    return excess;
}

bool edit_exceeds(const struct edit *edit, const struct ban *ban, int64_t *line) {
    *line = 0;
    if (ban->kind == BAN_FILE_LINES)
        return count_lines(edit->after.text) > ban->limit && count_lines(edit->before.text) <= ban->limit;
    struct excess (*measure)(struct str, uint32_t) =
        ban->kind == BAN_LINE_LENGTH ? long_lines : long_functions;
    struct excess after = measure(edit->after.text, ban->limit);
    *line = after.line;
    return after.count && after.count > measure(edit->before.text, ban->limit).count;
}
