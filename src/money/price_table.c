#include "money/price_table.h"

#include "base/embedded.h"
#include "money/model_id.h"

#include <string.h>

/*
 * The file ends with its models, one a line in the order of model_compare. The tests check that, and that it
 * is valid JSON, so a look-up reads only a few of its lines.
 */
#define PATH "src/money/prices.json"
#define MODELS_OPEN "\"models\": {\n"
#define MODELS_CLOSE "  }\n}\n"

/* Takes `"name": value,` apart. */
static struct json line_value(struct str line, struct str *name) {
    str_cut(&line, '"');
    *name = str_cut(&line, '"');
    line = str_trim(str_skip(line, strlen(":")));
    line.len -= str_ends_with(line, ",");
    return (struct json){line};
}

struct json price_table_entry(struct str name) {
    struct str text = embedded_file(PATH);
    struct str lines = str_slice(text, str_find(text, STR(MODELS_OPEN)) + strlen(MODELS_OPEN),
                                 text.len - strlen(MODELS_CLOSE));
    while (lines.len) {
        size_t middle = lines.len / 2;
        while (middle && lines.ptr[middle - 1] != '\n')
            middle--;
        struct str after = str_skip(lines, middle);
        struct str listed;
        struct json entry = line_value(str_cut(&after, '\n'), &listed);
        int order = model_compare(name, listed);
        if (order == 0)
            return entry;
        lines = order < 0 ? str_slice(lines, 0, middle) : after;
    }
    return (struct json){0};
}

struct json price_table_defaults(void) {
    struct str text = embedded_file(PATH);
    struct str rest = str_skip(text, str_find(text, STR("\"defaults\":")));
    struct str name;
    return line_value(str_cut(&rest, '\n'), &name);
}

uint64_t price_table_digest(void) {
    return embedded_digest(PATH);
}
