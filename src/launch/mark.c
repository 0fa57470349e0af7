#include "launch/mark.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *fingerprint(struct arena *arena, struct str prompt) {
    return arena_printf(arena, "%08" PRIx32, (uint32_t)str_hash(prompt));
}

const char *start_mark_write(struct arena *arena, const char *prompt, bool chose_model, bool chose_effort) {
    return arena_printf(arena, START_VARIABLE "=%s%s%s", fingerprint(arena, str_from(prompt)),
                        chose_model ? ",model" : "", chose_effort ? ",effort" : "");
}

struct start_mark start_mark_for(struct arena *arena, struct str prompt) {
    struct str value = str_from(getenv(START_VARIABLE));
    if (!value.len || !str_starts_with(value, fingerprint(arena, prompt)))
        return (struct start_mark){0};
    return (struct start_mark){true, str_contains(value, ",model"), str_contains(value, ",effort")};
}

struct start_mark start_mark_read(struct arena *arena, struct str arguments) {
    if (!arguments.len)
        return (struct start_mark){0};
    arguments.len--;
    struct str prompt = str_cut_last(&arguments, '\0');
    return str_is(str_cut_last(&arguments, '\0'), "--") ? start_mark_for(arena, prompt)
                                                        : (struct start_mark){0};
}
