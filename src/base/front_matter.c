#include "base/front_matter.h"

static struct str scalar(struct str text) {
    if (str_starts_with(text, "\"") || str_starts_with(text, "'")) {
        struct str rest = str_skip(text, 1);
        return str_cut(&rest, text.ptr[0]);
    }
    return str_starts_with(text, "#") ? STR("") : str_trim(str_slice(text, 0, str_find(text, STR(" #"))));
}

struct str front_matter_value(struct str markdown, const char *key) {
    struct str rest = str_trim(str_without_bom(markdown));
    if (!str_is(str_trim(str_cut(&rest, '\n')), "---"))
        return (struct str){0};
    while (rest.len) {
        struct str line = str_cut(&rest, '\n');
        if (str_starts_with(line, "---"))
            break;
        if (str_starts_with(line, key) && str_is(str_trim(str_cut(&line, ':')), key))
            return scalar(str_trim(line));
    }
    return (struct str){0};
}
