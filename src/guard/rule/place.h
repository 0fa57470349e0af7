#ifndef FAREBOX_GUARD_RULE_PLACE_H
#define FAREBOX_GUARD_RULE_PLACE_H

#include "guard/rule/ban.h"

#define PLACE_PREPOSITIONS "in|under|inside|inside of|within|across|throughout|from within|applies to"

/** What a phrase such as "tests and scripts/" or "Python files under src/" refers to. */
struct places {
    const char *globs;
    const char *guessed; /* for nouns that may be the names of folders, such as "handlers" */
    const char *named;   /* code that is not a path, one a line */
    uint32_t languages;
    bool tests;
    bool production;
    bool library; /* production code that is not a program's entry point */
    bool vague;   /* it has words that no path can stand for, such as "hot loops" */
};

/** Moves to the end of the phrase. */
struct places places_take(struct arena *arena, struct words *words);

/** Whether it has a path, a language, or tests or their opposite. */
bool places_are_certain(const struct places *places);

void scope_keep_to(struct arena *arena, struct scope *scope, const struct places *places);
void scope_leave_out(struct arena *arena, struct scope *scope, const struct places *places);

#endif
