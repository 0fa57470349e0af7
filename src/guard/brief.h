#ifndef FAREBOX_GUARD_BRIEF_H
#define FAREBOX_GUARD_BRIEF_H

#include "base/memory.h"
#include "guard/tools.h"
#include "judge/judge.h"

/* What a subagent that is to change files needs to be told. */

enum brief_part { BRIEF_PATHS, BRIEF_ACCEPTANCE, BRIEF_VERIFICATION, BRIEF_COMMIT_POLICY, BRIEF_PART_COUNT };

struct brief_part_text {
    const char *name;   /* "paths", "acceptance", "verification", "commit_policy" */
    const char *phrase; /* for the model: what to add */
};

extern const struct brief_part_text brief_parts[BRIEF_PART_COUNT];

struct brief {
    struct str description;
    struct str prompt;
    const char *agent_type;
};

/** False for a call that starts no agent on a brief alone. */
bool brief_of_call(struct arena *arena, const struct tool_form *forms, const struct tool_call *call,
                   struct brief *brief);

/** A bit for each part that is missing. None for a brief that changes no file, or that cannot be read. */
unsigned brief_missing(struct arena *arena, const struct brief *brief, struct judge *judge);

#endif
