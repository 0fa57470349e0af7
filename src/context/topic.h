#ifndef FAREBOX_CONTEXT_TOPIC_H
#define FAREBOX_CONTEXT_TOPIC_H

#include "base/str.h"

enum { TOPIC_MOST_WORDS = 64 };

/** A few words to look for in other text. Case and the commonest endings do not matter. */
struct topic {
    struct str words[TOPIC_MOST_WORDS];
    size_t count;
    uint64_t by_initial[26]; /* a bit for each word */
};

/** The telling words of `text`, which must outlive the topic. A clause such as "drop X" gives none. */
struct topic topic_of_request(struct str text);

/** Every word of `text`. */
struct topic topic_of_words(struct str text);

/** Bit i is set if `text` has words[i]. */
uint64_t topic_matches(const struct topic *topic, struct str text);

#endif
