#ifndef FAREBOX_GUARD_CHECK_H
#define FAREBOX_GUARD_CHECK_H

#include "guard/modes.h"
#include "guard/rulebook.h"

/* One change against a whole rulebook. */

struct violation {
    const struct rule_file *file;
    int64_t line; /* of the rule */
    const char *words;
    struct breach breach;
    bool blocks; /* false for a pattern that only warns */
    struct violation *next;
};

/**
 * Each rule that the change breaks, but for those in `muted`. It first adds to the book the folders that
 * the change touches. The result lies in `arena`. A pattern that fails sets the book's `fault`.
 */
struct violation *check_change(struct arena *arena, struct rulebook *book, struct json muted,
                               const struct change *change);

bool rule_is_muted(struct arena *arena, struct json muted, const char *words);

/** "CLAUDE.md:12" */
const char *violation_citation(struct arena *arena, const struct violation *violation);

/** "adds `console.log` (src/a.ts:3)" */
const char *violation_deed(struct arena *arena, const struct rulebook *book,
                           const struct violation *violation);

#endif
