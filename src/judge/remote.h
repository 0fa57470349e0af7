#ifndef FAREBOX_JUDGE_REMOTE_H
#define FAREBOX_JUDGE_REMOTE_H

#include "base/http.h"
#include "judge/question.h"
#include "judge/service.h"
#include "money/usage.h"

/* The judges that text is sent to: an outside server, and the host's own small model. */

enum second_opinion { OPINION_NEVER, OPINION_UNSURE, OPINION_ALWAYS, OPINION_COUNT };
extern const char *const second_opinion_names[OPINION_COUNT];

struct judge_settings {
    const struct service *service; /* NULL for the built-in judge */
    const char *url;
    const char *model;
    int timeout_ms;
    size_t message_characters;
    size_t reply_characters;
    enum second_opinion second_opinion;
};

/** What one call took, whether or not it gave an answer. */
struct bill {
    const char *model; /* as the price table knows it; unset if nothing was charged */
    struct usage usage;
    int64_t delay_us;
};

/** The subject as JSON, within the limits on text. Empty if it holds a secret, and so may not be sent. */
struct str remote_state(struct arena *arena, const struct judge_settings *settings,
                        const struct subject *subject);

/** One request, with no retry. No message holds the key, or anything that was sent. */
int outside_ask(struct arena *arena, struct http *http, const struct paths *paths,
                const struct judge_settings *settings, struct str state, const struct inquiry *inquiry,
                struct bill *bill, struct error *err);

/**
 * Only an adapter can call the host's model. So an event is answered with the requests to make, and
 * comes again with their results, in order.
 */
struct relay {
    const char *model; /* to ask the host for */
    const char *model_id;
    bool has_results;
    struct json_cursor results;
    struct buf requests;
};

/** The requests as a JSON array, or NULL if there are none. Call it once, at the end. */
const char *relay_finish(struct arena *arena, struct relay *relay);

enum { RELAY_PENDING = 1 };

int relay_ask(struct arena *arena, struct relay *relay, const struct judge_settings *settings,
              struct str state, const struct inquiry *inquiry, struct bill *bill, struct error *err);

/** About what relay_ask would use. */
struct usage relay_estimate(struct arena *arena, const struct judge_settings *settings,
                            const struct inquiry *inquiry);

#endif
