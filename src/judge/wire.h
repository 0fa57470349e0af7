#ifndef FAREBOX_JUDGE_WIRE_H
#define FAREBOX_JUDGE_WIRE_H

#include "base/json.h"
#include "judge/question.h"

/*
 * Questions and answers as judges outside this process take and give them. `state` is the subject as
 * JSON. A reader fills in the inquiry's findings, or fails; its message never quotes the answer.
 */

/* system_one.c */
void system_one_write(struct buf *out, const char *model, struct str state, const struct inquiry *inquiry);
int system_one_read(struct json response, const struct inquiry *inquiry, struct error *err);

/* chat.c: for a language model, whose user message is the state. */
const char *chat_instructions(struct arena *arena, const struct inquiry *inquiry);
int chat_read(struct str reply, const struct inquiry *inquiry, struct error *err);

/* odds.c: what both have in common. */

/** Reads an object of probabilities by outcome. Servers round them, so they are scaled to sum to 1. */
int odds_read(struct json odds, const struct question *question, struct finding *finding, struct error *err);

/** The index of the outcome called `name`, or -1. */
int odds_outcome(const struct question *question, struct str name);

/** For an answer that only names an outcome. `probability` is NAN if the judge gave nothing to go by. */
struct finding odds_for_one(const struct question *question, size_t outcome, double probability);

#endif
