#ifndef FAREBOX_JUDGE_VERDICT_H
#define FAREBOX_JUDGE_VERDICT_H

#include "judge/judge.h"

/** In rising order of caution. Unsure work runs on the conversation's own model. */
enum tier { TIER_NONE, TIER_LIGHT, TIER_STANDARD, TIER_HEAVY, TIER_UNSURE, TIER_COUNT };

/** NULL for none and for unsure. */
extern const char *const tier_names[TIER_COUNT];

/** TIER_NONE if `name` names no tier. */
enum tier tier_named(const char *name);
const char *bucket_name(enum bucket bucket);

/** How hard a piece of work is. Zeroed, it says that the work was not judged. */
struct verdict {
    enum tier tier;    /* the lowest that routing allows */
    const char *judge; /* who answered; unset if nobody could, and then the rest means nothing */
    enum bucket bucket;
    double confidence;
    double probabilities[BUCKET_COUNT];
    double requests;   /* that the work will probably take; 0 if not known */
    double correction; /* the probability that the prompt corrects the last turn; 0 if not known */
};

struct verdict verdict_from(const struct finding *bucket, struct cutoffs cutoffs, const char *judge);

/** What routing asks. All but the bucket go only to the built-in judge, which answers them for nothing. */
enum { ASKS_BUCKET, ASKS_WORK, ASKS_CORRECTION, VERDICT_QUESTION_COUNT };
extern const struct question *const verdict_questions[VERDICT_QUESTION_COUNT];

/** Fills in `requests` and `correction` from the findings on all of verdict_questions. */
void verdict_add_outlook(struct verdict *verdict, const struct finding *findings);

/** The bucket to treat the work as. Caution can lift it above the likeliest one. Needs a sure tier. */
enum bucket verdict_work(const struct verdict *verdict);

const struct verdict *verdict_higher(const struct verdict *a, const struct verdict *b);

#endif
