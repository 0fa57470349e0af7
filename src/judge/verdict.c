#include "judge/verdict.h"

const char *const tier_names[TIER_COUNT] = {
    [TIER_LIGHT] = "light",
    [TIER_STANDARD] = "standard",
    [TIER_HEAVY] = "heavy",
};

enum tier tier_named(const char *name) {
    int index = str_index(str_from(name), tier_names, TIER_COUNT);
    return index < 0 ? TIER_NONE : (enum tier)index;
}

const char *bucket_name(enum bucket bucket) {
    return question_bucket.outcomes[bucket].name;
}

static enum tier lowest_safe_tier(const float *probabilities, struct cutoffs cutoffs) {
    float hard = probabilities[BUCKET_HARD];
    if (hard <= cutoffs.standard)
        return hard + probabilities[BUCKET_STANDARD] <= cutoffs.light ? TIER_LIGHT : TIER_STANDARD;
    return hard >= cutoffs.heavy ? TIER_HEAVY : TIER_UNSURE;
}

struct verdict verdict_from(const struct finding *bucket, struct cutoffs cutoffs, const char *judge) {
    struct verdict verdict = {
        .tier = bucket->trusted ? lowest_safe_tier(bucket->probabilities, cutoffs) : TIER_UNSURE,
        .judge = judge,
        .bucket = (enum bucket)finding_likeliest(bucket, &question_bucket),
        .confidence = bucket->trusted ? finding_confidence(bucket, &question_bucket) : 0,
    };
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        verdict.probabilities[i] = bucket->probabilities[i];
    return verdict;
}

const struct question *const verdict_questions[VERDICT_QUESTION_COUNT] = {
    [ASKS_BUCKET] = &question_bucket,
    [ASKS_WORK] = &question_work,
    [ASKS_CORRECTION] = &question_correction,
};

void verdict_add_outlook(struct verdict *verdict, const struct finding *findings) {
    const struct finding *correction = &findings[ASKS_CORRECTION];
    verdict->requests = finding_requests(&findings[ASKS_WORK]);
    verdict->correction = correction->trusted ? finding_score(correction, &question_correction) : 0;
}

enum bucket verdict_work(const struct verdict *verdict) {
    if (verdict->tier != TIER_LIGHT)
        return verdict->tier == TIER_STANDARD ? BUCKET_STANDARD : BUCKET_HARD;
    return verdict->probabilities[BUCKET_BULK] > verdict->probabilities[BUCKET_TINY] ? BUCKET_BULK
                                                                                     : BUCKET_TINY;
}

const struct verdict *verdict_higher(const struct verdict *a, const struct verdict *b) {
    return b->tier > a->tier ? b : a;
}
