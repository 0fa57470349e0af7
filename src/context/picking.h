#ifndef FAREBOX_CONTEXT_PICKING_H
#define FAREBOX_CONTEXT_PICKING_H

#include "base/memory.h"
#include "judge/judge.h"
#include "settings/paths.h"

/* Which skill or tools a request needs, by meaning and by words. */

struct roster_entry {
    struct str name;
    struct str description;
};

/** What has been worked out about a list of entries. */
struct roster;

/**
 * Lies in `arena`. The work on each entry is kept for the next time. With `budget_ms` above 0, it stops
 * after about that long, and entries that it has not reached are known by their words alone until a later
 * call.
 */
struct roster *roster_open(struct arena *arena, const struct paths *paths, struct judge *judge,
                           const struct roster_entry *entries, size_t count, int budget_ms);

/** The entries are not copied, and must last as long as the roster. */
const struct roster_entry *roster_entry(const struct roster *roster, size_t index);

enum { NO_SKILL = -1, SKILL_SHORTLIST = 3 };

struct skill_pick {
    int skill;     /* an index into the roster, or NO_SKILL */
    bool is_close; /* another judge's view of the shortlist could change the answer */
    size_t shortlist[SKILL_SHORTLIST];
    size_t shortlist_count;
    float chance; /* that the first of them is right */
};

/** Zeroed, they are those that the picker was fitted with. */
struct pick_thresholds {
    float skill_chance; /* that a skill must have of being right */
    float gate;         /* the chance that a request must have of being more than a mechanical step */
    bool without_veto;  /* that chance does not count against a skill's */
    float tool_chance;  /* that a tool must have of being the likeliest */
};

/** As against a request that begins with a path, such as /tmp/a.csv. */
bool is_slash_command(struct str request);

/**
 * `scratch` need last only for the call. A mechanical step, or text that cannot be read, gets none. A skill
 * that is asked for by name is certain.
 */
struct skill_pick pick_skill(struct arena *scratch, const struct roster *roster, struct str request,
                             const struct pick_thresholds *thresholds);

/** Writes the indexes of up to `most` tools, the likeliest first, and returns how many. */
size_t pick_tools(struct arena *scratch, const struct roster *roster, struct str request, size_t most,
                  const struct pick_thresholds *thresholds, size_t *picked);

#endif
