#ifndef FAREBOX_JUDGE_JUDGE_H
#define FAREBOX_JUDGE_JUDGE_H

#include "judge/brief/reading.h"
#include "judge/question.h"

/** The built-in judge was trained on this much of the end of a reply. */
enum { JUDGED_REPLY_CHARACTERS = 1200 };

/** The built-in judge. Set `model_path` and zero the rest; the model is opened when first needed. */
struct judge {
    const char *model_path;
    struct builtin *model;
    uint64_t last_brief_hash; /* a brief is checked and then routed, but read once */
    struct brief_reading last_brief;
};

/** Returns NULL, with the remedy in `err`, if the model file is missing or damaged. */
struct builtin *judge_model(struct judge *judge, struct error *err);

/** Answers all the questions in one pass over the subject. */
int judge_ask(struct judge *judge, const struct inquiry *inquiry, struct error *err);

/** For a subject that judge_ask has answered. */
struct cutoffs judge_cutoffs(const struct judge *judge, const struct subject *subject);

/** Valid until the next brief is read. Fails as judge_model does. */
const struct brief_reading *judge_read_brief(struct judge *judge, struct str text, struct error *err);

/** Does the work on a reply ahead of time, so that the next prompt does not wait for it. */
int judge_digest(struct judge *judge, struct str reply, struct reply_digest *digest, struct error *err);

void judge_close(struct judge *judge);

#endif
