#ifndef FAREBOX_GUARD_RULE_TAGGER_H
#define FAREBOX_GUARD_RULE_TAGGER_H

#include "guard/rule/sketch.h"

/* A small recurrent net over the encoder's states, which model/rules/ trains. */

/** What a statement makes of a thing that it names. */
enum role {
    ROLE_NONE, /* recommended, only mentioned, or forbidden on a condition that cannot be checked */
    ROLE_BANNED,
    ROLE_FROZEN,
    ROLE_UNCOMMITTED,
    ROLE_SCOPE,
    ROLE_EXCEPTION,
    ROLE_COUNT,
};

struct tagger;

struct tagger *tagger_new(struct arena *arena, struct encoder *encoder);

/** Gives a role to each mention. One that forbids is given only where the net is sure. */
void tagger_run(struct tagger *tagger, const struct sketch *sketch, enum role *roles);

static inline bool role_forbids(enum role role) {
    return role >= ROLE_BANNED && role <= ROLE_UNCOMMITTED;
}

#endif
