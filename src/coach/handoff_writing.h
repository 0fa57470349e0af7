#ifndef FAREBOX_COACH_HANDOFF_WRITING_H
#define FAREBOX_COACH_HANDOFF_WRITING_H

#include "coach/vitals.h"
#include "judge/remote.h"
#include "session/journal.h"

/* Having a conversation's model write a handoff, in a side request that leaves the conversation as it is. */

struct handoff_writer {
    const struct paths *paths;
    const struct event *event;
    const struct vitals *vitals;
    struct relay *relay;
    struct journal *journal; /* takes the request's usage */
};

struct written_handoff {
    const char *path; /* for showing */
    const char *model;
    int64_t asked_at;
    double usd;      /* NAN if it is unpriced */
    bool estimated;  /* the host did not say how large the prompt was */
    bool read_cache; /* the conversation's own, which then lives on */
};

/** Whether the request would find the conversation in the cache. */
bool handoff_would_be_warm(const struct event *event, const struct vitals *vitals);

/** Puts the request in the relay. */
void handoff_ask(const struct handoff_writer *writer, struct str focus);

/** Accounts for the relay's result, and saves its reply. On failure `written` lacks only its path. */
int handoff_take(const struct handoff_writer *writer, struct written_handoff *written, struct error *err);

/** A request that has read the cache starts its lifetime again. */
void handoff_renew_cache(struct cache *cache, const struct written_handoff *written);

/** Saves a reply that is a handoff, and returns its path for showing. */
const char *handoff_keep(struct arena *arena, const struct paths *paths, const struct event *event,
                         struct str reply, struct error *err);

#endif
