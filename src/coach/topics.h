#ifndef FAREBOX_COACH_TOPICS_H
#define FAREBOX_COACH_TOPICS_H

#include "base/error.h"
#include "coach/modes.h"

/* What learn mode can teach, and how often. */

enum topic {
    TOPIC_NONE,
    TOPIC_EXPIRING,
    TOPIC_COLD_GUARD,
    TOPIC_PLAN_SWITCH,
    TOPIC_BIG_CONTEXT,
    TOPIC_WENT_COLD,
    TOPIC_MODEL_SWITCH,
    TOPIC_PRICEY_MODEL,
    TOPIC_SUBAGENTS,
    TOPIC_COMMITTED,
    TOPIC_COMPACTED,
    TOPIC_MID_PLAN,
    TOPIC_PLAN_WRITTEN,
    TOPIC_CORRECTIONS,
    TOPIC_EXPLORATION,
    TOPIC_HANDOFF_SAVED,
    TOPIC_COUNT
};

struct topic_text {
    const char *name;
    const char *title;
    const char *when;
    const char *explanation;
};

extern const struct topic_text topics[TOPIC_COUNT];

/** TOPIC_NONE, with an error that lists them, if there is no such topic. */
enum topic topic_named(const char *name, struct error *err);

bool topic_is_muted(const struct coach_settings *settings, enum topic topic);

enum { MOST_SHOWINGS = 3 };

/** How often each topic has been shown, in all conversations. */
struct showings {
    const char *path;
    struct {
        int64_t times;
        int64_t last_at;
    } of[TOPIC_COUNT];
};

/** A missing or damaged file gives none. */
struct showings showings_read(struct arena *arena, const char *data_folder);

/** A topic is shown once an hour at most, and MOST_SHOWINGS times in all. */
bool showings_allow(const struct showings *showings, enum topic topic, int64_t now);

/** Counts one, and saves. */
int showings_add(struct showings *showings, enum topic topic, int64_t now, struct error *err);

#endif
