#ifndef FAREBOX_GUARD_RULE_TAGGED_H
#define FAREBOX_GUARD_RULE_TAGGED_H

#include "guard/rule/tagger.h"
#include "judge/judge.h"

/* Bans in wordings that no pattern knows. The tagger says what is forbidden, and the patterns on what terms.
 */

/** For one file. Set `judge`, which may be NULL, and zero the rest. */
struct tagging {
    struct judge *judge;
    struct encoder *encoder;
    struct tagger *tagger;
    size_t tokens_read;
};

/** Adds nothing if there is no model, or once the file has had its share of time. */
void tagged_ban(struct arena *arena, struct tagging *tagging, const struct statement *statement,
                struct buf *bans);

#endif
