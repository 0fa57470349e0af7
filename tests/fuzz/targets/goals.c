/* The goal of a browser task. */
#include "fuzz/fuzz.h"

#include "browser/pilot/goal.h"

void fuzz_goals(struct arena *arena, struct str input) {
    struct goal goal = goal_read(arena, input);
    REQUIRE(goal.part_count <= input.len + 1);
    for (size_t i = 0; i < goal.part_count; i++) {
        const struct part *part = &goal.parts[i];
        REQUIRE(part->kind < PART_KIND_COUNT && part->ordinal >= ORDINAL_LAST);
        /* Copied, so that every byte of each is read. */
        arena_printf(arena, "%.*s%.*s%.*s", STR_ARG(part->text), STR_ARG(part->verb), STR_ARG(part->value));
    }
}
