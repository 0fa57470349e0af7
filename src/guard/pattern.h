#ifndef FAREBOX_GUARD_PATTERN_H
#define FAREBOX_GUARD_PATTERN_H

#include "guard/rules.h"

/* Explicit rules, each on a line of an instruction file:
 *     <!-- farebox: block|warn code|command|path /REGEX/[i] [in GLOB] MESSAGE --> */

enum pattern_target { PATTERN_CODE, PATTERN_COMMAND, PATTERN_PATH, PATTERN_TARGET_COUNT };

struct pattern {
    int64_t line;
    const char *words;
    bool blocks;
    enum pattern_target target;
    struct str regex;
    bool any_case;
    struct str glob;
    const char *fault; /* NULL unless the line is malformed */
};

/** Returns how many there are. */
size_t patterns_read(struct arena *arena, struct str markdown, const struct pattern **patterns);

/** NULL if the pattern can be used; else why not. */
const char *pattern_fault(struct arena *arena, const struct pattern *pattern);

const char *pattern_describe(struct arena *arena, const struct pattern *pattern);

/**
 * Returns 1 if the change adds a match, and 0 if not. Fails for a faulty pattern, and once `*steps`,
 * which it counts down, have run out.
 */
int pattern_is_broken(struct arena *arena, const struct pattern *pattern, const struct change *change,
                      const struct reach *reach, int64_t *steps, struct breach *breach, struct error *err);

#endif
