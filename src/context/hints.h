#ifndef FAREBOX_CONTEXT_HINTS_H
#define FAREBOX_CONTEXT_HINTS_H

#include "judge/verdict.h"

/* One line for the agent, beside a prompt, and what counts as following it. */

enum hint_kind { HINT_SKILL, HINT_NO_TOOLS, HINT_SMALL_STEP, HINT_SUBAGENT, HINT_KIND_COUNT };

/** The ledger stores these. */
extern const char *const hint_kind_names[HINT_KIND_COUNT];

struct hint {
    enum hint_kind kind;
    const char *line; /* unset for no hint */
};

struct hint hint_of_skill(struct arena *arena, struct str name);

/** How to go about `request`, where that is clear. `needs_tools` is a probability. */
struct hint hint_of_approach(struct arena *arena, struct str request, const struct verdict *verdict,
                             double needs_tools);

/** A hint to hold back counts as used until the agent does otherwise. */
bool hint_starts_used(enum hint_kind kind);

/** What a conversation remembers of its hints. */
struct hint_watch {
    bool open[HINT_KIND_COUNT]; /* given with the last prompt, and not yet settled */
    bool yields;                /* that prompt has an instruction to delegate */
    const char *skill;
    int64_t calls;            /* since that prompt */
    int64_t shortlist_mark;   /* of the skills that a second opinion was asked about */
    const char *known_skills; /* named or loaded since the last compaction, each followed by a space */
};

/** Something that the agent did. */
struct agent_act {
    bool starts_agent; /* or else it is a call */
    const char *skill; /* that the call loads; may be unset */
};

/** Whether `act`, which `watch` has counted, overturns what hint_starts_used says. */
bool hint_is_settled_by(const struct hint_watch *watch, enum hint_kind kind, struct agent_act act);

/** Of one kind, since the last reset. */
struct hint_record {
    int64_t given;
    int64_t used;
    int64_t tokens;
    int64_t lately_used; /* of the last HINT_TRIALS */
};

enum { HINT_TRIALS = 10 };

bool hint_is_ignored(const struct hint_record *record);

#endif
