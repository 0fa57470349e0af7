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

int verdict_reach(struct judge *judge, const struct subject *subject, struct verdict *verdict,
                  struct error *err) {
    const struct question *question = &question_bucket;
    struct finding finding;
    *verdict = (struct verdict){.tier = TIER_UNSURE};
    if (judge_ask(judge, subject, &question, 1, &finding, err) < 0)
        return -1;
    *verdict = verdict_from(&finding, builtin_cutoffs(judge->model), "built-in");
    return 0;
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
